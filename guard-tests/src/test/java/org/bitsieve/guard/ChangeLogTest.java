package org.bitsieve.guard;

import static java.util.Collections.nCopies;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.StringReader;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** What a guard reads from the log, and what it does when the log may lack a key. */
class ChangeLogTest extends PostgresFixture {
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
        "ALTER TABLE users RENAME id TO former; ALTER TABLE users ADD id int DEFAULT 2; INSERT INTO users (id) VALUES (1)",
        "INSERT INTO users VALUES (2); UPDATE LOG SET key = '7'",
        "INSERT INTO users VALUES (2); UPDATE LOG SET xid = '3'",
        "ALTER TABLE users RENAME TO away; INSERT INTO away VALUES (2); ALTER TABLE away RENAME TO users",
        "ALTER TABLE users ALTER id TYPE numeric USING id + 1; INSERT INTO users VALUES (1); ALTER TABLE users ALTER id TYPE bigint",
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
        "DROP TRIGGER LOG_delete ON LOG",
        "CREATE OR REPLACE FUNCTION LOG_write() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
        "ALTER TABLE users RENAME TO former; CREATE TABLE users AS TABLE former",
      })
  void passesUntilABrokenLogIsInstalledAgain(String script) throws Exception {
    CacheGuard guard = followAsReader();
    run(
        script.replace("LOG", log()),
        "INSERT INTO users (id) VALUES (2)",
        "GRANT SELECT ON users TO reader");
    assertThat(passes(guard, 2)).isTrue();
    awaitReason(guard, "installChangeLog");
    ids().installChangeLog();
    run("GRANT SELECT ON " + log() + " TO reader");
    assertFinds(guard, -1, 1, 2);
    run("INSERT INTO users (id) VALUES (3)");
    assertFinds(guard, -1, 3);
  }

  @Test
  void passesWhileAPolicyCouldHideRowsOfTheLog() throws Exception {
    CacheGuard guard = followAsReader();
    run("ALTER TABLE " + log() + " ENABLE ROW LEVEL SECURITY", "INSERT INTO users VALUES (2)");
    assertThat(passes(guard, 2)).isTrue();
    awaitReason(guard, "row-level");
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
  void prunesItselfWithOrWithoutAGuard() throws Exception {
    JdbcKeys ids = ids();
    ids.installChangeLog();
    String age = "UPDATE " + log() + " SET at = at - interval '11 minutes'";
    String rows = "SELECT count(*) FROM " + log() + " WHERE xid > '0'";
    run("INSERT INTO users SELECT generate_series(2, 9001)", age);
    run("INSERT INTO users SELECT generate_series(10001, 22000)");
    assertThat(value(rows)).isEqualTo("12000");

    run(age);
    CacheGuard guard = follow(ids);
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
    long rebuilds = guard.status().rebuilds();
    route.setUrl(standby);
    Programs.await("the switch", () -> !passes(guard, -1) && guard.status().rebuilds() > rebuilds);
    assertFinds(guard, 3, 1, 2);
  }

  /** The server keeps its start time here, and may forget the ids that it never wrote down. */
  @Test
  void rebuildsAfterItsWorkersCrash() throws Exception {
    CacheGuard guard = follow(JdbcKeys.of(new Switch(url), "users", "id"));
    server.signalWorkers("KILL");
    Programs.await("a rebuild", () -> !passes(guard, -1) && guard.status().rebuilds() > 1);
    assertFinds(guard, -1, 1);
  }

  @Test
  void passesWhileTheLogIsSlowAndThenNeedsNoRebuild() throws Exception {
    CacheGuard guard = follow(ids());
    try (Connection locker = db.getConnection();
        Statement statement = locker.createStatement()) {
      locker.setAutoCommit(false);
      statement.execute("LOCK " + log() + "; INSERT INTO users VALUES (2)");
      commitSomething();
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
    Duration limit = Duration.ofSeconds(2);
    CacheGuard guard = start(CacheGuard.following(ids).maxStaleness(limit));
    CacheGuard lenient = start(CacheGuard.following(ids).maxStaleness(Duration.ofHours(1)));
    guard.ready().join();
    lenient.ready().join();
    try (Connection locker = db.getConnection();
        Statement statement = locker.createStatement()) {
      locker.setAutoCommit(false);
      statement.execute("LOCK " + log());
      commitSomething();
      long lockedAt = System.nanoTime();
      Programs.await("the limit to pass", () -> System.nanoTime() - lockedAt > limit.toNanos());
      assertThat(passes(guard, -1)).isTrue();
      assertThat(passes(lenient, -1)).isFalse();
    }
    assertFinds(guard, -1, 1);
    assertThatIllegalStateException()
        .isThrownBy(() -> CacheGuard.forOnlyWriter(ids).maxStaleness(Duration.ofSeconds(1)));
  }

  @Test
  void theAuditTellsANewRowFromAMistake() throws Exception {
    ids().installChangeLog();
    CacheGuard guard = closeLater(CacheGuard.following(ids()).audit(50).start());
    guard.ready().join();
    for (int id = 2; id < 10; id++) {
      run("INSERT INTO users VALUES (" + id + ")");
      assertThat(passes(guard, id)).isTrue();
    }
    assertThat(passes(guard, "77")).as("a row that is not of this table").isTrue();

    // A large batch is worth a read.
    List<Long> many = LongStream.range(-1000, 0).boxed().toList();
    Programs.await(
        "the audit",
        () -> guard.getAll(many, passed -> Map.of()).isEmpty() && guard.status().mistakes() > 0);
    assertThat(guard.status().mistakes()).isOne();
  }

  @Test
  void findsARowThatComesToMeetTheCondition() throws Exception {
    CacheGuard guard = follow(ids().where("name IS NOT NULL"));
    run("UPDATE users SET name = 'restored'");
    assertFinds(guard, -1, 1);
  }

  /** While nothing is committed, a guard need not read its log. */
  private void commitSomething() throws SQLException {
    run("SELECT pg_current_xact_id()");
  }

  @Test
  void followsAKeyOfSeveralColumns() throws Exception {
    assertFollowsIdAndName();
  }
}
