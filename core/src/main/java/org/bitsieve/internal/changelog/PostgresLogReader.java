package org.bitsieve.internal.changelog;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.bitsieve.internal.rebuild.Backoff;
import org.bitsieve.internal.scan.PostgresColumns;
import org.bitsieve.internal.scan.Session;
import org.jspecify.annotations.Nullable;

/**
 * Reads the keys that were committed since its last read, or finds that it cannot. Not thread-safe.
 */
final class PostgresLogReader implements ChangeLog.Reader {
  /*
   * One statement returns a snapshot and the rows of the transactions that ended since the snapshot
   * before, so no commit is missed, in whatever order they come. It also looks at all that the log
   * depends on. While nothing is committed, the snapshot alone shows that, at less cost.
   *
   * A crash can give out a transaction id again. It leaves the server's start time as it was, but it
   * ends every backend and resets the statistics. Those are slow to read before PostgreSQL 15.
   */

  private static final Logger LOG = System.getLogger("org.bitsieve.guard.CacheGuard");

  // What the database spends on a read, in lookups of one key, as measured.
  private static final double SNAPSHOT_COST = 1.7;
  private static final double ROWS_COST = 5;

  /**
   * Asking for the snapshot first adds little, but after so many reads that found commits it stops.
   */
  private static final int MAX_BUSY_READS = 8;

  private static final int FETCH_ROWS = 10_000;
  private static final int MAX_INSPECTIONS = 3;
  private static final Duration PRUNE_PERIOD = Duration.ofMinutes(1);

  /**
   * A log that was whole is left alone for so long, as whoever changes it may not have finished.
   */
  private static final Duration MIN_REPAIR_PAUSE = Duration.ofMillis(1500);

  private static final Duration MAX_REPAIR_PAUSE = Duration.ofSeconds(10);
  private static final String NO_PRIVILEGE = "42501";

  /** The log's rows start beyond every transaction of this one, so a read after it has none. */
  private static final Snapshot NONE = new Snapshot("", Long.MAX_VALUE, Long.MAX_VALUE, "");

  private static final String SERVER =
      """
      pg_current_snapshot()::text, pg_backend_pid(), timestamptz_send(pg_postmaster_start_time()) || namesend(current_database()),
        CASE WHEN pg_backend_pid() <> ? THEN timestamptz_send(pg_stat_get_bgwriter_stat_reset_time()) END""";

  /**
   * At a stricter level our read could make a writer fail. After a bulk load the planner takes
   * every row to have one id, and would scan the whole log.
   */
  private static final String SETTINGS =
      """
      SELECT set_config('enable_seqscan', 'off', true), set_config('jit', 'off', true),
        set_config('plan_cache_mode', 'force_generic_plan', true), set_config('lock_timeout', '100', true)""";

  private static final String ROWS =
      """
      SELECT %s, (SELECT last_value + is_called::int FROM {gaps}), concat(%s), row_security_active({'log'}::regclass), NULL, NULL
      UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, xid = '0', key FROM {log} WHERE xid = ANY (?::text::xid8[])
      UNION ALL SELECT NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, key FROM {log}
        WHERE xid >= ?::text::xid8 AND xid < pg_snapshot_xmax(pg_current_snapshot())""";

  /** The transactions below {@code xmax} have ended, except for those in progress. */
  private record Snapshot(String text, long xmin, long xmax, String inProgress) {
    static Snapshot of(String text) {
      String[] parts = text.split(":", -1);
      return new Snapshot(text, Long.parseLong(parts[0]), Long.parseLong(parts[1]), parts[2]);
    }
  }

  /** A log that was whole, and the statements that read it. */
  private record Inspected(PostgresLogSql sql, CatalogWatch watch, String all, String some) {}

  private final PostgresLog log;
  private final ChangeLog.Sink sink;
  private @Nullable Inspected inspected;
  private List<String> essence = List.of();

  // What the last read found.
  private Snapshot snapshot = NONE;
  private int busyReads;
  private int backend;
  private String started = "";
  private String statisticsReset = "";
  private long gaps;

  private long pruneDue = System.nanoTime();
  private boolean wasWhole;
  private long repairDue = System.nanoTime();
  private Duration repairPause = Duration.ZERO;

  PostgresLogReader(PostgresLog log, ChangeLog.Sink sink) {
    this.log = log;
    this.sink = sink;
  }

  @Override
  public double read(Session session) throws SQLException {
    if (busyReads < MAX_BUSY_READS && inspected != null && isUnchanged(session)) {
      busyReads = 0;
      return SNAPSHOT_COST;
    }
    for (int tries = 0; tries <= MAX_INSPECTIONS; tries++) {
      boolean isFresh = inspected == null;
      Inspected whole = inspected != null ? inspected : inspect(session);
      // Until the read shows that it still holds.
      inspected = null;
      try {
        if (readRows(session, whole)) {
          inspected = whole;
          return ROWS_COST;
        }
      } catch (SQLException e) {
        backend = 0;
        // A name or a privilege may be gone, which an inspection explains.
        if (isFresh || !String.valueOf(e.getSQLState()).matches("(42|3F).*")) {
          throw explain(e, whole.sql);
        }
      } catch (RuntimeException e) {
        // Such as a normalizer that refuses a key. It would refuse it in every later read too.
        gap("a logged key was refused");
        throw e;
      }
    }
    throw new SQLException(log.column + " or its change log keeps changing");
  }

  private boolean isUnchanged(Session session) throws SQLException {
    try (PreparedStatement statement = session.prepare("SELECT " + SERVER)) {
      statement.setInt(1, backend);
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        return isSameServer(row) && row.getString(1).equals(snapshot.text);
      }
    }
  }

  /** Takes note of the server, and reports a gap if it is another or has restarted. */
  private boolean isSameServer(ResultSet row) throws SQLException {
    String start = HexFormat.of().formatHex(row.getBytes(3));
    byte[] reset = row.getBytes(4);
    String statistics = reset == null ? statisticsReset : HexFormat.of().formatHex(reset);
    boolean same = start.equals(started) && statistics.equals(statisticsReset);
    backend = same || reset != null ? row.getInt(2) : 0;
    started = start;
    statisticsReset = statistics;
    if (!same) {
      gap("the server has restarted or changed");
      inspected = null;
    }
    return same;
  }

  /** Tells whether the log was still as it was inspected. */
  private boolean readRows(Session session, Inspected whole) throws SQLException {
    try {
      // The whole transaction is one round trip, so its result cannot be streamed.
      Rows rows = query(session, whole, whole.some, /* streams= */ false);
      if (rows.count > FETCH_ROWS) {
        log.column.begin(session);
        session.execute(SETTINGS);
        rows = query(session, whole, whole.all, /* streams= */ true);
      }
      return rows.finish();
    } finally {
      if (!session.connection.isClosed()) {
        session.rollBack();
      }
    }
  }

  private Rows query(Session session, Inspected whole, String sql, boolean streams)
      throws SQLException {
    try (PreparedStatement statement = session.prepare(sql)) {
      statement.setFetchSize(streams ? FETCH_ROWS : 0);
      statement.setInt(1, backend);
      String others = snapshot.inProgress.isEmpty() ? "" : "," + snapshot.inProgress;
      statement.setString(2, "{0" + others + "}");
      statement.setString(3, Long.toString(snapshot.xmax));
      statement.execute();
      // BEGIN and the settings come first.
      for (int skipped = streams ? 2 : 0; skipped < 2; skipped++) {
        statement.getMoreResults();
      }
      Rows rows = new Rows(whole.watch);
      try (ResultSet result = statement.getResultSet()) {
        while (result.next()) {
          rows.take(result);
        }
      }
      return rows;
    }
  }

  /** The result of one read. */
  private final class Rows {
    private final CatalogWatch watch;
    private final List<Object> keys = new ArrayList<>();
    private final List<Long> deleted = new ArrayList<>();
    private Snapshot next = NONE;
    private boolean isWhole;
    private long nextGaps;
    long count;

    Rows(CatalogWatch watch) {
      this.watch = watch;
    }

    void take(ResultSet row) throws SQLException {
      count++;
      String key = row.getString(9);
      if (row.getString(1) != null) {
        next = Snapshot.of(row.getString(1));
        nextGaps = row.getLong(5);
        isWhole = isSameServer(row) && watch.matches(row.getString(6));
        if (row.getBoolean(7)) {
          throw new SQLException(
              "row-level security hides " + log.column + " from this role; give it BYPASSRLS");
        }
      } else if (key != null && !row.getBoolean(8)) {
        keys.add(decode(key));
      } else if (key != null && key.matches("[0-9]{1,18}")) {
        deleted.add(Long.parseLong(key));
      }
      if (keys.size() == FETCH_ROWS) {
        sink.addKeys(keys);
        keys.clear();
      }
    }

    boolean finish() {
      sink.addKeys(keys);
      if (next.xmax < snapshot.xmax
          || deleted.stream().anyMatch(id -> id >= snapshot.xmin && id <= next.xmax)) {
        gap("the log has lost or changed rows that were not read");
      } else if (nextGaps != gaps) {
        gap("a writer could not log its key");
      }
      busyReads = next.text.equals(snapshot.text) ? 0 : Math.min(MAX_BUSY_READS, busyReads + 1);
      snapshot = next;
      gaps = nextGaps;
      return isWhole;
    }
  }

  private Object decode(String key) {
    HexFormat hex = HexFormat.of();
    return log.column.all.size() > 1
        ? Stream.of(key.split(",", -1)).map(hex::parseHex).toList()
        : log.column.all.get(0).isBinary() ? hex.parseHex(key) : key;
  }

  private void gap(String why) {
    snapshot = NONE;
    sink.gap(why);
  }

  /** Returns a log that is whole, after a repair if that is needed and allowed; or throws. */
  private Inspected inspect(Session session) throws SQLException {
    try {
      log.column.begin(session);
      if (session.texts("SELECT pg_is_in_recovery()::int").get(0).equals("1")) {
        throw log.column.replicaError();
      }
      PostgresLogSql sql = log.installed(session);
      CatalogWatch watch = CatalogWatch.read(session, sql);
      if (!watch.essence().equals(essence)) {
        gap("the table, its key column or its change log has changed");
        essence = watch.essence();
      }
      // This sees a later catalog than the watch did. If they differ, the next read shows that.
      PostgresLog.Fault fault = log.findFault(session, sql);
      if (fault != null) {
        repair(session, fault);
        return inspect(session);
      }
      repairPause = Duration.ZERO;
      wasWhole = true;
      String all = sql.expand(ROWS.formatted(SERVER, watch.expression()));
      return new Inspected(
          sql,
          watch,
          all,
          "BEGIN ISOLATION LEVEL READ COMMITTED; %s; %s LIMIT %s; COMMIT"
              .formatted(SETTINGS, all, FETCH_ROWS + 1));
    } finally {
      if (!session.connection.isClosed()) {
        session.rollBack();
      }
    }
  }

  /** Throws the fault unless it has installed the log again. */
  private void repair(Session session, PostgresLog.Fault fault) throws SQLException {
    if (wasWhole) {
      wasWhole = false;
      repairDue = System.nanoTime() + MIN_REPAIR_PAUSE.toNanos();
    }
    if (fault.isDeliberate || System.nanoTime() - repairDue < 0 || !log.mayRepair(session)) {
      throw fault;
    }
    try {
      log.tryInstall(session);
      LOG.log(Level.INFO, "The change log of {0} was installed again", log.column);
    } catch (SQLException e) {
      throw new SQLException(
          fault.getMessage()
              + "; a repair failed, and is tried again: "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
          e);
    } finally {
      repairPause = Backoff.next(repairPause, MIN_REPAIR_PAUSE, MAX_REPAIR_PAUSE);
      repairDue = System.nanoTime() + repairPause.toNanos();
    }
  }

  private static SQLException explain(SQLException failure, PostgresLogSql sql) {
    return switch (String.valueOf(failure.getSQLState())) {
      case NO_PRIVILEGE ->
          new SQLException(
              sql.expand(
                  "this role cannot read the change log; GRANT SELECT ON {log}, {gaps} to it"),
              failure);
      case PostgresColumns.LOCK_NOT_AVAILABLE ->
          new SQLException("the change log is locked, and was not read in time", failure);
      default -> failure;
    };
  }

  @Override
  public void upkeep(Session session) throws SQLException {
    if (System.nanoTime() - pruneDue < 0) {
      return;
    }
    pruneDue = System.nanoTime() + PRUNE_PERIOD.toNanos();
    try {
      log.column.begin(session);
      session.execute("SET LOCAL synchronous_commit = off");
      String prune = Objects.requireNonNull(inspected).sql.expand("SELECT {log}_prune()");
      if (Integer.parseInt(session.texts(prune).get(0)) == PostgresLogSql.PRUNE_LIMIT) {
        pruneDue = System.nanoTime();
      }
      session.commit();
    } catch (SQLException e) {
      // The role may only read. Writers prune too.
      LOG.log(Level.DEBUG, "a change log could not be pruned", e);
      session.rollBack();
    }
  }

  @Override
  public Duration idlePeriod() {
    return Duration.ofSeconds(8);
  }
}
