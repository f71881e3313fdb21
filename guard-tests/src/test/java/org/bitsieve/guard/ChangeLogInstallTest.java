package org.bitsieve.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;

/** Where the log can be installed, and what it asks of roles and writers. */
class ChangeLogInstallTest extends PostgresFixture {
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
  void theTriggersAreOfNoUseOnAnotherTable() throws Exception {
    String schema = value("SELECT current_schema");
    DataSource keeper = as("keeper");
    DataSource visitor = as("visitor");
    run("GRANT CREATE ON SCHEMA " + schema + " TO PUBLIC");
    run(keeper, "CREATE TABLE parts (id int) PARTITION BY LIST (id)");
    JdbcKeys.of(db, "parts", "id").installChangeLog();
    run(keeper, "CREATE TABLE rest PARTITION OF parts DEFAULT", "INSERT INTO parts VALUES (2)");
    CacheGuard guard = follow(JdbcKeys.of(keeper, "parts", "id"));
    assertFinds(guard, -1, 2);

    run("GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA " + schema + " TO PUBLIC");
    run(
        visitor,
        "CREATE TABLE own (id int, xid xid8, key text)",
        "CREATE TRIGGER w AFTER INSERT ON own FOR EACH ROW EXECUTE FUNCTION " + log() + "_write()",
        "CREATE TRIGGER m AFTER DELETE ON own REFERENCING OLD TABLE AS deleted EXECUTE FUNCTION "
            + log()
            + "_mark()",
        "INSERT INTO own VALUES (3, pg_current_xact_id(), '')",
        "DELETE FROM own");

    assertThat(value("SELECT string_agg(key, ' ') FROM " + log())).isEqualTo("2");
    assertThat(value("SELECT is_called FROM " + log() + "_gaps")).isEqualTo("f");
  }

  @Test
  void theLogShowsNoMoreThanTheTable() throws Exception {
    String schema = value("SELECT current_schema");
    DataSource stranger = as("stranger");
    run("ALTER DEFAULT PRIVILEGES IN SCHEMA " + schema + " GRANT ALL ON TABLES TO stranger");
    CacheGuard guard = follow(ids());
    run("INSERT INTO users VALUES (2)");
    assertThatThrownBy(() -> run(stranger, "TABLE " + log())).hasMessageContaining("denied");

    String count = "SELECT count(*) FROM " + log();
    run("GRANT ALL ON ALL TABLES IN SCHEMA " + schema + " TO stranger");
    assertThat(value(stranger, count)).isEqualTo("1");
    run("ALTER TABLE users ENABLE ROW LEVEL SECURITY");
    Programs.await("the repair", () -> !passes(guard, -1) && value(stranger, count).equals("0"));

    run("INSERT INTO users VALUES (3)");
    run(stranger, "UPDATE " + log() + " SET key = '9'");
    assertFinds(guard, -1, 2, 3);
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

    assertFinds(guard, -1, 2);
    run("INSERT INTO users VALUES (3)");
    assertFinds(guard, -1, 2, 3);
  }

  @Test
  void aNewOwnerOfEveryTableCanInstallAndUninstall() throws Exception {
    DataSource heir = as("second");
    DataSource founder = as("first");
    run(
        "GRANT CREATE ON SCHEMA " + value("SELECT current_schema") + " TO PUBLIC",
        "ALTER TABLE users OWNER TO first");
    JdbcKeys before = JdbcKeys.of(founder, "users", "id");
    before.installChangeLog();
    run("ALTER TABLE users OWNER TO second; ALTER TABLE " + log() + " OWNER TO second");
    run(heir, "INSERT INTO users VALUES (2)", before.changeLogSql(), before.changeLogSql());

    CacheGuard guard = start(CacheGuard.following(JdbcKeys.of(heir, "users", "id")));
    guard.ready().join();
    run(heir, "INSERT INTO users VALUES (3)");
    assertFinds(guard, -1, 2, 3);
    assertThat(guard.status().rebuilds()).isOne();

    run(heir, before.dropChangeLogSql(), "INSERT INTO users VALUES (4)");
    awaitReason(guard, "not installed");
    assertThat(value("SELECT count(*) FROM pg_trigger WHERE tgrelid = 'users'::regclass"))
        .isEqualTo("0");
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
  void upgradesTheLogOfRelease02InPlace() throws Exception {
    String stored = golden("change-log.sql");
    run("CREATE TABLE public.users (id int)", stored, "INSERT INTO public.users VALUES (1)");

    DataSource reader = as("watcher");
    run("GRANT SELECT ON ALL TABLES IN SCHEMA public TO watcher");
    CacheGuard unable = start(CacheGuard.following(JdbcKeys.of(reader, "public.users", "id")));
    awaitReason(unable, "changeLogSql");

    CacheGuard guard = start(CacheGuard.following(JdbcKeys.of(db, "public.users", "id")));
    guard.ready().join();
    run("ALTER TABLE public.users ALTER id TYPE bigint", "INSERT INTO public.users VALUES (2)");
    assertFinds(guard, -1, 1, 2);
    assertFinds(unable, -1, 1, 2);

    // An instance of that release installs its own log again when it starts.
    run(stored, "INSERT INTO public.users VALUES (3)");
    assertFinds(guard, -1, 1, 2, 3);
  }

  @Test
  void followsALogThatWasInstalledFromStoredSql() throws Exception {
    run("CREATE SCHEMA stored; CREATE TABLE stored.users (id bigint)");
    JdbcKeys ids = JdbcKeys.of(db, "stored.users", "id");
    String stored = golden("change-log-0.3.sql");
    assertThat(ids.changeLogSql()).isEqualTo(stored);

    run(stored);
    CacheGuard guard = start(CacheGuard.following(ids));
    guard.ready().join();
    run("INSERT INTO stored.users VALUES (2)");
    assertFinds(guard, -1, 2);
  }

  private static String golden(String name) throws IOException {
    return Files.readString(Path.of("src/test/resources/golden", name));
  }
}
