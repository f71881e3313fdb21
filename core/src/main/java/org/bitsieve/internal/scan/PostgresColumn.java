package org.bitsieve.internal.scan;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;

/** A column in PostgreSQL. */
public final class PostgresColumn extends KeyColumn {
  private static final long POLL_MILLIS = 50;

  /**
   * Planning a query locks every table that it reads, also partitions and those behind a view. So
   * the transaction's own locks name them.
   */
  private static final String TABLES_READ =
      "SELECT relation FROM pg_locks WHERE pid = pg_backend_pid() AND relation >= 16384";

  PostgresColumn(Connection connection, String table, String name) throws SQLException {
    super(connection, table, name);
  }

  @Override
  public void scan(Transaction transaction, String query, Consumer<Object> sink)
      throws SQLException {
    // A query that a row-level policy would filter then fails.
    transaction.execute("SET LOCAL row_security = off");
    transaction.execute(query + " LIMIT 0");
    String isReplica =
        "SELECT 1 WHERE pg_is_in_recovery() OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid IN ("
            + TABLES_READ
            + "))";
    if (!transaction.texts(isReplica).isEmpty()) {
      throw replicaError();
    }
    stream(transaction, query, FETCH_ROWS, sink);
  }

  /**
   * Waits for the transactions that have written to the table, as CREATE INDEX CONCURRENTLY does.
   */
  @Override
  public void scanUncommitted(Transaction transaction, String query, Consumer<Object> sink)
      throws SQLException, InterruptedException {
    transaction.execute(selectNone);
    // Indexes are left out, because a vacuum takes this lock on them too.
    String open =
        "SELECT virtualtransaction FROM pg_locks JOIN pg_class c ON c.oid = relation"
            + " WHERE mode = 'RowExclusiveLock' AND granted AND relkind <> 'i'"
            + " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
            + " AND relation = ANY ('{"
            + String.join(",", transaction.texts(TABLES_READ))
            + "}')";
    for (List<String> waiting = transaction.texts(open); !waiting.isEmpty(); ) {
      // Holding our own lock meanwhile would block a writer that goes on to alter the table.
      transaction.connection.rollback();
      Thread.sleep(POLL_MILLIS);
      waiting.retainAll(transaction.texts(open));
    }
  }

  @Override
  String rankQuery(Transaction transaction) throws SQLException {
    // A union with the column gives the probes its collation; citext compares by its type instead.
    String cast =
        typeName.contains("citext")
            ? transaction.texts("SELECT pg_typeof((" + selectNone + "))").get(0)
            : "text";
    return String.format(
        "SELECT n, dense_rank() OVER (ORDER BY k) FROM (SELECT CAST(%s AS %s) AS k, 0 AS n FROM %s WHERE false"
            + " UNION ALL SELECT CAST(p.k AS %2$s), p.n FROM json_array_elements_text(CAST(? AS json)) WITH ORDINALITY p(k, n)) probes",
        name, cast, table);
  }

  @Override
  boolean comparesTextAsNumber() {
    return false;
  }
}
