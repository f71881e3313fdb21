package org.bitsieve.example;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import javax.sql.DataSource;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** A guard that follows a change log, with the audit off. Each test has a schema of its own. */
@Timeout(120)
class ChangeLogTest {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();
  private static Database server;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private String url;
  private HikariDataSource db;

  @BeforeAll
  static void startServer() throws IOException {
    server = Database.postgres();
  }

  @AfterAll
  static void stopServer() {
    if (server != null) {
      server.close();
    }
  }

  @BeforeEach
  void createTable() throws SQLException {
    String schema = "s" + SCHEMAS.incrementAndGet();
    url = server.url() + "&currentSchema=" + schema + ",public";
    db = pool(url, 4);
    run(
        "CREATE SCHEMA " + schema,
        "GRANT USAGE ON SCHEMA " + schema + " TO PUBLIC",
        "CREATE TABLE users (id bigint, name text)",
        "INSERT INTO users VALUES (1)");
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  private <T extends AutoCloseable> T closeLater(T resource) {
    opened.push(resource);
    return resource;
  }

  private HikariDataSource pool(String address, int size) {
    HikariDataSource pool = closeLater(new HikariDataSource());
    pool.setJdbcUrl(address);
    pool.setMaximumPoolSize(size);
    pool.setMinimumIdle(0);
    return pool;
  }

  private void run(String... statements) throws SQLException {
    run(db, statements);
  }

  private static void run(DataSource on, String... statements) throws SQLException {
    try (Connection connection = on.getConnection();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  private String value(String query) throws IOException {
    try (Connection connection = db.getConnection();
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      row.next();
      return row.getString(1);
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }

  private String log() throws IOException {
    return value(
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema AND tablename LIKE 'bitsieve%'");
  }

  private JdbcKeys ids() throws SQLException {
    return JdbcKeys.of(db, "users", "id");
  }

  private CacheGuard start(CacheGuard.Builder builder) {
    return closeLater(builder.fpp(1e-9).audit(0).start());
  }

  private CacheGuard follow(JdbcKeys keys) throws Exception {
    keys.installChangeLog();
    CacheGuard guard = start(CacheGuard.following(keys));
    guard.ready().join();
    return guard;
  }

  private static boolean passes(CacheGuard guard, Object key) {
    return guard.get(key, () -> Optional.of("row")).isPresent();
  }

  /** The keys pass now, and still do once the guard turns others away. */
  private static void assertFinds(CacheGuard guard, Object absent, Object... keys)
      throws IOException {
    assertThat(keys).allMatch(key -> passes(guard, key));
    Programs.await("the guard to deny", () -> !passes(guard, absent));
    assertThat(keys).allMatch(key -> passes(guard, key));
  }

  private static void awaitReason(CacheGuard guard, String words) throws IOException {
    Programs.await(words, () -> guard.status().reason().contains(words));
    assertThat(passes(guard, -1)).isTrue();
  }

  @Test
  void findsEveryKindOfWriteWithNoRebuild() throws Exception {
    run(
        "CREATE FUNCTION renumber() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.id := 7; RETURN NEW; END'",
        "CREATE TRIGGER renumber BEFORE UPDATE ON users FOR EACH ROW WHEN (NEW.name = 'renumber') EXECUTE FUNCTION renumber()");
    CacheGuard guard = follow(ids());
    List<String> writes =
        List.of(
            "INSERT INTO users VALUES (2), (NULL)",
            "UPDATE users SET id = 3 WHERE id = 2",
            "UPDATE users SET id = 4 WHERE id IS NULL",
            "BEGIN; SET LOCAL session_replication_role = replica; INSERT INTO users VALUES (5); COMMIT",
            "BEGIN; SAVEPOINT s; INSERT INTO users VALUES (6); RELEASE s; COMMIT",
            "UPDATE users SET name = 'renumber' WHERE id = 6");
    for (int i = 0; i < writes.size(); i++) {
      assertThat(passes(guard, i + 2)).isFalse();
      run(writes.get(i));
      assertThat(passes(guard, i + 2)).as(writes.get(i)).isTrue();
    }
    try (Connection connection = db.getConnection()) {
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY users (id) FROM STDIN", new StringReader("8\n9\n"));
    }
    assertFinds(guard, -1, 1, 8, 9);

    String logged = value("SELECT count(*) FROM " + log());
    run("UPDATE users SET name = 'the key stays'", "VACUUM ANALYZE users");
    ids().installChangeLog();
    assertThat(value("SELECT count(*) FROM " + log())).isEqualTo(logged);
    assertThat(passes(guard, -1)).isFalse();
    assertThat(guard.status().rebuilds()).isOne();
  }

  @Test
  void findsACommitThatComesAfterLaterOnesAndARebuild() throws Exception {
    CacheGuard guard = follow(ids());
    try (Connection slow = db.getConnection();
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      statement.execute("INSERT INTO users VALUES (2)");
      run("INSERT INTO users VALUES (3)");
      assertFinds(guard, 2, 3);
      guard.rebuild().join();
      assertThat(passes(guard, 2)).isFalse();
      slow.commit();
    }
    assertFinds(guard, -1, 2, 3);
  }

  @Test
  void outgrowsItsFilter() throws Exception {
    CacheGuard guard = follow(ids());
    run("INSERT INTO users SELECT generate_series(2, 30000)");
    assertFinds(guard, -1, 30_000);
    List<Long> all = LongStream.rangeClosed(1, 30_000).boxed().toList();
    assertThat(guard.getAll(all, passed -> Map.of(0L, passed.size()))).containsEntry(0L, 30_000);
  }

  /** Each is one transaction, which hides key 2 from the log and leaves all in order. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE users DISABLE TRIGGER LOG_insert; INSERT INTO users VALUES (2); ALTER TABLE users ENABLE ALWAYS TRIGGER LOG_insert",
        "ALTER TABLE users DISABLE TRIGGER ALL; INSERT INTO users VALUES (2); ALTER TABLE users ENABLE TRIGGER ALL",
        "INSERT INTO users VALUES (2); DELETE FROM LOG",
        "INSERT INTO users VALUES (2); TRUNCATE LOG",
        "ALTER TABLE LOG RENAME TO away; INSERT INTO users VALUES (2); ALTER TABLE away RENAME TO LOG",
        "ALTER TABLE users RENAME id TO n; INSERT INTO users VALUES (2); ALTER TABLE users RENAME n TO id",
      })
  void rebuildsAfterAWriteThatTheLogMissed(String script) throws Exception {
    CacheGuard guard = follow(ids());
    run("BEGIN; " + script.replace("LOG", log()) + "; COMMIT");
    assertFinds(guard, -1, 1, 2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TRIGGER LOG_insert ON users",
        "ALTER TABLE users DISABLE TRIGGER LOG_update",
        "DROP TABLE LOG",
        "CREATE OR REPLACE FUNCTION LOG_write() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
        "ALTER TABLE users RENAME TO former; CREATE TABLE users AS TABLE former",
        "ALTER TABLE users RENAME id TO former; ALTER TABLE users ADD id int DEFAULT 1",
      })
  void passesUntilABrokenLogIsInstalledAgain(String script) throws Exception {
    CacheGuard guard = follow(ids());
    run(script.replace("LOG", log()), "INSERT INTO users (id) VALUES (2)");
    assertThat(passes(guard, 2)).isTrue();
    awaitReason(guard, "installChangeLog");

    ids().installChangeLog();
    assertFinds(guard, -1, 1, 2);
    run("INSERT INTO users (id) VALUES (3)");
    assertFinds(guard, -1, 3);
  }

  @Test
  void followsPartitionsAndRebuildsForAnAttachedOne() throws Exception {
    run(
        "CREATE TABLE parts (id int, year int) PARTITION BY LIST (year)",
        "CREATE TABLE first PARTITION OF parts FOR VALUES IN (1)",
        "CREATE TABLE second (year int, id int)",
        "INSERT INTO second VALUES (2, 20)");
    CacheGuard guard = follow(JdbcKeys.of(db, "parts", "id"));
    run("INSERT INTO first VALUES (10, 1)");
    assertFinds(guard, 20, 10);

    run("ALTER TABLE parts ATTACH PARTITION second FOR VALUES IN (2)");
    assertFinds(guard, -1, 10, 20);
    run("INSERT INTO second VALUES (2, 21)", "UPDATE parts SET id = 22, year = 2 WHERE id = 10");
    assertFinds(guard, -1, 21, 22);

    run(
        "BEGIN; ALTER TABLE first DISABLE TRIGGER ALL; INSERT INTO first VALUES (11, 1); ALTER TABLE first ENABLE TRIGGER ALL; COMMIT");
    assertFinds(guard, -1, 11);
  }

  @Test
  void refusesWhatATriggerCannotSee() throws Exception {
    run(
        "CREATE VIEW everyone AS TABLE users",
        "CREATE TYPE mood AS ENUM ('sad')",
        "CREATE TABLE moods (id mood)");
    assertThatThrownBy(JdbcKeys.of(db, "everyone", "id")::installChangeLog)
        .hasMessageContaining("view");
    assertThatThrownBy(JdbcKeys.of(db, "moods", "id")::installChangeLog)
        .hasMessageContaining("enum");

    CacheGuard guard = follow(ids());
    run("CREATE TABLE admins () INHERITS (users)", "INSERT INTO admins VALUES (2)");
    assertThat(passes(guard, 2)).isTrue();
    awaitReason(guard, "admins inherits");
  }

  @Test
  void prunesItselfWithOrWithoutAGuard() throws Exception {
    JdbcKeys ids = ids();
    ids.installChangeLog();
    String age = "UPDATE " + log() + " SET at = at - interval '11 minutes'";
    String rows = "SELECT count(*) FROM " + log() + " WHERE xid > '0'";
    run("INSERT INTO users SELECT generate_series(2, 9001)", age);
    run("INSERT INTO users SELECT generate_series(10001, 22000)");
    assertThat(value(rows)).isEqualTo("12000");

    CacheGuard guard = follow(ids);
    run(age);
    Programs.await("the guard to prune", () -> value(rows).equals("0"));
    assertThat(value("SELECT count(*) FROM " + log())).isEqualTo("1");
    assertFinds(guard, -1, 2, 22_000);
    assertThat(guard.status().rebuilds()).isOne();
  }

  @Test
  void rebuildsWhenTheLogWasPrunedWhileItWasAway() throws Exception {
    Switch route = new Switch(url);
    CacheGuard guard = follow(JdbcKeys.of(route, "users", "id"));
    route.setUrl(url.replace("user=test", "user=nobody"));
    awaitReason(guard, "nobody");
    run("INSERT INTO users VALUES (2)", "UPDATE " + log() + " SET at = at - interval '11 minutes'");
    assertThat(value("SELECT " + log() + "_prune()")).isEqualTo("1");
    route.setUrl(url);
    assertFinds(guard, -1, 2);
  }

  /** An unpooled source, whose server can change between any two calls. */
  private static final class Switch extends PGSimpleDataSource {
    private volatile String address;

    Switch(String address) {
      this.address = address;
    }

    @Override
    public void setUrl(String address) {
      this.address = address;
    }

    @Override
    public Connection getConnection() throws SQLException {
      return DriverManager.getConnection(address);
    }
  }

  @Test
  void rebuildsAfterAFailoverThatGivesOutTransactionIdsAgain() throws Exception {
    Switch route = new Switch(url);
    CacheGuard guard = follow(JdbcKeys.of(route, "users", "id"));
    String standby = url.replace(server.url(), closeLater(server.standby()).url());
    route.setUrl(standby);
    awaitReason(guard, "replica");
    route.setUrl(url);

    run(new Switch(standby), "SELECT pg_promote()", "INSERT INTO users VALUES (2)");
    run("INSERT INTO users VALUES (3)");
    assertFinds(guard, 2, 3);
    run(new Switch(standby), nCopies(20, "SELECT pg_current_xact_id()").toArray(String[]::new));
    route.setUrl(standby);
    Programs.await("the switch", () -> guard.status().rebuilds() > 1);
    assertFinds(guard, 3, 1, 2);
  }

  /** The server keeps its start time here, and may forget the ids that it never wrote down. */
  @Test
  void rebuildsAfterItsWorkersCrash() throws Exception {
    CacheGuard guard = follow(JdbcKeys.of(new Switch(url), "users", "id"));
    server.signalWorkers("KILL");
    Programs.await("a rebuild", () -> guard.status().rebuilds() > 1);
    assertFinds(guard, -1, 1);
  }

  @Test
  void passesWhileTheLogIsSlowAndThenNeedsNoRebuild() throws Exception {
    CacheGuard guard = follow(ids());
    try (Connection locker = db.getConnection();
        Statement statement = locker.createStatement()) {
      locker.setAutoCommit(false);
      statement.execute("LOCK " + log() + "; INSERT INTO users VALUES (2)");
      assertThat(passes(guard, -1)).isTrue();
      awaitReason(guard, "not read in time");
      locker.commit();
    }
    assertFinds(guard, -1, 2);
    assertThat(guard.status().rebuilds()).isOne();
  }

  @Test
  void aStaleGuardDeniesWithoutTheLogAndNotPastItsLimit() throws Exception {
    JdbcKeys ids = ids();
    ids.installChangeLog();
    CacheGuard guard = start(CacheGuard.following(ids).maxStaleness(Duration.ofSeconds(2)));
    guard.ready().join();
    try (Connection locker = db.getConnection();
        Statement statement = locker.createStatement()) {
      locker.setAutoCommit(false);
      statement.execute("LOCK " + log());
      assertThat(passes(guard, -1)).isFalse();
      Thread.sleep(2001);
      assertThat(passes(guard, -1)).isTrue();
    }
    assertFinds(guard, -1, 1);
    assertThatIllegalStateException()
        .isThrownBy(() -> CacheGuard.forOnlyWriter(ids).maxStaleness(Duration.ofSeconds(1)));
  }

  @Test
  void theAuditTakesAllowedLagForNoMistake() throws Exception {
    ids().installChangeLog();
    CacheGuard guard =
        closeLater(CacheGuard.following(ids()).maxStaleness(Duration.ofMinutes(1)).start());
    guard.ready().join();
    for (int id = 2; id < 10; id++) {
      run("INSERT INTO users VALUES (" + id + ")");
      assertThat(passes(guard, id)).isTrue();
    }
    assertThat(guard.status().mistakes()).isZero();
  }

  @Test
  void writersNeedNoGrantAndCannotReadTheLog() throws Exception {
    run("CREATE ROLE clerk LOGIN", "GRANT INSERT, SELECT ON users TO clerk");
    HikariDataSource clerk = pool(url.replace("user=test", "user=clerk"), 1);
    run(ids().changeLogSql(), ids().changeLogSql());
    CacheGuard guard = start(CacheGuard.following(JdbcKeys.of(clerk, "users", "id")));
    run(clerk, "INSERT INTO users VALUES (2)");
    awaitReason(guard, "GRANT SELECT ON");

    run("GRANT SELECT ON " + log() + " TO clerk");
    assertFinds(guard, -1, 2);
    // The trigger has the owner's rights, so it must not pick up the writer's names.
    run(
        new Switch(clerk.getJdbcUrl()),
        "CREATE TYPE pg_temp.text AS ENUM ()",
        "SET search_path = pg_temp, " + value("SELECT current_schema") + ", pg_catalog",
        "INSERT INTO users VALUES (3)");
    assertThat(value("SELECT string_agg(key, ' ' ORDER BY key) FROM " + log())).isEqualTo("2 3");
    assertFinds(guard, -1, 3);
    assertThatThrownBy(() -> run(clerk, "DELETE FROM " + log())).hasMessageContaining("denied");
  }

  @Test
  void onlyTheTablesOwnerCanAttachTheTrigger() throws Exception {
    String schema = value("SELECT current_schema");
    run(
        "CREATE ROLE keeper LOGIN; CREATE ROLE visitor LOGIN",
        "GRANT CREATE ON SCHEMA " + schema + " TO PUBLIC",
        "ALTER DEFAULT PRIVILEGES IN SCHEMA " + schema + " GRANT EXECUTE ON FUNCTIONS TO visitor");
    DataSource keeper = new Switch(url.replace("user=test", "user=keeper"));
    run(keeper, "CREATE TABLE parts (id int) PARTITION BY LIST (id)");
    JdbcKeys.of(db, "parts", "id").installChangeLog();
    run(keeper, "CREATE TABLE rest PARTITION OF parts DEFAULT", "INSERT INTO parts VALUES (2)");
    assertFinds(follow(JdbcKeys.of(keeper, "parts", "id")), -1, 2);

    String attach =
        "CREATE TABLE own (id int); CREATE TRIGGER t AFTER INSERT ON own FOR EACH ROW EXECUTE FUNCTION "
            + (log() + "_write()");
    assertThatThrownBy(() -> run(new Switch(url.replace("user=test", "user=visitor")), attach))
        .hasMessageContaining("permission denied for function");
  }

  @Test
  void aWriterIsNoVictimOfASecondInstall() throws Exception {
    JdbcKeys ids = ids();
    ids.installChangeLog();
    try (Connection writer = db.getConnection();
        Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      statement.execute("UPDATE users SET name = 'open'");
      FutureTask<Void> install =
          new FutureTask<>(
              () -> {
                run(ids.changeLogSql());
                return null;
              });
      new Thread(install).start();
      Programs.await(
          "the install to wait",
          () -> !value("SELECT count(*) FROM pg_locks WHERE NOT granted").equals("0"));
      statement.execute("INSERT INTO users VALUES (2)");
      writer.commit();
      install.get();
    }
    assertFinds(follow(ids), -1, 2);
  }

  @Test
  void writersOutliveAChangeOfOwner() throws Exception {
    String schema = value("SELECT current_schema");
    run(
        "CREATE ROLE founder; CREATE ROLE heir",
        "REVOKE ALL ON SCHEMA " + schema + " FROM PUBLIC; ALTER TABLE users OWNER TO founder");
    assertThatThrownBy(ids()::installChangeLog).hasMessageContaining("USAGE");
    run("ALTER SCHEMA " + schema + " OWNER TO founder");
    CacheGuard guard = follow(ids());

    run(
        "ALTER TABLE users OWNER TO heir; ALTER SCHEMA " + schema + " OWNER TO heir",
        "INSERT INTO users VALUES (2)");
    assertThat(passes(guard, 2)).isTrue();
    awaitReason(guard, "another owner");
    ids().installChangeLog();
    run("INSERT INTO users VALUES (3)");
    assertFinds(guard, -1, 2, 3);
  }

  @Test
  void addsNoTableToAPublicationUnasked() throws Exception {
    run("CREATE PUBLICATION everything FOR ALL TABLES");
    try {
      assertThatThrownBy(ids()::installChangeLog).hasMessageContaining("subscriber");
      run(ids().changeLogSql(), "ALTER TABLE users ENABLE TRIGGER ALL");
      assertFinds(follow(ids()), -1, 1);
    } finally {
      run("DROP PUBLICATION everything");
    }
  }

  @Test
  void followsEveryTypeUnderAnyNameAndUninstalls() throws Exception {
    String name = "o'dd\"; $$ %s\\ ?\n{x}";
    String quoted = '"' + name.replace("\"", "\"\"") + '"';
    run(
        "CREATE EXTENSION citext",
        "CREATE TABLE " + quoted + " (" + quoted + " text, c char(9), u uuid, b bytea, ci citext)");
    UUID uuid = UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
    Map<JdbcKeys, Object> keys =
        Map.of(
            JdbcKeys.of(db, name, name), "it's",
            JdbcKeys.of(db, name, "c"), "ab",
            JdbcKeys.of(db, name, "u"), uuid,
            JdbcKeys.of(db, name, "b"), new byte[] {-1, 0},
            JdbcKeys.of(db, name, "ci", key -> key.toLowerCase(Locale.ROOT)), "ANN");
    Map<JdbcKeys, CacheGuard> guards = new HashMap<>();
    for (JdbcKeys column : keys.keySet()) {
      guards.put(column, follow(column));
    }
    run(
        "BEGIN; SET LOCAL bytea_output = escape; INSERT INTO "
            + (quoted + " VALUES ('it''s', 'ab', '" + uuid + "', '\\xff00', 'Ann'); COMMIT"));
    for (JdbcKeys column : keys.keySet()) {
      assertFinds(guards.get(column), new UUID(0, 0), keys.get(column));
      run(column.dropChangeLogSql(), column.dropChangeLogSql());
    }
    assertThat(
            value(
                "SELECT (SELECT count(*) FROM pg_class WHERE relname LIKE 'bitsieve_o%')"
                    + " + (SELECT count(*) FROM pg_proc WHERE proname LIKE 'bitsieve_o%')"))
        .isEqualTo("0");
  }

  @Test
  void findsARowThatComesToMeetTheCondition() throws Exception {
    CacheGuard guard = follow(ids().where("name IS NOT NULL"));
    run("UPDATE users SET name = 'restored'");
    assertFinds(guard, -1, 1);
  }

  @Test
  void followsALogThatWasInstalledFromStoredSql() throws Exception {
    run(
        "CREATE TABLE public.users (id bigint)",
        Files.readString(Path.of("src/test/resources/golden/change-log.sql")));
    CacheGuard guard = start(CacheGuard.following(JdbcKeys.of(db, "public.users", "id")));
    guard.ready().join();
    run("INSERT INTO public.users VALUES (2)");
    assertFinds(guard, -1, 2);
  }
}
