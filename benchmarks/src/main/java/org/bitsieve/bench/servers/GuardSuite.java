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
import java.util.Optional;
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
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.testing.Database;
import org.jspecify.annotations.Nullable;

/**
 * A guard that follows a change log: how many lookups it denies, and what the log costs a writer.
 */
public final class GuardSuite {
  private static final int ROWS = 1_000_000;
  private static final int THREADS = 200;
  private static final int FLOOD_SECONDS = 15;
  private static final int ROUNDS = 21;
  private static final int INSERTS = 1000;
  private static final int BULK_ROWS = 200_000;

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
      JdbcKeys ids = JdbcKeys.of(pool, "logged", "id");
      ids.installChangeLog();

      Table floods = new Table("", "denied per second", "log reads per second", "rows read back");
      Flood waiting = flood(CacheGuard.following(ids), pool, statement);
      Harness.check(waiting.denied == 0, "a committed row was denied");
      floods.row("Default", waiting.denials, waiting.reads, waiting.rows);
      Flood stale =
          flood(CacheGuard.following(ids).maxStaleness(Duration.ofSeconds(1)), pool, statement);
      floods.row("`maxStaleness` of a second", stale.denials, stale.reads, "-");

      Table writes = new Table("Microseconds per row", "no log", "with the log", "ratio");
      compareInserts(writes, "Single insert", connection);
      statement.execute("SET synchronous_commit = off");
      compareInserts(writes, "The same, with `synchronous_commit` off", connection);
      double plain = bulkMicros(statement, "plain");
      double logged = bulkMicros(statement, "logged");
      writes.row("Bulk insert", plain, logged, logged / plain);
    }
  }

  private record Flood(double denials, double reads, long rows, long denied) {}

  /** Meanwhile this thread inserts rows, and looks each up at once. */
  private static Flood flood(CacheGuard.Builder builder, DataSource pool, Statement statement)
      throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    AtomicBoolean done = new AtomicBoolean();
    try (CacheGuard guard = builder.audit(0).start()) {
      guard.ready().join();
      List<Future<?>> flood = new ArrayList<>();
      for (int i = 0; i < THREADS; i++) {
        flood.add(threads.submit(() -> lookUpMissingKeys(guard, pool, done)));
      }
      Thread.sleep(5000);
      long start = System.nanoTime();
      long denials = guard.status().turnedAway();
      long reads = rollbacks(statement);
      long rows = 0;
      long denied = 0;
      for (; System.nanoTime() - start < FLOOD_SECONDS * 1e9; rows++, Thread.sleep(10)) {
        long id = number(statement, "INSERT INTO logged DEFAULT VALUES RETURNING id");
        denied += guard.get(id, () -> find(pool, id)).isEmpty() ? 1 : 0;
      }
      reads = rollbacks(statement) - reads;
      denials = guard.status().turnedAway() - denials;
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
      Harness.check(guard.get(id, () -> find(pool, id)).isEmpty(), "a missing key has a row");
    }
    return null;
  }

  private static Optional<Long> find(DataSource pool, long id) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement("SELECT id FROM logged WHERE id = ?")) {
      query.setLong(1, id);
      try (ResultSet row = query.executeQuery()) {
        return row.next() ? Optional.of(id) : Optional.empty();
      }
    }
  }

  /** Each read of the log ends in a rollback, and nothing else here does. */
  private static long rollbacks(Statement statement) throws SQLException {
    return number(statement, "SELECT sum(xact_rollback) FROM pg_stat_database");
  }

  private static long number(Statement statement, String query) throws SQLException {
    try (ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getLong(1);
    }
  }

  private static void compareInserts(Table table, String name, Connection connection)
      throws SQLException {
    double[] plain = new double[ROUNDS];
    double[] logged = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      plain[round] = insertMicros(connection, "plain");
      logged[round] = insertMicros(connection, "logged");
    }
    Arrays.sort(plain);
    Arrays.sort(logged);
    double ratio = logged[ROUNDS / 2] / plain[ROUNDS / 2];
    table.row(name, plain[ROUNDS / 2], logged[ROUNDS / 2], ratio);
  }

  private static double insertMicros(Connection connection, String table) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO " + table + " (name) VALUES ('a name')")) {
      long start = System.nanoTime();
      for (int i = 0; i < INSERTS; i++) {
        insert.execute();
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
