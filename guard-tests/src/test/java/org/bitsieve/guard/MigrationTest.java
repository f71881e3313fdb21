package org.bitsieve.guard;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;

/** Changes of the user's schema that reach the key's type, the partitions or the log. */
class MigrationTest extends PostgresFixture {
  @Test
  void passesOnceTheKeyIgnoresCaseThroughADomain() throws Exception {
    run("UPDATE users SET name = 'Ann'");
    CacheGuard guard = follow(JdbcKeys.of(db, "users", "name"));

    run(
        "CREATE EXTENSION citext; CREATE DOMAIN login AS citext; ALTER TABLE users ALTER name TYPE login");

    awaitReason(guard, "type or collation has changed");
    assertThat(passes(guard, "ANN")).isTrue();
  }

  @Test
  void followsATableThatBecomesAPartition() throws Exception {
    CacheGuard guard = follow(ids());

    run(
        "ALTER TABLE users RENAME TO early; CREATE TABLE users (LIKE early) PARTITION BY RANGE (id);"
            + " ALTER TABLE users ATTACH PARTITION early DEFAULT; INSERT INTO users VALUES (2)");

    assertFinds(guard, -1, 1, 2);
  }

  @Test
  void writersOutliveANewColumnInEveryTable() throws Exception {
    CacheGuard guard = follow(ids());
    String log = "ALTER TABLE " + log();

    run(log + " ADD tenant int NOT NULL DEFAULT 1; " + log + " ALTER tenant DROP DEFAULT");
    run("INSERT INTO users VALUES (2)");

    assertFinds(guard, -1, 2);
    run("INSERT INTO users VALUES (3)");
    assertFinds(guard, -1, 3);
  }

  @Test
  void takesTheLogFromARoleThatGotItSecondHand() throws Exception {
    as("giver");
    Switch taker = as("taker");
    ids().installChangeLog();
    run("GRANT SELECT ON users, " + log() + " TO giver WITH GRANT OPTION");
    run(as("giver"), "GRANT SELECT ON " + log() + " TO taker");

    ids().installChangeLog();

    assertThat(value(taker, "SELECT has_table_privilege('" + log() + "', 'SELECT')"))
        .isEqualTo("f");
  }

  /** A restore makes all tables first, and all triggers last. */
  @Test
  void leavesALogThatIsBeingRestoredAlone() throws Exception {
    ids().installChangeLog();
    run(
        "DROP TRIGGER L_insert ON users; DROP TRIGGER L_update ON users; DROP TRIGGER L_delete ON L; DROP TRIGGER L_change ON L"
            .replaceAll("\\bL(?=_|\\b)", log()));

    awaitReason(start(CacheGuard.following(ids())), "installChangeLog");

    assertThat(value("SELECT count(*) FROM pg_trigger WHERE tgrelid = 'users'::regclass"))
        .isEqualTo("0");
  }

  @Test
  void aScanThatWaitsForAPartitionLetsGoOfItsTable() throws Exception {
    run(
        "CREATE TABLE parts (id int PRIMARY KEY) PARTITION BY RANGE (id)",
        "CREATE TABLE rest PARTITION OF parts DEFAULT; INSERT INTO parts VALUES (7)");
    JdbcKeys keys = JdbcKeys.of(db, "parts", "id");
    Connection migration = open("LOCK rest");
    List<Object> found = new ArrayList<>();
    FutureTask<Void> scan =
        new FutureTask<>(
            () -> {
              keys.forEach(found::add);
              return null;
            });
    new Thread(scan).start();
    Programs.await(
        "the scan to wait",
        () -> !value("SELECT count(*) FROM pg_locks WHERE NOT granted").equals("0"));

    try (Statement statement = migration.createStatement()) {
      statement.execute("ALTER TABLE parts ADD age int");
    }
    migration.commit();

    scan.get();
    assertThat(found).containsExactly("7");
  }
}
