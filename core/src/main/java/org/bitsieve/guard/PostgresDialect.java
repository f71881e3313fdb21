package org.bitsieve.guard;

import static org.bitsieve.guard.Dialect.texts;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** PostgreSQL. */
final class PostgresDialect implements Dialect {
  private static final int FETCH_ROWS = 10_000;
  private static final long POLL_MILLIS = 50;

  /**
   * Planning a query locks every table that it reads, also partitions and those behind a view. So
   * the transaction's own locks name them.
   */
  private static final String TABLES_READ =
      "SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND relation >= 16384";

  @Override
  public ResultSet selectAll(Statement statement, KeyColumn column, String query)
      throws SQLException {
    // A query that a row-level policy would filter then fails.
    statement.execute("SET LOCAL row_security = off");
    statement.execute(query + " LIMIT 0");
    String isReplica =
        "SELECT 1 WHERE pg_is_in_recovery() OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid IN ("
            + TABLES_READ
            + "))";
    if (!texts(statement, isReplica, 1).isEmpty()) {
      throw Dialect.replica(column);
    }
    statement.setFetchSize(FETCH_ROWS);
    return statement.executeQuery(query);
  }

  /**
   * Waits for the transactions that have written to the table, as CREATE INDEX CONCURRENTLY does.
   */
  @Override
  public void coverOpenTransactions(Connection connection, KeyColumn column, Scan scan)
      throws SQLException, InterruptedException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT " + column.name() + " FROM " + column.table() + " LIMIT 0");
      // Indexes are left out, because a vacuum takes this lock on them too.
      String open =
          "SELECT virtualtransaction FROM pg_locks JOIN pg_class c ON c.oid = relation"
              + " WHERE mode = 'RowExclusiveLock' AND granted AND relkind <> 'i'"
              + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
              + " AND relation = ANY ('{"
              + String.join(",", texts(statement, TABLES_READ, 1))
              + "}')";
      for (List<String> waiting = texts(statement, open, 1); !waiting.isEmpty(); ) {
        // Holding our own lock meanwhile would block a writer that goes on to alter the table.
        connection.rollback();
        Thread.sleep(POLL_MILLIS);
        waiting.retainAll(texts(statement, open, 1));
      }
    }
  }

  @Override
  public String rankQuery(Connection connection, KeyColumn column) throws SQLException {
    // A union with the column gives the probes its collation; citext compares by its type instead.
    String type = "text";
    if (column.typeName().contains("citext")) {
      try (Statement statement = connection.createStatement()) {
        String none = "SELECT " + column.name() + " FROM " + column.table() + " LIMIT 0";
        type = texts(statement, "SELECT pg_typeof((" + none + "))", 1).get(0);
      }
    }
    return String.format(
        "SELECT n, dense_rank() OVER (ORDER BY k) FROM (SELECT CAST(%s AS %s) AS k, 0 AS n FROM %s WHERE false"
            + " UNION ALL SELECT CAST(p.k AS %2$s), p.n FROM json_array_elements_text(CAST(? AS json)) WITH ORDINALITY p(k, n)) probes",
        column.name(), type, column.table());
  }

  @Override
  public @Nullable ChangeLog changeLog(Connection connection, KeyColumn column)
      throws SQLException {
    return ChangeLog.of(connection, column);
  }

  @Override
  public boolean comparesTextAsNumber() {
    return false;
  }
}
