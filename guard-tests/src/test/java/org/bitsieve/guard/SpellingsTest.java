package org.bitsieve.guard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.testing.Database;
import org.junit.jupiter.api.Test;

/**
 * With no normalizer, texts that the database's own = finds equal must be one key. The property
 * {@code bitsieve.words} sets how many words are spelt in several ways.
 */
class SpellingsTest extends GuardFixture {
  private static final int WORDS = Integer.getInteger("bitsieve.words", 300);
  private static final int SPELLINGS = 8;

  /** Each has texts that some collation finds equal. */
  private static final List<List<String>> ALIKE =
      Stream.of(
              "a á ä å ª ａ ą",
              "ae æ ä ǣ",
              "aa å",
              "c ç č ©",
              "ch c\u00ADh",
              "d đ ð",
              "dz ǆ ǳ dž",
              "e é ë ℮ ế ə",
              "ffi ﬃ",
              "i ı İ í ï i\u0307",
              "ij ĳ",
              "k K κ к",
              "l ł l· ŀ",
              "ll ỻ",
              "n ñ ŋ",
              "o ø ö º ơ",
              "oe œ ö",
              "ss ß ẞ s ſ",
              "pts ₧",
              "rs ₨",
              "tm ™",
              "th þ",
              "u ü ue",
              "y ÿ ü",
              "1 ¹ ① ١ 01",
              "viii Ⅷ",
              "1/2 ½ 1⁄2",
              "- ‐ _ – .",
              "... …",
              "σ ς ϲ",
              "ι ΐ ι \u0345",
              "и й и\u0306",
              "е ё є",
              "あ ア ｱ ぁ",
              "が か\u3099 か",
              "한 \u1112\u1161\u11AB",
              "一 ⼀ ㈠ ㆒",
              "😀 🍣 ? \uFFFD",
              "เก กเ",
              "ا أ آ",
              "x x\u200B x\u00AD x\u0301 x\u0001 x\u00A0")
          .map(texts -> List.of(texts.split(" ", -1)))
          .toList();

  @Test
  void mariaDb() throws Exception {
    try (Database maria = Database.mariaDb()) {
      db = pool(maria.url(), 2);
      List<String> collations =
          new ArrayList<>(
              List.of(
                  "utf8mb4_general_ci",
                  "utf8mb4_unicode_ci",
                  "utf8mb4_unicode_520_ci",
                  "latin1_swedish_ci"));
      collations.add(
          value("SELECT version()").contains("MariaDB")
              ? "utf8mb4_uca1400_ai_ci"
              : "utf8mb4_0900_ai_ci");
      for (String collation : collations) {
        assertAgrees("varchar(99) COLLATE " + collation, "INSERT IGNORE");
      }
      run("CREATE TABLE ch_is_c (k varchar(9) COLLATE utf8mb4_lithuanian_ci)");
      assertThatThrownBy(() -> JdbcKeys.of(db, "ch_is_c", "k"))
          .hasMessageContaining("give a normalizer");
    }
  }

  @Test
  void postgres() throws Exception {
    try (Database postgres = Database.postgres()) {
      run(pool(postgres.url(), 1), "CREATE DATABASE utf TEMPLATE template0 LOCALE 'C.UTF-8'");
      db = pool(postgres.url().replace("/postgres?", "/utf?") + "&stringtype=unspecified", 2);
      run("CREATE EXTENSION citext");
      assertAgrees("citext", "INSERT");
      for (String level : List.of("level1", "level2")) {
        run(
            "CREATE COLLATION %s (provider = icu, locale = 'und-u-ks-%1$s', deterministic = false)"
                .formatted(level));
        assertAgrees("text COLLATE " + level, "INSERT");
      }
    }
  }

  private void assertAgrees(String type, String insert) throws SQLException {
    run(
        "DROP TABLE IF EXISTS words",
        "CREATE TABLE words (k " + type + ")",
        "CREATE INDEX spelt ON words (k)");
    JdbcKeys keys = JdbcKeys.of(db, "words", "k");
    int others = 0;
    try (Connection connection = db.getConnection();
        PreparedStatement add = connection.prepareStatement(insert + " INTO words VALUES (?)");
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      for (String text : spellings()) {
        add.setString(1, text);
        add.addBatch();
      }
      add.executeBatch();
      for (ResultSet pair =
              statement.executeQuery("SELECT a.k, b.k FROM words a JOIN words b ON a.k = b.k");
          pair.next(); ) {
        others += pair.getString(1).equals(pair.getString(2)) ? 0 : 1;
        assertThat(hashes(keys, pair.getString(1)))
            .as("%s finds %s by %s", type, pair.getString(1), pair.getString(2))
            .containsAnyElementsOf(hashes(keys, pair.getString(2)));
      }
      connection.commit();
    }
    assertThat(others).isGreaterThan(WORDS);
    for (String other : List.of("anne", "an", "ann1", "a.nn", "анн")) {
      assertThat(hashes(keys, "ann"))
          .as("%s and %s", type, other)
          .doesNotContainAnyElementsOf(hashes(keys, other));
    }
  }

  /** A guard's filter trims its keys. */
  private static List<Long> hashes(JdbcKeys keys, String text) {
    return keys.forms(text).stream()
        .map(form -> KeyHasher.DEFAULT.withTrim(true).hash(form, 0, form.length))
        .toList();
  }

  private static Set<String> spellings() {
    Random random = new Random(1);
    Set<String> all = new LinkedHashSet<>();
    for (int word = 0; word < WORDS; word++) {
      int[] places = random.ints(1 + random.nextInt(3), 0, ALIKE.size()).toArray();
      String any = random.nextInt(3) == 0 ? Character.toString(random.nextInt(0x21, 0x3400)) : "";
      for (int i = 0; i < SPELLINGS; i++) {
        StringBuilder parts = new StringBuilder(any);
        for (int place : places) {
          List<String> texts = ALIKE.get(place);
          parts.append(texts.get(random.nextBoolean() ? 0 : random.nextInt(texts.size())));
        }
        String text = parts.toString();
        all.add(
            switch (random.nextInt(6)) {
              case 0 -> text.toUpperCase(Locale.ROOT);
              case 1 -> text.toLowerCase(Locale.ROOT);
              case 2 -> Normalizer.normalize(text, Normalizer.Form.NFKD);
              case 3 -> text + " ";
              default -> text;
            });
      }
    }
    return all;
  }
}
