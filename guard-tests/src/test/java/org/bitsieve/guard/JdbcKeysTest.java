package org.bitsieve.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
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
          "CREATE TABLE \"odd\"\"; name\" (n int, padded char(9), u uuid, b bytea, ci citext, icu text COLLATE loose, f float, nm name)",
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
      assertPasses(JdbcKeys.of(db, table, "ci"), "ANN");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcKeys.of(db, table, "icu", key -> key.toLowerCase(Locale.ROOT)))
          .withMessageContaining("accents");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcKeys.of(db, table, "f"))
          .withMessageContaining("float");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcKeys.of(db, table, "nm"))
          .withMessageContaining("type name");
      assertStreams(server.url());
    }
  }

  @Test
  void readsMariaDbThroughEitherDriver() throws Exception {
    try (Database server = Database.mariaDb()) {
      try (HikariDataSource db = pool(server.url())) {
        run(
            db,
            "CREATE TABLE t (ci varchar(9) COLLATE utf8mb4_general_ci, exact varchar(9) COLLATE utf8mb4_bin, latin varchar(9) COLLATE latin1_bin, n int(5) zerofill, ip inet6, u uuid)",
            "INSERT INTO t VALUES ('Café', 'ab', 'é', 42, '::1', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11')",
            "CREATE TABLE big ENGINE = MyISAM SELECT concat(repeat('k', 480), seq) COLLATE utf8mb4_bin AS k FROM seq_1_to_300000");
      }
      for (String url : List.of(server.url(), server.url().replace("mariadb", "mysql"))) {
        try (HikariDataSource db = pool(url)) {
          assertPasses(JdbcKeys.of(db, "t", "ci"), "CAFE ");
          assertPasses(JdbcKeys.of(db, "t", "ci", JdbcKeysTest::likeGeneralCi), "CAFE ");
          assertPasses(JdbcKeys.of(db, "t", "exact"), "ab  ");
          assertPasses(JdbcKeys.of(db, "t", "latin"), "é");
          assertPasses(JdbcKeys.of(db, "t", "n"), 42);
          assertPasses(JdbcKeys.of(db, "t", "u"), "a0eebc999c0b4ef8bb6d6bb9bd380a11");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> JdbcKeys.of(db, "t", "ip"))
              .withMessageContaining("inet6");
          assertStreams(url);
        }
      }
    }
  }

  @Test
  void aPostgresScanIsWholeOrFails() throws Exception {
    try (Database server = Database.postgres();
        HikariDataSource db = pool(server.url())) {
      run(
          db,
          "CREATE TABLE t (id int, deleted boolean)",
          "INSERT INTO t VALUES (1, false), (7, true)",
          "CREATE TABLE copied (id int)",
          "CREATE USER tenant",
          "GRANT SELECT ON t TO tenant",
          "ALTER TABLE t ENABLE ROW LEVEL SECURITY",
          "CREATE POLICY mine ON t USING (id = current_setting('app.tenant', true)::int)",
          // As CREATE SUBSCRIPTION marks a table that is filled from another server.
          "INSERT INTO pg_subscription_rel VALUES (1, 'copied'::regclass, 'r', NULL)");

      assertThat(scan(JdbcKeys.of(db, "t", "id").where("NOT deleted OR id = 0 -- soft")))
          .containsExactly("1");
      assertThatThrownBy(() -> scan(JdbcKeys.of(db, "copied", "id")))
          .hasMessageContaining("replica");
      try (HikariDataSource tenant = pool(server.url().replace("user=test", "user=tenant"))) {
        assertThatThrownBy(() -> scan(JdbcKeys.of(tenant, "t", "id")))
            .hasMessageContaining("row-level");
      }
      assertCoversAnOpenTransaction(db, "INSERT INTO t VALUES (5, false)");
      assertReadsInPages(
          db,
          "SELECT n, chr(92) || chr(39) || n, int4send(n) FROM generate_series(1, 5000) n",
          "bytea");
    }
  }

  @Test
  void aMariaDbScanIsWholeOrFails() throws Exception {
    try (Database server = Database.mariaDb();
        HikariDataSource db = pool(server.url() + "&sessionVariables=sql_select_limit=1")) {
      run(db, "CREATE TABLE t (id int)", "INSERT INTO t VALUES (1), (2), (3)");
      assertThat(scan(JdbcKeys.of(db, "t", "id"))).hasSize(3);
      assertCoversAnOpenTransaction(db, "INSERT INTO t VALUES (5)");
      assertReadsInPages(
          db,
          "SELECT seq, concat(char(92, 39), seq), unhex(hex(seq)) FROM seq_1_to_5000",
          "varbinary(9)");

      run(db, "SET GLOBAL read_only = 1");
      assertThatThrownBy(() -> scan(JdbcKeys.of(db, "t", "id"))).hasMessageContaining("replica");
    }
  }

  /** The table cannot be altered while a query reads it, so the scan must be between two. */
  private static void assertReadsInPages(HikariDataSource db, String rows, String binary)
      throws SQLException {
    run(
        db,
        "CREATE TABLE paged (n int UNIQUE, t varchar(9) %s UNIQUE, b %s UNIQUE)"
            .formatted(binary.equals("bytea") ? "" : "COLLATE utf8mb4_bin", binary),
        "INSERT INTO paged " + rows);
    for (String column : List.of("n", "t", "b")) {
      List<Object> keys = new ArrayList<>();
      JdbcKeys.of(db, "paged", column)
          .where("n <> 7")
          .forEach(
              key -> {
                if (keys.isEmpty()) {
                  assertThatCode(() -> run(db, "ALTER TABLE paged ADD beside_" + column + " int"))
                      .doesNotThrowAnyException();
                }
                keys.add(key instanceof byte[] raw ? ByteBuffer.wrap(raw) : key);
              });
      assertThat(keys).hasSize(4999).doesNotHaveDuplicates();
    }
    run(db, "UPDATE paged SET beside_n = n % 3", "CREATE INDEX two ON paged (beside_n, t)");
    assertThat(scan(JdbcKeys.of(db, "paged", "beside_n", "t")))
        .hasSize(5000)
        .doesNotHaveDuplicates();
  }

  /** Nothing records the key, as if Redis had lost its pin and its writer were paused. */
  private static void assertCoversAnOpenTransaction(HikariDataSource db, String insert)
      throws Exception {
    try (Connection writer = db.getConnection();
        Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      statement.execute(insert);
      try (CacheGuard guard =
          CacheGuard.forOnlyWriter(JdbcKeys.of(db, "t", "id")).fpp(1e-9).audit(0).start()) {
        Programs.await("the scan to end or wait", () -> guard.ready().isDone() || isScanWaiting());
        writer.commit();
        guard.ready().join();

        assertThat(guard.get(5, () -> Optional.of("row"))).isPresent();
        assertThat(guard.get(6, () -> Optional.of("row"))).isEmpty();
      }
    }
  }

  private static boolean isScanWaiting() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("bitsieve-guard-rebuild"))
        .anyMatch(thread -> thread.getState() == Thread.State.TIMED_WAITING);
  }

  @Test
  void findsWhateverSpellingPostgresFinds() throws Exception {
    try (Database server = Database.postgres()) {
      try (HikariDataSource db = pool(server.url())) {
        run(db, "CREATE DATABASE utf TEMPLATE template0 LOCALE 'C.UTF-8'");
      }
      try (HikariDataSource db =
          pool(server.url().replace("/postgres?", "/utf?") + "&stringtype=unspecified")) {
        run(
            db,
            "CREATE EXTENSION citext",
            "CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
        assertAgrees(db, "citext", key -> key.toLowerCase(Locale.ROOT));
        assertAgrees(db, "text COLLATE loose", JdbcKeysTest::likeUnicodeCi);
      }
    }
  }

  @Test
  void findsWhateverSpellingOrTypeMariaDbFinds() throws Exception {
    try (Database server = Database.mariaDb();
        HikariDataSource db = pool(server.url())) {
      String id = "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11";
      run(
          db,
          "CREATE TABLE t (n int, u binary(16), swapped binary(16), code varchar(9) COLLATE utf8mb4_bin, ci varchar(9) COLLATE utf8mb4_unicode_ci)",
          "INSERT INTO t VALUES (42, x'a0eebc999c0b4ef8bb6d6bb9bd380a11', x'4ef89c0ba0eebc99bb6d6bb9bd380a11', '042', 'straße')");

      assertPasses(JdbcKeys.of(db, "t", "n"), "42.0", "42abc", 42.0, BigInteger.valueOf(42));
      assertPasses(JdbcKeys.of(db, "t", "u"), UUID.fromString(id), id);
      assertPasses(JdbcKeys.of(db, "t", "swapped"), UUID.fromString(id));
      assertPasses(JdbcKeys.of(db, "t", "code"), 42, "042".getBytes(UTF_8));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> JdbcKeys.of(db, "t", "ci", JdbcKeysTest::likeGeneralCi))
          .withMessageContaining("ligatures");
      assertAgrees(db, "varchar(20) COLLATE utf8mb4_unicode_ci", JdbcKeysTest::likeUnicodeCi);
      assertAgrees(db, "varchar(20) COLLATE utf8mb4_general_ci", JdbcKeysTest::likeGeneralCi);
    }
  }

  /** Stores each word alone, so that no other word's key can hide a miss. */
  private static void assertAgrees(
      HikariDataSource db, String type, UnaryOperator<String> normalizer) throws Exception {
    List<String> words =
        List.of(
            "İstanbul",
            "istanbul",
            "ıstanbul",
            "straße",
            "STRASSE",
            "strase",
            "ΟΔΟΣ",
            "οδοσ",
            "οδος",
            "oﬃce",
            "office",
            "Œuvre",
            "oeuvre",
            "Łódź",
            "lodz",
            "ǅ",
            "dž",
            "so\u00ADft",
            "soft",
            "٤٢",
            "42",
            "Ⅷ",
            "viii",
            "한",
            "\u1112\u1161\u11AB");
    run(db, "DROP TABLE IF EXISTS words", "CREATE TABLE words (k " + type + ")");
    for (String word : words) {
      run(db, "INSERT INTO words VALUES ('" + word + "')");
    }
    JdbcKeys keys = JdbcKeys.of(db, "words", "k", normalizer);
    int spellings = 0;
    try (Connection connection = db.getConnection();
        PreparedStatement select = connection.prepareStatement("SELECT k FROM words WHERE k = ?")) {
      for (String word : words) {
        select.setString(1, word);
        for (ResultSet rows = select.executeQuery(); rows.next(); spellings++) {
          assertThat(keys.forms(rows.getString(1)))
              .as("%s finds %s by %s", type, rows.getString(1), word)
              .containsAnyElementsOf(keys.forms(word));
        }
      }
    }
    assertThat(spellings).isGreaterThan(words.size());
    assertPasses(keys, words.toArray());
  }

  private static List<Object> scan(JdbcKeys keys) throws SQLException {
    List<Object> all = new ArrayList<>();
    keys.forEach(all::add);
    return all;
  }

  private static String likeUnicodeCi(String key) {
    return Normalizer.normalize(key, Normalizer.Form.NFKD)
        .replaceAll("[\\p{M}\\p{Cf}]", "")
        .replaceAll("[^\\x{0}-\\x{FFFF}]", "?")
        .toUpperCase(Locale.ROOT)
        .replace("Ø", "O")
        .replace("Æ", "AE")
        .replace('ア', 'あ');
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
    try (CacheGuard guard = CacheGuard.forOnlyWriter(source).fpp(1e-9).audit(0).start()) {
      guard.ready().join();

      for (Object key : keys) {
        assertThat(guard.get(key, () -> Optional.of("row"))).as("%s", key).isPresent();
      }
      assertThat(List.of("7", new UUID(7, 7)))
          .anyMatch(key -> guard.get(key, () -> Optional.of("row")).isEmpty());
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
