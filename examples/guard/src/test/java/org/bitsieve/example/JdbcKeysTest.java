package org.bitsieve.example;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.guard.KeySource;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;

/** Here, and not in core, because this module has the drivers. */
class JdbcKeysTest {
  /** Prints how many keys a table has, in whatever heap it was given. */
  static final class Counter {
    public static void main(String[] args) throws SQLException {
      try (HikariDataSource database = pool(args[0])) {
        AtomicLong keys = new AtomicLong();
        JdbcKeys.of(database, "big", "k").forEach(key -> keys.incrementAndGet());
        System.out.println(keys);
      }
    }
  }

  @Test
  void readsPostgres() throws Exception {
    try (Database server = Database.postgres();
        HikariDataSource db = pool(server.url())) {
      run(
          db,
          "CREATE EXTENSION citext",
          "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)",
          "CREATE TABLE \"odd\"\"; name\" (n int, padded char(9), u uuid, b bytea, ci citext, icu text COLLATE loose, f float)",
          "INSERT INTO \"odd\"\"; name\" VALUES (42, 'ab', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11', '\\xff00', 'Ann', 'é', 1), (NULL, NULL, NULL, NULL, NULL, NULL, NULL)",
          "CREATE VIEW big AS SELECT repeat('k', 500) || n AS k FROM generate_series(1, 300000) n");
      String table = "public.odd\"; name";

      assertPasses(JdbcKeys.of(db, table, "n"), 42, "042");
      assertPasses(JdbcKeys.of(db, table, "padded"), "ab", "ab ");
      assertPasses(
          JdbcKeys.of(db, table, "u"),
          "{A0EEBC999C0B4EF8BB6D6BB9BD380A11}",
          UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"));
      assertPasses(JdbcKeys.of(db, table, "b"), (Object) new byte[] {-1, 0});
      assertPasses(JdbcKeys.of(db, table, "ci", key -> key.toLowerCase(Locale.ROOT)), "ANN");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcKeys.of(db, table, "ci"))
          .withMessageContaining("letter case");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcKeys.of(db, table, "icu", key -> key.toLowerCase(Locale.ROOT)))
          .withMessageContaining("accents");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcKeys.of(db, table, "f"))
          .withMessageContaining("float");
      assertStreams(server.url());
    }
  }

  @Test
  void readsMariaDbThroughEitherDriver() throws Exception {
    try (Database server = Database.mariaDb()) {
      try (HikariDataSource db = pool(server.url())) {
        run(
            db,
            "CREATE TABLE t (ci varchar(9) COLLATE utf8mb4_general_ci, exact varchar(9) COLLATE utf8mb4_bin, latin varchar(9) COLLATE latin1_bin, n int(5) zerofill)",
            "INSERT INTO t VALUES ('Café', 'ab', 'é', 42)",
            "CREATE TABLE big ENGINE = MyISAM SELECT concat(repeat('k', 480), seq) COLLATE utf8mb4_bin AS k FROM seq_1_to_300000");
      }
      for (String url : List.of(server.url(), server.url().replace("mariadb", "mysql"))) {
        try (HikariDataSource db = pool(url)) {
          assertThatIllegalArgumentException()
              .isThrownBy(() -> JdbcKeys.of(db, "t", "ci"))
              .withMessageContaining("letter case");
          assertPasses(JdbcKeys.of(db, "t", "ci", JdbcKeysTest::likeGeneralCi), "CAFE ");
          assertPasses(JdbcKeys.of(db, "t", "exact"), "ab  ");
          assertPasses(JdbcKeys.of(db, "t", "latin"), "é");
          assertPasses(JdbcKeys.of(db, "t", "n"), 42);
          assertStreams(url);
        }
      }
    }
  }

  private static String likeGeneralCi(String key) {
    return Normalizer.normalize(key, Normalizer.Form.NFD)
        .replaceAll("\\p{M}", "")
        .replace('ß', 's')
        .replaceAll("[^\\x{0}-\\x{FFFF}]", "?")
        .toUpperCase(Locale.ROOT);
  }

  /** The table is 150 MB, and the heap 48. */
  private static void assertStreams(String url) throws Exception {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    assertThat(
            Programs.output(
                List.of(
                    java,
                    "-Xmx48m",
                    "-cp",
                    System.getProperty("java.class.path"),
                    Counter.class.getName(),
                    url)))
        .endsWith("300000");
  }

  private static void assertPasses(KeySource source, Object... keys) {
    try (CacheGuard guard = CacheGuard.forOnlyWriter(source).fpp(1e-9).start()) {
      guard.ready().join();

      for (Object key : keys) {
        assertThat(guard.get(key, () -> Optional.of("row"))).as("%s", key).isPresent();
      }
      assertThat(guard.get("7", () -> Optional.of("row"))).isEmpty();
    }
  }

  private static HikariDataSource pool(String url) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(2);
    return pool;
  }

  private static void run(HikariDataSource db, String... statements) throws SQLException {
    try (Connection connection = db.getConnection();
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }
}
