package org.bitsieve.internal.changelog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.bitsieve.internal.scan.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys that were committed since its last read, or finds that it cannot. Not thread-safe.
 */
final class PostgresLogReader implements ChangeLog.Reader {
  /*
   * One statement returns a snapshot and the rows of the transactions that ended since the snapshot
   * before, so no commit is missed, in whatever order they come. It also returns a digest of all that
   * the log depends on. Any change to a row of the catalog gives that row a new xmin, so a trigger that
   * was disabled and enabled again still changes the digest.
   *
   * A crash can give out a transaction id again. It leaves the server's start time as it was, but it
   * resets the statistics.
   */

  private static final Logger LOG = System.getLogger("org.bitsieve.guard.CacheGuard");
  private static final int FETCH_ROWS = 10_000;
  private static final long PRUNE_PERIOD_MILLIS = 2000;
  private static final long BUSY_PRUNE_PERIOD_MILLIS = 100;
  private static final long FIRST_LOCK_WAIT_MILLIS = 50;
  private static final long MAX_LOCK_WAIT_MILLIS = 3000;
  private static final long MAX_REPAIR_BACKOFF_MILLIS = 20 * 60_000;
  private static final String NO_PRIVILEGE = "42501";
  private static final String SYNTAX_OR_ACCESS = "42";

  /** After a bulk load the planner takes every row to have one id, and would scan the whole log. */
  private static final String SETTINGS =
      """
      SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
      SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
        set_config('plan_cache_mode', 'force_generic_plan', true);
      """;

  private static final String QUERY =
      """
      , last(snapshot) AS (SELECT CAST(? AS text)::pg_snapshot),
      parts(part) AS (
        SELECT concat_ws(':', id, link,
            (SELECT concat(c.xmin, ':', (SELECT n.xmin FROM pg_namespace n WHERE n.oid = relnamespace)) FROM pg_class c WHERE c.oid = id),
            ARRAY(SELECT concat_ws(':', t.oid, t.xmin, (SELECT p.xmin FROM pg_proc p WHERE p.oid = tgfoid))
              FROM pg_trigger t WHERE tgrelid = id AND tgname IN ('{name}_insert', '{name}_update', '{name}_delete') ORDER BY tgname))
          FROM (SELECT id, link FROM tables UNION ALL SELECT id, '' FROM log_table) every
        UNION ALL SELECT concat(has_schema_privilege(relowner, relnamespace, 'USAGE'),
            ARRAY(SELECT m.xmin::text FROM pg_auth_members m WHERE member = relowner ORDER BY 1))
          FROM pg_class c WHERE c.oid = (SELECT id FROM log_table)
        UNION ALL SELECT concat(attnum, ':', xmin) FROM key_column
        UNION ALL SELECT concat(extract(epoch FROM pg_postmaster_start_time()), ':',
          extract(epoch FROM pg_stat_get_bgwriter_stat_reset_time())))
      SELECT NULL AS key, pg_current_snapshot()::text,
          (SELECT encode(sha256(string_agg(part, ' ' ORDER BY part COLLATE "C")::bytea), 'hex') FROM parts),
          pg_is_in_recovery(),
          pg_snapshot_xmax(pg_current_snapshot()) < pg_snapshot_xmax(snapshot) OR EXISTS (
            SELECT FROM {log} WHERE xid = '0' AND CASE xid WHEN '0' THEN key::xid8 END
              BETWEEN pg_snapshot_xmin(snapshot) AND pg_snapshot_xmax(pg_current_snapshot()))
        FROM last
      UNION ALL SELECT key, NULL, NULL, NULL, key IS NULL FROM {log}
        WHERE xid >= (SELECT pg_snapshot_xmax(snapshot) FROM last) AND xid < pg_snapshot_xmax(pg_current_snapshot())
      UNION ALL SELECT key, NULL, NULL, NULL, key IS NULL FROM {log}
        WHERE xid = ANY (ARRAY(SELECT id FROM last, pg_snapshot_xip(snapshot) id
          WHERE pg_visible_in_snapshot(id, pg_current_snapshot())))""";

  private final PostgresLog log;
  private final ChangeLog.Sink sink;
  private final String query;

  /** That of the last read, if the log was whole then. */
  private @Nullable String snapshot;

  private String digest = "";
  private long upkeepDue = System.nanoTime();
  private long repairBackoffMillis;

  PostgresLogReader(PostgresLog log, ChangeLog.Sink sink) {
    this.log = log;
    this.sink = sink;
    query = SETTINGS + log.sql.expand(PostgresLog.WITH_CATALOG + QUERY);
  }

  @Override
  public void read(Transaction transaction) throws SQLException {
    try (PreparedStatement statement = transaction.connection.prepareStatement(query)) {
      statement.setMaxRows(0);
      statement.setFetchSize(FETCH_ROWS);
      statement.setString(1, snapshot);
      statement.execute();
      statement.getMoreResults();
      statement.getMoreResults();
      try (ResultSet rows = statement.getResultSet()) {
        take(rows, transaction);
      }
    } catch (SQLException e) {
      throw explain(e, transaction);
    } catch (RuntimeException e) {
      // Such as a normalizer that refuses a key. It would refuse it in every later read too.
      gap("a logged key was refused");
      throw e;
    }
  }

  private void take(ResultSet rows, Transaction transaction) throws SQLException {
    String nextSnapshot = null;
    String nextDigest = "";
    boolean lost = false;
    List<Object> keys = new ArrayList<>();
    while (rows.next()) {
      lost |= rows.getBoolean(5);
      String key = rows.getString(1);
      if (key != null) {
        keys.add(log.column.isBinary() ? HexFormat.of().parseHex(key) : key);
      } else if (rows.getBoolean(4)) {
        throw log.column.replicaError();
      } else if (rows.getString(2) != null) {
        nextSnapshot = rows.getString(2);
        nextDigest = rows.getString(3);
      }
      if (keys.size() == FETCH_ROWS) {
        sink.addKeys(keys);
        keys.clear();
      }
    }
    sink.addKeys(keys);
    boolean same = nextDigest.equals(digest);
    if (snapshot == null || lost || !same) {
      gap(
          same
              ? "the log has lost rows that were not read"
              : "the table, its triggers or the server changed");
      // This sees a later catalog than the digest did. If they differ, so does the next digest.
      log.check(transaction);
    }
    snapshot = nextSnapshot;
    digest = nextDigest;
  }

  private void gap(String why) {
    snapshot = null;
    sink.gap(why);
  }

  private SQLException explain(SQLException failure, Transaction transaction) throws SQLException {
    String state = String.valueOf(failure.getSQLState());
    if (state.startsWith(SYNTAX_OR_ACCESS)) {
      transaction.connection.rollback();
      log.check(transaction);
    }
    return state.equals(NO_PRIVILEGE)
        ? new SQLException(
            log.sql.expand("this role cannot read the change log; GRANT SELECT ON {log} to it"),
            failure)
        : failure;
  }

  @Override
  public void upkeep(Transaction transaction, @Nullable Throwable failure) throws SQLException {
    boolean due = System.nanoTime() - upkeepDue >= 0;
    try {
      if (failure == null && (due || repairBackoffMillis > 0)) {
        repairBackoffMillis = 0;
        prune(transaction);
      } else if (due && failure instanceof PostgresLog.NotAlwaysEnabled) {
        enableAlways(transaction);
      }
    } catch (SQLException e) {
      // The role may only read. Writers prune too, and the status names a trigger's fault.
      LOG.log(Level.DEBUG, "the upkeep of a change log failed", e);
      transaction.connection.rollback();
    }
  }

  private void prune(Transaction transaction) throws SQLException {
    delayUpkeep(PRUNE_PERIOD_MILLIS);
    transaction.execute(
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; SET LOCAL synchronous_commit = off");
    int rows = Integer.parseInt(transaction.texts(log.sql.expand("SELECT {log}_prune()")).get(0));
    transaction.connection.commit();
    if (rows == PostgresLogSql.PRUNE_LIMIT) {
      delayUpkeep(BUSY_PRUNE_PERIOD_MILLIS);
    }
  }

  /** It needs the table's owner, and writers wait while it waits for its lock. */
  private void enableAlways(Transaction transaction) throws SQLException {
    // A busy table needs a longer wait for its lock, so such attempts grow ever rarer.
    long longer = Math.max(FIRST_LOCK_WAIT_MILLIS, 4 * repairBackoffMillis);
    repairBackoffMillis = Math.min(longer, MAX_REPAIR_BACKOFF_MILLIS);
    delayUpkeep(3 * repairBackoffMillis);
    transaction.execute("SET LOCAL lock_timeout = " + Math.min(longer, MAX_LOCK_WAIT_MILLIS));
    transaction.execute(log.sql.script(PostgresLogSql.ENABLE_ALWAYS));
    transaction.connection.commit();
  }

  private void delayUpkeep(long millis) {
    upkeepDue = System.nanoTime() + MILLISECONDS.toNanos(millis);
  }
}
