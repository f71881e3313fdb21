package org.bitsieve.internal.scan;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which spellings a text column finds equal, as the database itself reports. */
final class Collation {
  /*
   * A user's normalizer must cover each kind of difference that the column ignores. But Java and
   * the database still disagree on single letters, such as the dotted capital I. So the database
   * also ranks every character, and fold() replaces each by one spelling of its rank.
   */
  private record Difference(String kind, String one, String other) {}

  private static final List<Difference> DIFFERENCES =
      List.of(
          new Difference("letter case", "a", "A"),
          new Difference("letter case", "\u00E9", "\u00C9"),
          new Difference("letter case", "\u0436", "\u0416"),
          new Difference("accents", "e", "\u00E9"),
          new Difference("accents", "u", "\u00FC"),
          new Difference("accents", "o", "\u00F8"),
          new Difference("Unicode composition", "\u00E9", "e\u0301"),
          new Difference("ligatures", "ss", "\u00DF"),
          new Difference("ligatures", "s", "\u00DF"),
          new Difference("ligatures", "ae", "\u00E6"),
          new Difference("umlauts", "ue", "\u00FC"),
          new Difference("letter width", "a", "\uFF41"),
          new Difference("kana", "\u3042", "\u30A2"),
          new Difference("invisible characters", "ab", "a\u200Bb"),
          new Difference("punctuation", "ab", "a-b"),
          new Difference("doubled letters", "ccs", "cscs"),
          new Difference("digraphs", "c", "ch"),
          new Difference("leading zeros", "a1", "a01"),
          new Difference("emoji", "\uD83D\uDE00", "\uD83C\uDF63"));

  /** A replacement may hold letters that have replacements of their own. */
  private static final int MAX_FOLDS = 4;

  private final Map<Integer, String> replacements;

  private Collation(Map<Integer, String> replacements) {
    this.replacements = replacements;
  }

  /**
   * Asks the database about a column, and returns the texts under which it may have a key. The
   * first is the user's own, which also serves code that normalizes a key before it queries. Any
   * second joins whatever else the column finds equal.
   *
   * @throws IllegalArgumentException if the normalizer misses a kind of difference that it ignores
   */
  static Function<String, List<String>> of(
      Session session, KeyColumns columns, Column column, @Nullable UnaryOperator<String> given)
      throws SQLException {
    String query = columns.rankQuery(session, column);
    List<Difference> ignored = new ArrayList<>();
    for (Difference d : DIFFERENCES) {
      int[] ranks = rank(session, query, List.of(d.one, d.other));
      if (ranks[0] == ranks[1]) {
        ignored.add(d);
      }
    }
    if (ignored.isEmpty()) {
      return text -> List.of(given == null ? text : given.apply(text));
    }
    List<String> spellings = spellings();
    UnaryOperator<String> normalizer =
        given != null
            ? given
            : new LearnedNormalizer(
                spellings, texts -> ranksByText(session, query, List.copyOf(texts)));
    for (Difference d : ignored) {
      if (!normalizer.apply(d.one).equals(normalizer.apply(d.other))
          || (normalizer instanceof LearnedNormalizer learned && !learned.isUsual())) {
        throw new IllegalArgumentException(
            String.format(
                "%s.%s ignores %s (it finds \"%s\" by \"%s\"), so a filter would deny rows that it has; give a normalizer that makes them one key",
                columns.table, column.quoted(), d.kind, d.one, d.other));
      }
    }
    if (given == null) {
      return text -> List.of(normalizer.apply(text));
    }
    Collation collation = of(spellings, rank(session, query, spellings));
    return text -> {
      String own = given.apply(text);
      String collated = given.apply(collation.fold(text));
      return own.equals(collated) ? List.of(own) : List.of(own, collated);
    };
  }

  private static Map<String, Integer> ranksByText(Session session, String query, List<String> texts)
      throws SQLException {
    int[] ranks = rank(session, query, texts);
    return IntStream.range(0, ranks.length).boxed().collect(toMap(texts::get, i -> ranks[i]));
  }

  /** Returns the empty text first, then characters and the sequences that they may stand for. */
  private static List<String> spellings() {
    Set<String> all = new LinkedHashSet<>(List.of(""));
    for (int c = 1; c <= Character.MAX_CODE_POINT; c++) {
      String one = Character.toString(c);
      // Past the first two planes are only ideographs, private use and the tags of plane 14.
      boolean listed = c < 0x20000 || c >> 12 == 0xE0 || c >> 11 == 0x2F800 >> 11;
      if (listed && Character.getType(c) != Character.SURROGATE) {
        all.add(one);
        all.add(Normalizer.normalize(one, Normalizer.Form.NFD));
        all.add(Normalizer.normalize(one, Normalizer.Form.NFKD));
        all.add(one.toUpperCase(Locale.ROOT));
      }
    }
    for (char first = 'a'; first <= 'z'; first++) {
      for (char second = 'a'; second <= 'z'; second++) {
        all.add("" + first + second);
      }
    }
    return List.copyOf(all);
  }

  private static Collation of(List<String> spellings, int[] ranks) {
    Map<Integer, List<Integer>> byRank =
        IntStream.range(0, ranks.length).boxed().collect(groupingBy(i -> ranks[i]));
    Map<Integer, String> ignored = new HashMap<>();
    for (int i = 0; i < ranks.length; i++) {
      if (ranks[i] == ranks[0] && isOneCharacter(spellings.get(i))) {
        ignored.put(spellings.get(i).codePointAt(0), "");
      }
    }
    Collation withoutIgnored = new Collation(ignored);
    Map<Integer, String> replacements = new HashMap<>();
    for (List<Integer> equal : byRank.values()) {
      List<String> texts = equal.stream().map(spellings::get).toList();
      // The longest, since a sequence cannot be folded into one character letter by letter.
      String chosen =
          Collections.min(
              texts.stream().map(withoutIgnored::fold).toList(),
              Comparator.<String>comparingInt(text -> -text.codePointCount(0, text.length()))
                  .thenComparing(Comparator.naturalOrder()));
      for (String text : texts) {
        if (isOneCharacter(text) && !text.equals(chosen)) {
          replacements.put(text.codePointAt(0), chosen);
        }
      }
    }
    replacements.putAll(ignored);
    return new Collation(replacements);
  }

  private static boolean isOneCharacter(String text) {
    return text.codePointCount(0, text.length()) == 1;
  }

  /** Gives equal texts one rank. A text that the column cannot hold gets a rank of its own. */
  private static int[] rank(Session session, String query, List<String> texts) throws SQLException {
    int[] ranks = IntStream.range(0, texts.size()).map(i -> -1 - i).toArray();
    try (PreparedStatement statement = session.prepare(query)) {
      statement.setString(1, probes(texts));
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          ranks[rows.getInt(1) - 1] = rows.getInt(2);
        }
      }
    } catch (SQLException e) {
      // A data exception: the database's encoding lacks a character.
      if (!String.valueOf(e.getSQLState()).startsWith("22")) {
        throw e;
      }
      session.rollBack();
    }
    return ranks;
  }

  /** Returns a JSON array in ASCII. Each text is put between letters, as it would be in a key. */
  private static String probes(List<String> texts) {
    StringBuilder json = new StringBuilder();
    for (String text : texts) {
      json.append(json.isEmpty() ? "[\"q" : ",\"q");
      text.chars().forEach(c -> json.append("\\u").append(HexFormat.of().toHexDigits((char) c)));
      json.append("q\"");
    }
    return json.append(']').toString();
  }

  /** Returns one text for all that differ only by characters that the column finds equal. */
  String fold(String text) {
    StringBuilder folded = new StringBuilder(text.length());
    fold(text, MAX_FOLDS, folded);
    return folded.toString();
  }

  private void fold(String text, int depth, StringBuilder folded) {
    for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
      c = text.codePointAt(i);
      String replacement = depth == 0 ? null : replacements.get(c);
      if (replacement == null) {
        folded.appendCodePoint(c);
      } else {
        fold(replacement, depth - 1, folded);
      }
    }
  }
}
