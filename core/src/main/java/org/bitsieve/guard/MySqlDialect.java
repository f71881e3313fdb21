package org.bitsieve.guard;

import static org.bitsieve.guard.Dialect.texts;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MariaDB and MySQL. */
final class MySqlDialect implements Dialect {
  private static final int FETCH_ROWS = 10_000;

  /** A limit in the query overrides the setting {@code sql_select_limit}. */
  private static final String NO_LIMIT = " LIMIT 18446744073709551615";

  /** These need no privilege, unlike SHOW REPLICA STATUS. The last two are MariaDB's. */
  private static final List<String> SIGNS_OF_A_REPLICA =
      List.of(
          "SELECT 1 FROM DUAL WHERE @@read_only OR @@innodb_read_only LIMIT 1",
          "SHOW GLOBAL STATUS WHERE Variable_name = 'Slave_running' AND Value = 'ON'",
          "SHOW GLOBAL STATUS WHERE Variable_name = 'Slaves_running' AND Value <> '0'");

  @Override
  public ResultSet selectAll(Statement statement, KeyColumn column, String query)
      throws SQLException {
    for (String sign : SIGNS_OF_A_REPLICA) {
      if (!texts(statement, sign, 1).isEmpty()) {
        throw Dialect.replica(column);
      }
    }
    // MySQL's own driver streams only at this odd size.
    boolean mySql = statement.getConnection().getMetaData().getDriverName().startsWith("MySQL");
    statement.setFetchSize(mySql ? Integer.MIN_VALUE : FETCH_ROWS);
    return statement.executeQuery(query + NO_LIMIT);
  }

  /** Scans once more, with dirty reads. */
  @Override
  public void coverOpenTransactions(Connection connection, KeyColumn column, Scan scan)
      throws SQLException {
    connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
    scan.run();
  }

  @Override
  public String rankQuery(Connection connection, KeyColumn column) throws SQLException {
    String none = "(SELECT " + column.name() + " FROM " + column.table() + " LIMIT 0)";
    try (Statement statement = connection.createStatement()) {
      String charset = texts(statement, "SELECT charset(" + none + ") LIMIT 1", 1).get(0);
      String collation = texts(statement, "SELECT collation(" + none + ") LIMIT 1", 1).get(0);
      // Conversion turns what the charset lacks into "?", so those probes are left out.
      return String.format(
          "SELECT n, dense_rank() OVER (ORDER BY CONVERT(k USING %s) COLLATE %s)"
              + " FROM JSON_TABLE(?, '$[*]' COLUMNS (n FOR ORDINALITY, k varchar(24) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) probes"
              + " WHERE hex(CONVERT(CONVERT(k USING %1$s) USING utf8mb4)) = hex(k)%s",
          charset, collation, NO_LIMIT);
    }
  }

  /** A foreign key's cascade fires no trigger here, and a trigger that was away leaves no trace. */
  @Override
  public @Nullable ChangeLog changeLog(Connection connection, KeyColumn column) {
    return null;
  }

  @Override
  public boolean comparesTextAsNumber() {
    return true;
  }
}
