package org.bitsieve.guard;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.redis.RedisFilters;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisDeployment;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/**
 * Two instances write and look up while servers fail. A guard that follows a log also sees
 * migrations, and must fail or hold up no write. The properties {@code bitsieve.faults} and {@code
 * bitsieve.seed} set the number of faults for each deployment, and their order.
 */
class FaultTest {
  private static final int FAULTS = Integer.getInteger("bitsieve.faults", 3);
  private static final long SEED = Long.getLong("bitsieve.seed", 1);

  private enum Fault {
    RESTART_FROM_SNAPSHOT,
    RESTART_ALL_FROM_SNAPSHOTS,
    KILL,
    FREEZE,
    FAIL_OVER,
    FLUSH,
    CRASH_DATABASE
  }

  private enum LogFault {
    RESTART,
    COPY,
    MIGRATE,
    CHANGE_OWNER,
    KILL_WORKERS,
    FREEZE,
    DISABLE_TRIGGERS,
    UNINSTALL,
    EMPTY_THE_LOG
  }

  private enum BinaryLogFault {
    RESTART,
    PURGE,
    MIGRATE,
    FREEZE,
    KILL_STREAMS,
    STATEMENT,
    XA
  }

  private static final Set<LogFault> OUTAGES =
      Set.of(LogFault.RESTART, LogFault.KILL_WORKERS, LogFault.FREEZE);

  @TempDir Path dir;
  private final Random random = new Random(SEED);
  private final List<Long> committed = Collections.synchronizedList(new ArrayList<>());
  private final Queue<Long> denied = new ConcurrentLinkedQueue<>();
  private final List<String> history = new ArrayList<>();
  private final Queue<String> harmed = new ConcurrentLinkedQueue<>();
  private volatile boolean done;

  /** Odd while the database itself is made to fail or stall, and counted up at each change. */
  private final AtomicLong outages = new AtomicLong();

  private interface Disturbance {
    void disturb(int number) throws Exception;
  }

  /** How instances get their guard and write their rows, and what goes wrong. */
  private interface Scenario extends Disturbance {
    Instance newInstance() throws SQLException;

    default void recovered() throws Exception {}

    /** How long the slower writers keep a transaction open, at most. */
    default int openMillis() {
      return 3000;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"single", "sentinel", "cluster"})
  void aSharedGuardDeniesNoStoredRowAndReturns(String kind) throws Exception {
    try (Database postgres = Database.postgres();
        RedisDeployment redis = deploy(kind);
        HikariDataSource database = usersTable(postgres)) {
      run(
          kind,
          FAULTS,
          new Scenario() {
            @Override
            public Instance newInstance() throws SQLException {
              RedisFilters filters = RedisFilters.connect(redis.url(""));
              JdbcKeys ids = JdbcKeys.of(database, "users", "id");
              return new Instance(
                  database, CacheGuard.shared(ids, filters.guardStore("users")), filters);
            }

            @Override
            public void disturb(int number) throws Exception {
              disturbRedis(number, redis, postgres);
            }
          });
    }
  }

  @Test
  void aFollowingGuardDeniesNoStoredRowAndReturns() throws Exception {
    try (Database postgres = Database.postgres();
        HikariDataSource database = usersTable(postgres)) {
      JdbcKeys ids = JdbcKeys.of(database, "users", "id");
      ids.installChangeLog();
      follow(
          "following",
          database,
          ids,
          number -> {
            LogFault fault = choose(number, LogFault.values(), OUTAGES);
            inflict(fault, postgres, ids);
          });
    }
  }

  @Test
  void aGuardOfTheBinaryLogDeniesNoStoredRowAndReturns() throws Exception {
    try (Database maria = Database.mariaDb();
        HikariDataSource database = pool(maria)) {
      GuardFixture.run(database, "CREATE TABLE users (id bigint AUTO_INCREMENT PRIMARY KEY)");
      follow(
          "binary log",
          database,
          JdbcKeys.of(database, "users", "id"),
          number ->
              inflict(
                  choose(
                      number,
                      BinaryLogFault.values(),
                      Set.of(BinaryLogFault.RESTART, BinaryLogFault.FREEZE)),
                  maria));
    }
  }

  /** The first four are fixed, so that even a short run has them. */
  private <F> F choose(int number, F[] all, Set<F> thoseThatStall) {
    F fault = all[number <= 4 ? number - 1 : random.nextInt(all.length)];
    history.add(number + " " + fault);
    if (thoseThatStall.contains(fault)) {
      outages.incrementAndGet();
    }
    return fault;
  }

  private void follow(String kind, HikariDataSource database, JdbcKeys ids, Disturbance disturbance)
      throws Exception {
    run(
        kind,
        FAULTS + 1,
        new Scenario() {
          @Override
          public Instance newInstance() {
            return new Instance(database, CacheGuard.following(ids), null);
          }

          @Override
          public void disturb(int number) throws Exception {
            disturbance.disturb(number);
            Thread.sleep(random.nextInt(1000));
          }

          @Override
          public void recovered() {
            assertThat(harmed).as("seed %d, %s", SEED, history).isEmpty();
            if (outages.get() % 2 == 1) {
              // The pool would otherwise still hand out connections that have died.
              database.getHikariPoolMXBean().softEvictConnections();
              outages.incrementAndGet();
            }
          }

          /** A migration waits for open writes, and new ones wait for it. */
          @Override
          public int openMillis() {
            return 300;
          }
        });
  }

  private void run(String kind, int faults, Scenario scenario) throws Exception {
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Instance one = scenario.newInstance();
        Instance other = scenario.newInstance()) {
      List<Future<?>> load = new ArrayList<>();
      for (Instance instance : List.of(one, other)) {
        load.add(threads.submit(() -> instance.keepWriting(0)));
        load.add(threads.submit(() -> instance.keepWriting(scenario.openMillis())));
        load.add(threads.submit(instance::keepReading));
      }
      for (int fault = 0, checked = 0; fault <= faults; fault++) {
        if (fault > 0) {
          scenario.disturb(fault);
        }
        one.awaitRecovery();
        other.awaitRecovery();
        int rows = committed.size();
        for (Instance instance : List.of(one, other)) {
          IntStream.range(fault == faults ? 0 : checked, rows).forEach(instance::lookUp);
        }
        scenario.recovered();
        checked = rows;
        assertThat(denied.size()).as("rows denied; seed %d, %s", SEED, history).isZero();
      }
      done = true;
      for (Future<?> task : load) {
        task.get();
      }
      assertThat(denied).isEmpty();
      System.out.printf("%s: %d faults, %,d rows, none denied%n", kind, faults, committed.size());
    } finally {
      done = true;
      threads.shutdownNow();
    }
  }

  private RedisDeployment deploy(String kind) throws IOException {
    return switch (kind) {
      case "single" -> RedisDeployment.single(dir);
      case "sentinel" -> RedisDeployment.sentinel(dir);
      default -> RedisDeployment.cluster(dir);
    };
  }

  private static HikariDataSource pool(Database server) {
    HikariDataSource database = new HikariDataSource();
    database.setJdbcUrl(server.url());
    database.setMaximumPoolSize(16);
    return database;
  }

  private static HikariDataSource usersTable(Database postgres) throws SQLException {
    HikariDataSource database = pool(postgres);
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE users (id bigserial PRIMARY KEY)");
      // Enough for a filter of many pieces, which a cluster spreads out.
      statement.execute("INSERT INTO users SELECT -n FROM generate_series(1, 30000) n");
    }
    return database;
  }

  /** The first is always a return to old data, so that even a short run has one. */
  private void disturbRedis(int number, RedisDeployment redis, Database postgres) throws Exception {
    boolean overlap = random.nextInt(4) == 0;
    for (int i = 0; i < (overlap ? 2 : 1); i++) {
      Fault fault =
          number == 1
              ? Fault.RESTART_ALL_FROM_SNAPSHOTS
              : Fault.values()[random.nextInt(Fault.values().length)];
      List<RedisServer> primaries = redis.primaries();
      List<RedisServer> among =
          random.nextInt(3) == 0 || primaries.isEmpty() ? redis.nodes() : primaries;
      RedisServer victim = among.get(random.nextInt(among.size()));
      history.add(number + " " + fault + " of node " + redis.nodes().indexOf(victim));
      inflict(fault, victim, redis, postgres);
      Thread.sleep(random.nextInt(3500));
    }
    for (RedisServer node : redis.nodes()) {
      node.resume();
    }
    redis.awaitHealthy();
  }

  private void inflict(Fault fault, RedisServer victim, RedisDeployment redis, Database postgres)
      throws Exception {
    switch (fault) {
      case RESTART_FROM_SNAPSHOT -> restartFromSnapshots(List.of(victim));
      case RESTART_ALL_FROM_SNAPSHOTS -> restartFromSnapshots(redis.nodes());
      case KILL -> victim.close();
      case FREEZE -> victim.freeze();
      case FAIL_OVER -> {
        List<RedisServer> replicas = new ArrayList<>(redis.nodes());
        replicas.removeAll(redis.primaries());
        redis.failOver(replicas.isEmpty() ? victim : replicas.get(random.nextInt(replicas.size())));
      }
      case FLUSH -> {
        if (victim.isRunning()) {
          victim.call("FLUSHALL");
        }
      }
      case CRASH_DATABASE -> postgres.crash();
    }
  }

  private void inflict(LogFault fault, Database postgres, JdbcKeys ids) throws Exception {
    try (Connection connection = DriverManager.getConnection(postgres.url());
        Statement statement = connection.createStatement()) {
      switch (fault) {
        case RESTART -> postgres.crash();
        case COPY -> {
          long first = (long) history.size() << 32;
          List<Long> rows = LongStream.range(first, first + 20_000).boxed().toList();
          String lines = rows.stream().map(id -> id + "\n").collect(Collectors.joining());
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY users FROM STDIN", new StringReader(lines));
          committed.addAll(rows);
        }
        case MIGRATE -> {
          statement.execute("ALTER TABLE users ADD added int");
          statement.execute("ALTER TABLE users DROP added, ALTER id SET NOT NULL");
          statement.execute("ALTER TABLE users ALTER id TYPE bigint USING id + 0");
          statement.execute("ALTER TABLE users RENAME id TO renamed");
          Thread.sleep(random.nextInt(300));
          statement.execute("ALTER TABLE users RENAME renamed TO id");
        }
        case CHANGE_OWNER ->
            // By their names, the log comes before its table.
            statement.execute(
                """
                DO $$ DECLARE t text; BEGIN
                  CREATE ROLE %1$s;
                  FOR t IN SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1 LOOP
                    EXECUTE format('ALTER TABLE %%I OWNER TO %1$s', t);
                  END LOOP;
                END $$"""
                    .formatted("owner" + history.size()));
        case KILL_WORKERS -> postgres.signalWorkers("KILL");
        case FREEZE -> {
          postgres.signalWorkers("STOP");
          Thread.sleep(random.nextInt(3000));
          postgres.signalWorkers("CONT");
        }
        case DISABLE_TRIGGERS -> {
          statement.execute("ALTER TABLE users DISABLE TRIGGER ALL");
          Thread.sleep(random.nextInt(300));
          statement.execute("ALTER TABLE users ENABLE TRIGGER ALL");
        }
        case UNINSTALL -> {
          statement.execute(ids.dropChangeLogSql());
          Thread.sleep(random.nextInt(300));
          statement.execute(ids.changeLogSql());
        }
        case EMPTY_THE_LOG -> {
          ResultSet log =
              statement.executeQuery(
                  "SELECT tablename FROM pg_tables WHERE tablename ~ 'bitsieve'");
          log.next();
          statement.execute("DELETE FROM " + log.getString(1));
        }
      }
    }
  }

  private void inflict(BinaryLogFault fault, Database maria) throws Exception {
    try (Connection connection = DriverManager.getConnection(maria.url());
        Statement statement = connection.createStatement()) {
      long id = -history.size();
      String insert = "INSERT INTO users (id) VALUES (" + id + ")";
      List<String> statements = new ArrayList<>();
      switch (fault) {
        case RESTART -> maria.crash();
        case FREEZE -> {
          maria.signal("STOP");
          Thread.sleep(random.nextInt(3000));
          maria.signal("CONT");
        }
        case KILL_STREAMS -> {
          for (ResultSet streams =
                  statement.executeQuery(
                      "SELECT id FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'");
              streams.next(); ) {
            statements.add("KILL " + streams.getLong(1));
          }
          statements.add(insert);
        }
        case PURGE ->
            statements.addAll(
                List.of(insert, "FLUSH BINARY LOGS", "PURGE BINARY LOGS BEFORE '2037-01-01'"));
        case MIGRATE ->
            statements.addAll(
                List.of(
                    "ALTER TABLE users ADD added int FIRST",
                    insert,
                    "ALTER TABLE users DROP added"));
        case STATEMENT -> statements.addAll(List.of("SET binlog_format = STATEMENT", insert));
        case XA ->
            statements.addAll(
                List.of(
                    "XA START 'x'",
                    insert,
                    "XA END 'x'",
                    "XA PREPARE 'x'",
                    "DO sleep(0.3)",
                    "XA COMMIT 'x'"));
      }
      for (String sql : statements) {
        statement.execute(sql);
      }
      if (statements.contains(insert)) {
        committed.add(id);
      }
    }
  }

  private void restartFromSnapshots(List<RedisServer> nodes) throws Exception {
    for (RedisServer node : nodes) {
      if (node.isRunning()) {
        node.call("SAVE");
      }
    }
    Thread.sleep(500);
    nodes.forEach(RedisServer::close);
    for (RedisServer node : nodes) {
      node.resume();
    }
  }

  private final class Instance implements AutoCloseable {
    private final HikariDataSource database;

    /** Null for a guard that follows the log, which is told of no write. */
    private final RedisFilters filters;

    private final CacheGuard guard;
    private final AtomicLong writes = new AtomicLong();

    Instance(HikariDataSource database, CacheGuard.Builder builder, RedisFilters filters) {
      this.database = database;
      this.filters = filters;
      guard = builder.audit(0).start();
    }

    /** Keeps each transaction open for a random time below this. */
    Void keepWriting(int openMillis) throws InterruptedException {
      for (Random pauses = new Random(SEED); !done; Thread.sleep(10)) {
        long outagesBefore = outages.get();
        String harm = null;
        try (Write write = guard.beginWrite();
            Connection connection = database.getConnection();
            Statement statement = connection.createStatement()) {
          connection.setAutoCommit(false);
          long start = System.nanoTime();
          statement.executeUpdate(
              database.getJdbcUrl().startsWith("jdbc:postgresql")
                  ? "INSERT INTO users DEFAULT VALUES"
                  : "INSERT INTO users () VALUES ()",
              Statement.RETURN_GENERATED_KEYS);
          ResultSet row = statement.getGeneratedKeys();
          Duration took = Duration.ofNanos(System.nanoTime() - start);
          harm = took.toMillis() > 1000 ? "an insert took " + took : null;
          row.next();
          long id = row.getLong(1);
          if (filters != null) {
            write.record(id);
          }
          Thread.sleep(pauses.nextInt(openMillis + 1));
          connection.commit();
          committed.add(id);
          writes.incrementAndGet();
        } catch (SQLException | FilterUnavailableException failed) {
          // The row was not stored, or nobody was told that it was.
          harm = failed.toString();
        }
        if (harm != null && outagesBefore % 2 == 0 && outagesBefore == outages.get()) {
          harmed.add(harm);
        }
      }
      return null;
    }

    Void keepReading() throws InterruptedException {
      for (Random picks = new Random(SEED); !done; Thread.sleep(2)) {
        int rows = committed.size();
        if (rows > 0) {
          lookUp(rows - 1);
          lookUp(rows - 1 - picks.nextInt(Math.min(rows, 300)));
        }
      }
      return null;
    }

    void lookUp(int row) {
      long id = committed.get(row);
      if (!passes(id)) {
        denied.add(id);
      }
    }

    private boolean passes(long id) {
      return guard.get(id, () -> Optional.of(id)).isPresent();
    }

    void awaitGuarding() {
      try {
        Programs.await(
            "the guard",
            () ->
                guard.status().state() == State.GUARDING
                    && !passes(Long.MAX_VALUE - System.nanoTime()));
      } catch (IOException e) {
        throw new AssertionError(guard.status() + "; seed " + SEED + ", " + history, e);
      }
    }

    void awaitRecovery() throws IOException {
      long before = writes.get();
      Programs.await("writes after " + history, () -> writes.get() > before + 5);
      awaitGuarding();
    }

    @Override
    public void close() {
      guard.close();
      if (filters != null) {
        filters.close();
      }
    }
  }
}
