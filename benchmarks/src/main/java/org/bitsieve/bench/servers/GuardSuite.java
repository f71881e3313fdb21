package org.bitsieve.bench.servers;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.GuardStatus;
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.testing.Database;
import org.jspecify.annotations.Nullable;

/**
 * A guard that follows a change log: what it costs the database, how many lookups it denies, and
 * what the log costs a writer.
 */
public final class GuardSuite {
  private static final int ROWS = 1_000_000;
  private static final int THREADS = 200;
  private static final int FLOOD_SECONDS = 15;
  private static final int ROUNDS = 21;
  private static final int INSERTS = 1000;
  private static final String INSERT = "INSERT INTO %s (name) VALUES ('a name')";
  private static final int INSERTS_PER_SECOND = 100;
  private static final int BULK_ROWS = 200_000;
  private static final List<String> USERS = List.of("plain", "logged", "writer");

  private static final Logger LOG = Logger.getLogger(CacheGuard.class.getName());

  private GuardSuite() {}

  public static void run() throws Exception {
    LOG.setLevel(Level.OFF);
    try (Database postgres = Database.postgres();
        HikariDataSource pool = new HikariDataSource();
        Connection connection = DriverManager.getConnection(postgres.url());
        Statement statement = connection.createStatement()) {
      pool.setJdbcUrl(postgres.url());
      for (String table : List.of("plain", "logged")) {
        statement.execute("CREATE TABLE " + table + " (id bigserial PRIMARY KEY, name text)");
        statement.execute(bulkInsert(table, ROWS));
      }
      statement.execute("VACUUM ANALYZE");
      for (String user : USERS) {
        statement.execute("CREATE USER " + user + " SUPERUSER");
      }
      JdbcKeys ids = JdbcKeys.of(pool, "logged", "id");
      ids.installChangeLog();

      GuardLoad.Result inserts;
      try (GuardLoad load = new GuardLoad(postgres)) {
        inserts = load.inserts(INSERTS_PER_SECOND);
      }
      compareCosts(postgres, inserts.logged() - inserts.plain());

      compareFloods(ids, pool, statement);

      Table writes = new Table("Microseconds per row", "no log", "with the log", "ratio");
      compare(writes, "Single insert", connection, INSERT);
      statement.execute("SET synchronous_commit = off");
      compare(writes, "The same, with `synchronous_commit` off", connection, INSERT);
      compare(
          writes,
          "Single update of another column, likewise",
          connection,
          "UPDATE %s SET name = 'another' WHERE id = 1");
      double plain = bulkMicros(statement, "plain");
      double logged = bulkMicros(statement, "logged");
      writes.row("Bulk insert", plain, logged, logged / plain);
    }
  }

  /** The binary log is on for both sides, so a writer pays nothing for the guard. */
  public static void runOnMariaDb() throws Exception {
    LOG.setLevel(Level.OFF);
    try (Database maria = Database.mariaDb();
        HikariDataSource pool = new HikariDataSource();
        Connection connection = DriverManager.getConnection(maria.url());
        Statement statement = connection.createStatement()) {
      pool.setJdbcUrl(maria.url());
      for (String table : List.of("plain", "logged")) {
        statement.execute(
            "CREATE TABLE " + table + " (id bigint AUTO_INCREMENT PRIMARY KEY, name text)");
        statement.execute("INSERT INTO " + table + " (name) SELECT 'a name' FROM seq_1_to_" + ROWS);
      }
      for (String user : USERS) {
        statement.execute("CREATE USER " + user + "@localhost");
        statement.execute("GRANT ALL ON *.* TO " + user + "@localhost");
      }
      compareCosts(maria, 0);
      compareFloods(JdbcKeys.of(pool, "logged", "id"), pool, statement);
    }
  }

  private static void compareFloods(JdbcKeys ids, DataSource pool, Statement statement)
      throws Exception {
    Table floods = new Table("", "denied per second", "queries per second", "rows read back");
    Flood waiting = flood(CacheGuard.following(ids), pool, statement);
    Harness.check(waiting.denied == 0, "a committed row was denied");
    floods.row("Default", waiting.denials, waiting.reads, waiting.rows);
    Flood stale =
        flood(CacheGuard.following(ids).maxStaleness(Duration.ofSeconds(1)), pool, statement);
    floods.row("`maxStaleness` of a second", stale.denials, stale.reads, "-");
  }

  private static void compareCosts(Database server, double triggerMicros) throws Exception {
    Table costs =
        new Table(
            "Instances x misses per second",
            "inserts per second",
            "no guard, microseconds",
            "default guard",
            "ratio",
            "with the trigger's cost",
            "p99 of a denial, ms");
    for (int inserts : List.of(0, INSERTS_PER_SECOND)) {
      for (int misses : List.of(10_000, 1500, 250, 20)) {
        int instances = misses == 20 ? 10 : 1;
        try (GuardLoad load = new GuardLoad(server)) {
          GuardLoad.Result cost = load.lookups(instances, misses, inserts);
          double trigger = triggerMicros * inserts / (instances * misses);
          costs.row(
              String.format(Locale.ROOT, "%d x %,d", instances, misses),
              Integer.toString(inserts),
              cost.plain(),
              cost.logged(),
              cost.logged() / cost.plain(),
              (cost.logged() + trigger) / cost.plain(),
              cost.waitMillis() == 0 ? "-" : cost.waitMillis());
        }
      }
    }
  }

  private record Flood(double denials, double reads, long rows, long denied) {}

  /** Meanwhile this thread inserts rows, and looks each up at once. */
  private static Flood flood(CacheGuard.Builder builder, DataSource pool, Statement statement)
      throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    AtomicBoolean done = new AtomicBoolean();
    try (CacheGuard guard = builder.start()) {
      guard.ready().join();
      List<Future<?>> flood = new ArrayList<>();
      for (int i = 0; i < THREADS; i++) {
        flood.add(threads.submit(() -> lookUpMissingKeys(guard, pool, done)));
      }
      Thread.sleep(5000);
      long start = System.nanoTime();
      GuardStatus before = guard.status();
      long rows = 0;
      long denied = 0;
      for (; System.nanoTime() - start < FLOOD_SECONDS * 1e9; rows++, Thread.sleep(10)) {
        long id = number(statement, INSERT.formatted("logged") + " RETURNING id");
        denied += guard.get(id, () -> GuardLoad.find(pool, "logged", id)).isEmpty() ? 1 : 0;
      }
      long reads = guard.status().queriesSpent() - before.queriesSpent();
      long denials = guard.status().queriesSaved() - before.queriesSaved();
      double seconds = (System.nanoTime() - start) / 1e9;
      done.set(true);
      for (Future<?> task : flood) {
        task.get();
      }
      return new Flood(denials / seconds, reads / seconds, rows, denied);
    } finally {
      done.set(true);
      threads.shutdown();
    }
  }

  private static @Nullable Void lookUpMissingKeys(
      CacheGuard guard, DataSource pool, AtomicBoolean done) throws SQLException {
    while (!done.get()) {
      long id = ThreadLocalRandom.current().nextLong(1L << 40, Long.MAX_VALUE);
      Harness.check(
          guard.get(id, () -> GuardLoad.find(pool, "logged", id)).isEmpty(),
          "a missing key has a row");
    }
    return null;
  }

  private static long number(Statement statement, String query) throws SQLException {
    try (ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }

  private static void compare(Table table, String name, Connection connection, String write)
      throws SQLException {
    double[] plain = new double[ROUNDS];
    double[] logged = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      plain[round] = writeMicros(connection, write.formatted("plain"));
      logged[round] = writeMicros(connection, write.formatted("logged"));
    }
    Arrays.sort(plain);
    Arrays.sort(logged);
    double ratio = logged[ROUNDS / 2] / plain[ROUNDS / 2];
    table.row(name, plain[ROUNDS / 2], logged[ROUNDS / 2], ratio);
  }

  private static double writeMicros(Connection connection, String sql) throws SQLException {
    try (PreparedStatement write = connection.prepareStatement(sql)) {
      long start = System.nanoTime();
      for (int i = 0; i < INSERTS; i++) {
        write.execute();
      }
      return (System.nanoTime() - start) / 1e3 / INSERTS;
    }
  }

  private static double bulkMicros(Statement statement, String table) throws SQLException {
    long start = System.nanoTime();
    statement.execute(bulkInsert(table, BULK_ROWS));
    return (System.nanoTime() - start) / 1e3 / BULK_ROWS;
  }

  private static String bulkInsert(String table, int rows) {
    return "INSERT INTO " + table + " (name) SELECT 'a name' FROM generate_series(1, " + rows + ")";
  }
}
