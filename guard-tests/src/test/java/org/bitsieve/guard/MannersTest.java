package org.bitsieve.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.bitsieve.testing.Programs;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a guard does to the others who use its pool and its database. */
class MannersTest extends PostgresFixture {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicBoolean done = new AtomicBoolean();

  @BeforeEach
  void stopThreadsLater() {
    closeLater(threads::shutdownNow);
  }

  /** A statement that waits this long for a lock fails, where it would else wait for the test. */
  private DataSource impatient() {
    return new Switch(url + "&options=-c%20lock_timeout=2s");
  }

  @Test
  void leavesNoSettingBehindAPooler() throws Exception {
    run(
        "CREATE DATABASE strict",
        "ALTER DATABASE strict SET default_transaction_isolation = serializable");
    HikariDataSource pooled =
        pool(closeLater(server.pgBouncer(1)).url().replace("/postgres?", "/strict?"), 2);
    run(pooled, "CREATE TABLE users (id bigint PRIMARY KEY)");
    String settings =
        "SELECT string_agg(name || setting, ' ' ORDER BY name) FROM pg_settings WHERE name !~ '^plpgsql'";
    String before = value(pooled, settings);

    JdbcKeys ids = JdbcKeys.of(pooled, "users", "id");
    CacheGuard guard = follow(ids);
    run(pooled, "INSERT INTO users SELECT generate_series(1, 3000)");
    List<String> during = new ArrayList<>();
    ids.forEach(
        key -> {
          if (key.equals("1")) {
            during.add(uncheckedValue(pooled, settings));
          }
        });
    assertFinds(guard, -1, 1, 3000);
    guard.close();

    assertThat(before).contains("default_transaction_isolationserializable");
    assertThat(during).containsExactly(before);
    assertThat(value(pooled, settings)).isEqualTo(before);
  }

  private static String uncheckedValue(DataSource on, String query) {
    try {
      return value(on, query);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void keepsWhatAPoolHasSetUp() throws Exception {
    as("service");
    String schema = value("SELECT current_schema");
    run("GRANT ALL ON SCHEMA " + schema + " TO service", "ALTER TABLE users OWNER TO service");
    HikariDataSource manual = pool(server.url(), 1);
    manual.setAutoCommit(false);
    manual.setSchema(schema);
    manual.setConnectionInitSql("SET ROLE service");

    assertFinds(follow(JdbcKeys.of(manual, "users", "id")), -1, 1);

    assertThat(value(manual, "SELECT current_user || ' ' || current_schema"))
        .isEqualTo("service " + schema);
    try (Connection connection = manual.getConnection()) {
      assertThat(connection.getAutoCommit()).isFalse();
    }
  }

  @Test
  void readsOneTableOnEveryConnection() throws Exception {
    HikariDataSource one = pool(url, 1);
    run(one, "CREATE TEMPORARY TABLE users (id bigint)");
    JdbcKeys ids = JdbcKeys.of(one, "users", "id");
    run(
        one,
        "CREATE SCHEMA elsewhere CREATE TABLE users (id bigint)",
        "SET search_path = elsewhere");

    CacheGuard told = start(CacheGuard.forOnlyWriter(ids));
    told.ready().join();

    assertFinds(told, -1, 1);
    assertFinds(follow(ids), -1, 1);
  }

  @Test
  void tablesOfTwoDatabasesHaveTwoFingerprints() throws Exception {
    run("CREATE DATABASE shop", "CREATE DATABASE store");
    List<String> fingerprints = new ArrayList<>();
    for (String name : List.of("shop", "store", "shop")) {
      DataSource database = new Switch(server.url().replace("/postgres?", "/" + name + "?"));
      run(database, "CREATE TABLE IF NOT EXISTS products (id int)");
      fingerprints.add(Fingerprint.of(JdbcKeys.of(database, "products", "id"), ""));
    }

    assertThat(fingerprints.get(0))
        .isNotEqualTo(fingerprints.get(1))
        .isEqualTo(fingerprints.get(2));
  }

  @Test
  void doesNotScanAgainForAChangeThatHidesNoKey() throws Exception {
    CacheGuard guard = follow(ids());

    for (String change :
        List.of(
            "ALTER TABLE users ADD age int DEFAULT random()",
            "CREATE INDEX ON users (name)",
            "ALTER TABLE users ALTER name TYPE varchar(9)",
            "CREATE TABLE orders (buyer bigint REFERENCES users (id))",
            "GRANT SELECT ON users TO PUBLIC",
            "VACUUM FULL users, pg_proc")) {
      run(change);
      assertFinds(guard, -1, 1);
    }

    assertThat(guard.status().rebuilds()).isOne();
  }

  @Test
  void aScanWithNoIndexGivesWayToAMigration() throws Exception {
    run("INSERT INTO users (name) SELECT n FROM generate_series(1, 30000) n");
    List<Future<?>> migration = new ArrayList<>();

    assertThatThrownBy(
            () ->
                JdbcKeys.of(db, "users", "name")
                    .forEach(
                        key -> {
                          if (migration.isEmpty()) {
                            migration.add(runAside("ALTER TABLE users ADD age int"));
                          }
                        }))
        .hasMessageContaining("gave way");

    migration.get(0).get();
  }

  /** Starts a statement, and returns once it waits for a lock. */
  private Future<?> runAside(String sql) {
    Future<?> running =
        threads.submit(
            () -> {
              run(new Switch(url), sql);
              return null;
            });
    assertThatCode(
            () ->
                Programs.await(
                    "a wait for a lock",
                    () -> !value("SELECT count(*) FROM pg_locks WHERE NOT granted").equals("0")))
        .doesNotThrowAnyException();
    return running;
  }

  @Test
  void installsBesideAnOpenReaderAndHoldsUpNoWriterForLong() throws Exception {
    open("TABLE users");
    Connection writer = open("INSERT INTO users VALUES (2)");
    JdbcKeys ids = ids();

    Future<?> install = runAside(ids.changeLogSql());
    run(impatient(), "TABLE users", "INSERT INTO users VALUES (3)");
    writer.commit();
    install.get();

    assertFinds(follow(ids), -1, 2, 3);
  }

  @Test
  void aWriterDoesNotWaitForTheLogAndItsRowIsFound() throws Exception {
    CacheGuard guard = follow(ids());
    Connection locker = open("LOCK " + log());
    Connection writer = open("SET lock_timeout = '2s'; INSERT INTO users VALUES (2)");
    locker.rollback();

    run("INSERT INTO users VALUES (3)");
    Programs.await(
        "the gap", () -> passes(guard, -1) && guard.status().state() == GuardStatus.State.LOADING);
    writer.commit();

    assertFinds(guard, -1, 2, 3);
  }

  @Test
  void writersOutliveForcedRowSecurityOnEveryTable() throws Exception {
    DataSource owner = as("landlord");
    run(
        "GRANT CREATE ON SCHEMA " + value("SELECT current_schema") + " TO landlord",
        "ALTER TABLE users OWNER TO landlord");
    CacheGuard guard = follow(JdbcKeys.of(owner, "users", "id"));
    String force = " ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;";

    run(
        owner,
        "ALTER TABLE users"
            + force
            + "ALTER TABLE "
            + log()
            + force
            + "CREATE POLICY everyone ON users USING (true); INSERT INTO users VALUES (2)");

    assertThat(passes(guard, 2)).isTrue();
    awaitReason(guard, "row-level");
  }

  @Test
  void flywayChangesTheKeyUnderTraffic(@TempDir Path scripts) throws Exception {
    run("ALTER TABLE users ALTER id TYPE int");
    JdbcKeys ids = ids();
    Files.writeString(scripts.resolve("V2__log.sql"), ids.changeLogSql());
    Flyway flyway =
        Flyway.configure()
            .dataSource(new Switch(url))
            .locations("filesystem:" + scripts)
            .baselineOnMigrate(true)
            .load();
    flyway.migrate();
    CacheGuard guard = start(CacheGuard.following(ids));
    guard.ready().join();
    AtomicLong last = new AtomicLong(1);
    DataSource oneSession = pool(url, 1);
    Future<?> traffic =
        threads.submit(
            () -> {
              while (!done.get()) {
                run(oneSession, "INSERT INTO users VALUES (" + (last.get() + 1) + ")");
                assertThat(passes(guard, last.incrementAndGet())).isTrue();
              }
              return null;
            });

    List<String> changes =
        List.of(
            "ALTER TABLE users ALTER id TYPE bigint;",
            "ALTER TABLE users RENAME id TO number;",
            "ALTER TABLE users RENAME number TO id;");
    for (int i = 0; i < changes.size(); i++) {
      Files.writeString(scripts.resolve("V" + (3 + i) + "__change.sql"), changes.get(i));
      assertThat(flyway.migrate().migrationsExecuted).isOne();
      long seen = last.get();
      Programs.await("more rows", () -> last.get() > seen + 5 || traffic.isDone());
      if (i != 1) {
        Programs.await("a denial", () -> !passes(guard, -1));
      }
    }
    done.set(true);
    traffic.get();
    assertFinds(guard, -1, LongStream.rangeClosed(1, last.get()).boxed().toArray());

    Files.writeString(
        scripts.resolve("V9__drop.sql"),
        "ALTER TABLE users DROP id; INSERT INTO users VALUES ('ann'); DROP TABLE users;");
    assertThat(flyway.migrate().migrationsExecuted).isOne();
    awaitReason(guard, "does not exist");
  }

  @Test
  void guardsOfOnePoolShareAConnection() throws Exception {
    HikariDataSource small = pool(url, 3);
    List<CacheGuard> guards = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      guards.add(follow(JdbcKeys.of(small, "users", "id")));
    }
    for (CacheGuard guard : guards) {
      threads.execute(
          () -> {
            while (!done.get()) {
              passes(guard, -1);
            }
          });
    }

    List<Integer> borrowed = new ArrayList<>();
    Programs.await(
        "denials by all",
        () ->
            borrowed.add(small.getHikariPoolMXBean().getActiveConnections())
                && guards.stream().allMatch(guard -> guard.status().queriesSaved() > 100));
    done.set(true);

    assertThat(borrowed).contains(1).allMatch(count -> count <= 1);
  }

  @Test
  void aLookupThatHoldsTheLastConnectionPassesAndTheGuardStaysUp() throws Exception {
    HikariDataSource one = pool(url, 1);
    CacheGuard guard = follow(JdbcKeys.of(one, "users", "id"));

    try (Connection unused = one.getConnection()) {
      assertThat(passes(guard, -1)).isTrue();
      assertThat(guard.status().state()).isEqualTo(GuardStatus.State.GUARDING);
    }

    assertFinds(guard, -1, 1);
  }

  @Test
  void aLoneLookupCostsNoQueryAndALargeBatchIsDenied() throws Exception {
    ids().installChangeLog();
    CacheGuard guard = closeLater(CacheGuard.following(ids()).fpp(1e-9).audit(1).start());
    guard.ready().join();
    Programs.await("a denial", () -> countRun(guard, 1000) < 10);

    GuardStatus before = guard.status();
    for (long id = -1; id > -500; id--) {
      guard.get(id, Optional::empty);
    }

    // A caller that waits for each answer never shares a read.
    assertThat(guard.status().queriesSpent() - before.queriesSpent()).isLessThan(100);
    assertThat(guard.status().turnedAway() - before.turnedAway()).isEqualTo(499);
  }

  private static int countRun(CacheGuard guard, int keys) {
    List<Long> asked = new ArrayList<>();
    guard.getAll(
        LongStream.range(-keys, 0).boxed().toList(),
        passed -> {
          asked.addAll(passed);
          return Map.of();
        });
    return asked.size();
  }
}
