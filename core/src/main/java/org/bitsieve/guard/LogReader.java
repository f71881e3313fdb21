package org.bitsieve.guard;

import static org.bitsieve.guard.ChangeLogSql.literal;
import static org.bitsieve.guard.ChangeLogSql.oneLine;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys that were committed since its last read, or finds that it cannot. Not thread-safe.
 */
final class LogReader {
  /*
   * One statement returns a snapshot and the rows of the transactions that ended since the snapshot
   * before, so no commit is missed, in whatever order they come. It also returns a digest of all that
   * the log depends on. Any change to a row of the catalog gives that row a new xmin, so a trigger that
   * was disabled and enabled again still changes the digest.
   *
   * A crash can give out a transaction id again. It leaves the server's start time as it was, but it
   * resets the statistics.
   */

  private static final int FETCH_ROWS = 10_000;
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
              FROM pg_trigger t WHERE tgrelid = id AND tgname IN (%2$s, %3$s, %4$s) ORDER BY tgname))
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
            SELECT FROM %1$s WHERE xid = '0' AND CASE xid WHEN '0' THEN key::xid8 END
              BETWEEN pg_snapshot_xmin(snapshot) AND pg_snapshot_xmax(pg_current_snapshot()))
        FROM last
      UNION ALL SELECT key, NULL, NULL, NULL, key IS NULL FROM %1$s
        WHERE xid >= (SELECT pg_snapshot_xmax(snapshot) FROM last) AND xid < pg_snapshot_xmax(pg_current_snapshot())
      UNION ALL SELECT key, NULL, NULL, NULL, key IS NULL FROM %1$s
        WHERE xid = ANY (ARRAY(SELECT id FROM last, pg_snapshot_xip(snapshot) id
          WHERE pg_visible_in_snapshot(id, pg_current_snapshot())))""";

  /** Takes what a read finds. */
  interface Sink {
    void add(List<Object> keys);

    /** Keys may have been missed. A scan that begins after this call has them. */
    void gap(String why);
  }

  private final ChangeLog log;
  private final KeyColumn column;
  private final Sink sink;
  private final String query;

  /** That of the last read, if the log was whole then. */
  private @Nullable String snapshot;

  private String digest = "";
  private ChangeLog.@Nullable Fault fault;

  LogReader(ChangeLog log, KeyColumn column, Sink sink) {
    this.log = log;
    this.column = column;
    this.sink = sink;
    ChangeLogSql sql = log.sql;
    query =
        SETTINGS
            + log.withCatalog()
            + oneLine(
                QUERY,
                sql.log,
                literal(sql.onInsert().name()),
                literal(sql.onUpdate().name()),
                literal(sql.onLogDelete().name()));
  }

  /** Returns what the last read found wrong with the log, if anything. */
  ChangeLog.@Nullable Fault fault() {
    return fault;
  }

  /** When it returns, the sink has every key that was committed before the call, or a gap. */
  void read(Connection connection) throws SQLException {
    fault = null;
    try (PreparedStatement statement = connection.prepareStatement(query)) {
      statement.setMaxRows(0);
      statement.setFetchSize(FETCH_ROWS);
      statement.setString(1, snapshot);
      statement.execute();
      statement.getMoreResults();
      statement.getMoreResults();
      try (ResultSet rows = statement.getResultSet()) {
        take(rows, connection);
      }
    } catch (SQLException e) {
      throw explain(e, connection);
    } catch (RuntimeException e) {
      // Such as a normalizer that refuses a key. It would refuse it in every later read too.
      gap("a logged key was refused");
      throw e;
    }
  }

  private void take(ResultSet rows, Connection connection) throws SQLException {
    String nextSnapshot = null;
    String nextDigest = "";
    boolean lost = false;
    List<Object> keys = new ArrayList<>();
    while (rows.next()) {
      lost |= rows.getBoolean(5);
      String key = rows.getString(1);
      if (key != null) {
        keys.add(log.sql.key(key));
      } else if (rows.getBoolean(4)) {
        throw Dialect.replica(column);
      } else if (rows.getString(2) != null) {
        nextSnapshot = rows.getString(2);
        nextDigest = rows.getString(3);
      }
      if (keys.size() == FETCH_ROWS) {
        sink.add(keys);
        keys.clear();
      }
    }
    sink.add(keys);
    boolean same = nextDigest.equals(digest);
    if (snapshot == null || lost || !same) {
      gap(
          same
              ? "the log has lost rows that were not read"
              : "the table, its triggers or the server changed");
      // This sees a later catalog than the digest did. If they differ, so does the next digest.
      check(connection);
    }
    snapshot = nextSnapshot;
    digest = nextDigest;
  }

  private void gap(String why) {
    snapshot = null;
    sink.gap(why);
  }

  private void check(Connection connection) throws SQLException {
    fault = log.check(connection);
    if (fault != null) {
      throw new SQLException(fault.reason());
    }
  }

  private SQLException explain(SQLException failure, Connection connection) throws SQLException {
    String state = String.valueOf(failure.getSQLState());
    if (state.startsWith(SYNTAX_OR_ACCESS)) {
      connection.rollback();
      check(connection);
    }
    return state.equals(NO_PRIVILEGE)
        ? new SQLException(
            "this role cannot read the change log; GRANT SELECT ON " + log.sql.log + " to it",
            failure)
        : failure;
  }
}
