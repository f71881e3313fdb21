package org.bitsieve.internal.scan;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** A column in MariaDB or MySQL. */
final class MySqlColumn extends KeyColumn {
  /** A limit in the query overrides the setting {@code sql_select_limit}. */
  private static final String NO_LIMIT = " LIMIT 18446744073709551615";

  /** These need no privilege, unlike SHOW REPLICA STATUS. The last two are MariaDB's. */
  private static final List<String> SIGNS_OF_A_REPLICA =
      List.of(
          "SELECT 1 FROM DUAL WHERE @@read_only OR @@innodb_read_only LIMIT 1",
          "SHOW GLOBAL STATUS WHERE Variable_name = 'Slave_running' AND Value = 'ON'",
          "SHOW GLOBAL STATUS WHERE Variable_name = 'Slaves_running' AND Value <> '0'");

  MySqlColumn(Connection connection, String table, String name) throws SQLException {
    super(connection, table, name);
  }

  @Override
  public void scan(Transaction transaction, String query, Consumer<Object> sink)
      throws SQLException {
    for (String sign : SIGNS_OF_A_REPLICA) {
      if (!transaction.texts(sign).isEmpty()) {
        throw replicaError();
      }
    }
    // MySQL's own driver streams only at this odd size.
    boolean mySql = transaction.connection.getMetaData().getDriverName().startsWith("MySQL");
    stream(transaction, query + NO_LIMIT, mySql ? Integer.MIN_VALUE : FETCH_ROWS, sink);
  }

  @Override
  public void scanUncommitted(Transaction transaction, String query, Consumer<Object> sink)
      throws SQLException {
    transaction.connection.setTransactionIsolation(Connection.TRANSACTION_READ_UNCOMMITTED);
    scan(transaction, query, sink);
  }

  @Override
  String rankQuery(Transaction transaction) throws SQLException {
    String charset = transaction.texts("SELECT charset((" + selectNone + ")) LIMIT 1").get(0);
    String collation = transaction.texts("SELECT collation((" + selectNone + ")) LIMIT 1").get(0);
    // Conversion turns what the charset lacks into "?", so those probes are left out.
    return String.format(
        "SELECT n, dense_rank() OVER (ORDER BY CONVERT(k USING %s) COLLATE %s)"
            + " FROM JSON_TABLE(?, '$[*]' COLUMNS (n FOR ORDINALITY, k varchar(24) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin PATH '$')) probes"
            + " WHERE hex(CONVERT(CONVERT(k USING %1$s) USING utf8mb4)) = hex(k)%s",
        charset, collation, NO_LIMIT);
  }

  @Override
  boolean comparesTextAsNumber() {
    return true;
  }
}
