package org.bitsieve.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows the binary log. Each test has a schema of its own. */
class BinaryLogTest extends GuardFixture {
  private static final AtomicInteger SCHEMAS = new AtomicInteger();

  @BeforeAll
  static void startServer() throws Exception {
    server = Database.mariaDb();
    // In a server's first seconds, a new file of the log counts as a restart.
    Thread.sleep(3000);
  }

  @BeforeEach
  void createTable() throws SQLException {
    String schema = "s" + SCHEMAS.incrementAndGet();
    run(pool(server.url(), 1), "CREATE SCHEMA " + schema);
    url = server.url().replace("/test?", "/" + schema + "?");
    db = pool(url, 4);
    run(
        "CREATE TABLE users (id bigint UNIQUE, name varchar(30))",
        "INSERT INTO users (id) VALUES (1)");
  }

  private boolean isMariaDb() throws IOException {
    return value("SELECT version()").contains("MariaDB");
  }

  /** Runs these on a connection that then ends, with its settings. */
  private void runApart(String... statements) throws SQLException {
    try (var own = pool(url, 1)) {
      run(own, statements);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:mariadb", "jdbc:mysql"})
  void learnsOfEveryKindOfWriteWithoutARebuild(String driver) throws Exception {
    run(
        "CREATE TABLE other (id bigint, unknown_to_the_client text /*M! COMPRESSED */)",
        "CREATE TRIGGER copy AFTER INSERT ON other FOR EACH ROW INSERT INTO users (id) VALUES (NEW.id)");
    CacheGuard guard =
        follow(JdbcKeys.of(pool(url.replaceFirst("jdbc:\\w+", driver), 2), "users", "id"));
    long key = 1;
    for (String write :
        List.of(
            "INSERT INTO users (id) VALUES (%d), (NULL)",
            "UPDATE users SET id = %d WHERE id = 1",
            "REPLACE INTO users (id) VALUES (%d)",
            "INSERT INTO users (id) VALUES (4) ON DUPLICATE KEY UPDATE id = %d",
            "INSERT INTO other (id) VALUES (%d)",
            "ALTER TABLE other ADD age int FIRST;INSERT INTO other (id) VALUES (%d)",
            "FLUSH BINARY LOGS;FLUSH BINARY LOGS;INSERT INTO users (id) VALUES (%d)",
            "XA START 'x';INSERT INTO users (id) VALUES (%d);XA END 'x';XA PREPARE 'x';XA COMMIT 'x'")) {
      assertThat(passes(guard, ++key)).as("before %s", write).isFalse();
      run(write.formatted(key).split(";", -1));
      assertThat(passes(guard, key)).as(write).isTrue();
    }
    assertThat(passes(guard, -1)).isFalse();
    assertThat(guard.status().rebuilds()).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET binlog_format = STATEMENT;INSERT INTO users (id) VALUES (7)",
        "SET binlog_format = STATEMENT;INSERT INTO seen VALUES (7)",
        "SET binlog_row_image = MINIMAL;UPDATE users SET id = 7",
        "CREATE INDEX named ON users (name);SET sql_log_bin = 0;DO sleep(1.1);DROP TABLE users;CREATE TABLE users SELECT 7 AS id",
        "ALTER TABLE users ADD age int FIRST;INSERT INTO users (age, id) VALUES (8, 7)",
        "ALTER TABLE users RENAME COLUMN id TO old, ADD id bigint DEFAULT 7",
        "CREATE TABLE _new LIKE users;INSERT INTO _new (id) VALUES (7);RENAME TABLE users TO _old, _new TO users",
        "DROP TABLE users;CREATE TABLE users SELECT 7 AS id",
        "CREATE TABLE parts LIKE users;INSERT INTO parts (id) VALUES (7);ALTER TABLE users PARTITION BY HASH (id) PARTITIONS 1;ALTER TABLE users EXCHANGE PARTITION p0 WITH TABLE parts",
      })
  void findsAKeyThatTheLogHasNoRowFor(String statements) throws Exception {
    run("CREATE VIEW seen AS SELECT id FROM users");
    CacheGuard guard = follow(ids());
    assertThat(passes(guard, 7)).isFalse();
    runApart(statements.split(";", -1));
    assertFinds(guard, -1, 7);
  }

  /** A default dump of MySQL turns the log off. */
  @Test
  void findsTheRowsOfARestoredDump() throws Exception {
    CacheGuard guard = follow(ids());
    // A table's time of creation counts in seconds.
    Thread.sleep(1100);
    assertThat(passes(guard, 7)).isFalse();
    runApart("SET sql_log_bin = 0", "DROP TABLE users", "CREATE TABLE users (id bigint UNIQUE)");
    Programs.await("the new table to be seen", () -> passes(guard, 7));
    runApart(
        "SET sql_log_bin = 0",
        "DO sleep(0.2)",
        "LOCK TABLES users WRITE",
        "DO sleep(2)",
        "INSERT INTO users VALUES (7)");
    assertFinds(guard, -1, 7);
  }

  @Test
  void findsARowThatWasPreparedBeforeItsScanAndCommittedAfter() throws Exception {
    run(
        "XA START 'late'",
        "INSERT INTO users (id) VALUES (7)",
        "XA END 'late'",
        "XA PREPARE 'late'");
    db.close();
    db = pool(url, 4);
    CacheGuard guard = follow(ids());
    run("XA COMMIT 'late'");
    assertFinds(guard, -1, 7);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void findsARowWhoseLogIsGone(boolean reset) throws Exception {
    CacheGuard guard = follow(ids());
    assertThat(passes(guard, 7)).isFalse();
    // The log has not moved, so the guard has no stream open.
    run("INSERT INTO users (id) VALUES (7)", "FLUSH BINARY LOGS");
    if (reset) {
      run(isMariaDb() ? "RESET MASTER" : "RESET BINARY LOGS AND GTIDS");
    } else {
      Programs.await(
          "the purge",
          () -> {
            String last = value(isMariaDb() ? "SHOW MASTER STATUS" : "SHOW BINARY LOG STATUS");
            try {
              run("PURGE BINARY LOGS TO '" + last + "'");
            } catch (SQLException e) {
              throw new IOException(e);
            }
            return value("SHOW BINARY LOGS").equals(last);
          });
    }
    assertFinds(guard, -1, 7);
    assertThat(guard.status().rebuilds()).isEqualTo(2);
  }

  @Test
  void saysWhatToRunAndGoesOnOnceThatIsDone() throws Exception {
    run(
        "CREATE USER app@localhost IDENTIFIED BY 'secret'",
        "GRANT SELECT ON users TO app@localhost");
    var own =
        pool(
            url.replace("user=root", "user=app&password=secret")
                .replace("&createDatabaseIfNotExist=true", ""),
            2);
    CacheGuard guard = start(CacheGuard.following(JdbcKeys.of(own, "users", "id")));
    awaitReason(guard, "GRANT REPLICATION");
    run(
        guard.status().reason().replaceAll("(?s).*run (GRANT.*), and reconnect.*", "$1"),
        "SET GLOBAL binlog_format = MIXED");
    try {
      own.getHikariPoolMXBean().softEvictConnections();
      awaitReason(guard, "SET GLOBAL binlog_format = 'ROW'");
    } finally {
      run("SET GLOBAL binlog_format = ROW");
    }
    assertFinds(guard, -1, 1);
  }

  @Test
  void refusesAKeyThatCanChangeWithoutATrace() throws Exception {
    run(
        "CREATE TABLE orders (owner bigint, FOREIGN KEY (owner) REFERENCES users (id) ON UPDATE CASCADE)",
        "CREATE VIEW seen AS SELECT id FROM users");
    awaitReason(start(CacheGuard.following(JdbcKeys.of(db, "orders", "owner"))), "CASCADE");
    awaitReason(start(CacheGuard.following(JdbcKeys.of(db, "seen", "id"))), "view");
    var unquoted = pool(url + "&sessionVariables=sql_quote_show_create=0", 2);
    awaitReason(start(CacheGuard.following(JdbcKeys.of(unquoted, "orders", "owner"))), "CASCADE");
  }

  @Test
  void refusesATimeInMariaDbsOldFormat() throws Exception {
    assumeTrue(isMariaDb());
    run(
        "SET GLOBAL mysql56_temporal_format = OFF",
        "CREATE TABLE old (at datetime(3), id bigint)",
        "SET GLOBAL mysql56_temporal_format = ON");
    CacheGuard guard = start(CacheGuard.following(JdbcKeys.of(db, "old", "id")));
    awaitReason(guard, "FORCE");
    run(guard.status().reason().replaceAll("(?s).*run ", ""), "INSERT INTO old VALUES (now(), 7)");
    assertFinds(guard, -1, 7);
  }

  @Test
  void readsACompressedTransactionWithoutARebuild() throws Exception {
    assumeFalse(isMariaDb(), "only MySQL compresses transactions");
    run("CREATE TABLE other (body longtext)");
    CacheGuard guard = follow(ids());
    runApart(
        "SET binlog_transaction_compression = ON",
        "BEGIN",
        "INSERT INTO users (id) VALUES (7)",
        "INSERT INTO other WITH RECURSIVE n AS (SELECT 1 i UNION ALL SELECT i + 1 FROM n WHERE i < 200) SELECT repeat('a', 1000000) FROM n",
        "INSERT INTO users (id) VALUES (8)",
        "COMMIT");
    assertFinds(guard, -1, 7, 8);
    assertThat(guard.status().rebuilds()).isOne();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "tinyint unsigned|200|200",
        "mediumint|-5|-5",
        "mediumint unsigned|16777215|16777215",
        "bigint unsigned|18446744073709551615|18446744073709551615",
        "char(9) CHARACTER SET utf8mb4|'Zoë'|ZOE",
        "varchar(300) CHARACTER SET latin1|'€ß'|€ß",
        "text COLLATE utf8mb4_bin|'😀'|😀",
        "binary(4)|'ab'|ab",
        "binary(16)|x'a0eebc999c0b4ef8bb6d6bb9bd380a00'|a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a00"
      })
  void readsAValueFromTheLogAsAScanDoes(String type, String literal, String key) throws Exception {
    run(
        "CREATE TABLE t (a datetime(3) DEFAULT now(3), b decimal(9, 2) DEFAULT 1, c json, d bit(3) DEFAULT 1, k "
            + type
            + ")");
    CacheGuard guard = follow(JdbcKeys.of(db, "t", "k"));
    assertThat(passes(guard, key)).isFalse();
    run("INSERT INTO t (c, k) VALUES ('[1]', " + literal + ")");
    assertThat(passes(guard, key)).isTrue();
    assertThat(guard.status().rebuilds()).isOne();
  }

  @Test
  void followsAKeyOfSeveralColumns() throws Exception {
    assertFollowsIdAndName();
    assertFinds(
        follow(JdbcKeys.of(db, "users", "name", "id")),
        List.of("Bob", 2),
        List.of("ANN ", 2),
        List.of("b,\"{} ", 3));
  }
}
