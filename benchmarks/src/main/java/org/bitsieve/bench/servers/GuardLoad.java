package org.bitsieve.bench.servers;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.testing.Database;
import org.jspecify.annotations.Nullable;

/**
 * Calls that arrive at random times, and go in turn to two sides: a table through a guard, and an
 * equal table without one. Each side has a database user of its own. Short turns give both the same
 * share of the host's noise.
 */
final class GuardLoad implements AutoCloseable {
  private static final int WARM_UP_TURNS = 2;
  private static final int TURNS = 16;
  private static final long TURN_MILLIS = 1500;

  /**
   * The microseconds of its backends' CPU per call on each side, and the p99 of a denial's wait.
   */
  record Result(double plain, double logged, double waitMillis) {}

  private interface Call {
    void run(Side side) throws SQLException;
  }

  /** One instance's pool for one of the tables. */
  private record Side(String table, DataSource pool, @Nullable CacheGuard guard, LongAdder calls) {}

  private final Database server;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final LongAdder plainCalls = new LongAdder();
  private final LongAdder loggedCalls = new LongAdder();
  private final Queue<Long> waits = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
  private volatile boolean isLoggedTurn;
  private volatile boolean done;

  GuardLoad(Database server) {
    this.server = server;
  }

  /** Measures the lookups of missing keys. Nothing that the writer costs is in the result. */
  Result lookups(int instances, int missesPerSecond, int insertsPerSecond) throws Exception {
    for (int i = 0; i < instances; i++) {
      // Ten instances must stay within the server's 100 connections.
      int connections = instances == 1 ? 10 : 4;
      DataSource pool = pool("logged", connections);
      CacheGuard guard = CacheGuard.following(JdbcKeys.of(pool, "logged", "id")).start();
      opened.push(guard);
      guard.ready().join();
      arrive(
          missesPerSecond,
          new Side("plain", pool("plain", connections), null, plainCalls),
          new Side("logged", pool, guard, loggedCalls),
          this::lookUp);
    }
    if (insertsPerSecond > 0) {
      DataSource pool = pool("writer", 2);
      arrive(
          insertsPerSecond,
          new Side("plain", pool, null, new LongAdder()),
          new Side("logged", pool, null, new LongAdder()),
          GuardLoad::insert);
    }
    return measure();
  }

  Result inserts(int perSecond) throws Exception {
    arrive(
        perSecond,
        new Side("plain", pool("plain", 2), null, plainCalls),
        new Side("logged", pool("logged", 2), null, loggedCalls),
        GuardLoad::insert);
    return measure();
  }

  private DataSource pool(String user, int connections) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(server.url().replaceFirst("user=\\w+", "user=" + user));
    pool.setMaximumPoolSize(connections);
    opened.push(pool);
    return pool;
  }

  private void lookUp(Side side) throws SQLException {
    long id = ThreadLocalRandom.current().nextLong(1L << 40, Long.MAX_VALUE);
    boolean[] ran = {false};
    CacheGuard.Lookup<Long, SQLException> lookup =
        () -> {
          ran[0] = true;
          return find(side.pool, side.table, id);
        };
    long start = System.nanoTime();
    Optional<Long> found = side.guard == null ? lookup.find() : side.guard.get(id, lookup);
    Harness.check(found.isEmpty(), "a missing key has a row");
    if (!ran[0]) {
      waits.add(System.nanoTime() - start);
    }
  }

  private static void insert(Side side) throws SQLException {
    try (Connection connection = side.pool.getConnection();
        PreparedStatement insert =
            connection.prepareStatement(
                "INSERT INTO " + side.table + " (name) VALUES ('a name')")) {
      insert.execute();
    }
  }

  static Optional<Long> find(DataSource pool, String table, long id) throws SQLException {
    try (Connection connection = pool.getConnection();
        PreparedStatement query =
            connection.prepareStatement("SELECT id, name FROM " + table + " WHERE id = ?")) {
      query.setLong(1, id);
      try (ResultSet row = query.executeQuery()) {
        return row.next() ? Optional.of(id) : Optional.empty();
      }
    }
  }

  /** Starts calls as a Poisson process, each on a thread of its own. */
  private void arrive(int perSecond, Side plain, Side logged, Call call) {
    Runnable once =
        () -> {
          Side side = isLoggedTurn ? logged : plain;
          try {
            call.run(side);
            side.calls.increment();
          } catch (SQLException | RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    threads.execute(
        () -> {
          for (long next = System.nanoTime(); !done; ) {
            threads.execute(once);
            next += (long) (ThreadLocalRandom.current().nextExponential() * 1e9 / perSecond);
            LockSupport.parkNanos(next - System.nanoTime());
          }
        });
  }

  private Result measure() throws Exception {
    long[] nanos = new long[2];
    try (Connection connection = DriverManager.getConnection(server.url())) {
      for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
        if (turn == 0) {
          waits.clear();
          plainCalls.reset();
          loggedCalls.reset();
          Arrays.fill(nanos, 0);
        }
        List<String> backends = backends(connection, isLoggedTurn ? "plain" : "logged");
        long before = cpuNanos(backends);
        isLoggedTurn = !isLoggedTurn;
        Thread.sleep(TURN_MILLIS);
        nanos[isLoggedTurn ? 1 : 0] += cpuNanos(backends) - before;
      }
    }
    done = true;
    Harness.check(failure.get() == null, "a call failed: " + failure.get());
    long[] sorted = waits.stream().mapToLong(Long::longValue).sorted().toArray();
    double wait = sorted.length == 0 ? 0 : sorted[(int) (0.99 * sorted.length)] / 1e6;
    return new Result(nanos[0] / 1e3 / plainCalls.sum(), nanos[1] / 1e3 / loggedCalls.sum(), wait);
  }

  /** Returns the processes or threads that serve a user, also those that send it the binary log. */
  private List<String> backends(Connection connection, String user) throws SQLException {
    List<String> ids = new ArrayList<>();
    try (PreparedStatement query =
        connection.prepareStatement(
            server.url().startsWith("jdbc:postgresql")
                ? "SELECT pid FROM pg_stat_activity WHERE usename = ?"
                : "SELECT tid FROM information_schema.processlist WHERE user = ?")) {
      query.setString(1, user);
      for (ResultSet rows = query.executeQuery(); rows.next(); ) {
        ids.add(rows.getString(1));
      }
    }
    return ids;
  }

  /**
   * ProcessHandle counts in steps of 10 ms, which is more than a backend may take; so this needs
   * Linux.
   */
  private static long cpuNanos(List<String> backends) throws IOException {
    long nanos = 0;
    for (String id : backends) {
      String times = Files.readString(Path.of("/proc", id, "schedstat"));
      nanos += Long.parseLong(times.substring(0, times.indexOf(' ')));
    }
    return nanos;
  }

  @Override
  public void close() throws SQLException {
    done = true;
    threads.shutdown();
    try {
      for (AutoCloseable each : opened) {
        each.close();
      }
    } catch (Exception e) {
      throw new SQLException(e);
    }
  }
}
