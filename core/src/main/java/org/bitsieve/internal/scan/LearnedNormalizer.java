package org.bitsieve.internal.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Gives one text for all that a column finds equal, from what the database says of each character.
 *
 * <p>It is sure only of texts that equal some text in plain letters: ASCII, Greek, Cyrillic and the
 * common ideographs. All others get one and the same text, so they pass if any of them is stored.
 */
final class LearnedNormalizer implements UnaryOperator<String> {
  private static final String UNSURE = "\uFFFD";

  /** The plain letters that a character may stand for several of, without their capitals. */
  private static final List<String> ALPHABET =
      IntStream.concat(
              IntStream.rangeClosed(' ', '~').filter(c -> c < 'A' || c > 'Z'),
              IntStream.concat(
                  IntStream.rangeClosed('\u03B1', '\u03C9'),
                  IntStream.rangeClosed('\u0430', '\u044F')))
          .mapToObj(Character::toString)
          .toList();

  // These sort below and above all of the alphabet.
  private static final String LOW = "\t";
  private static final String HIGH = "\u9FA5";

  /** After an l, Unicode's collation ignores it. Here it is ignored everywhere. */
  private static final String MIDDLE_DOT = "\u00B7";

  private static final int MAX_EXPANSION = 8;

  /**
   * Gives equal texts one rank, in the column's order; and a negative one to any it cannot hold.
   */
  interface Ranks {
    Map<String, Integer> of(Collection<String> texts) throws SQLException;
  }

  /** What each character that it is sure of stands for. */
  private final Map<Integer, String> folds = new HashMap<>();

  private final Set<Integer> ignored = new HashSet<>(Set.of(0));
  private final boolean isUsual;

  LearnedNormalizer(List<String> spellings, Ranks database) throws SQLException {
    Set<String> probes = new LinkedHashSet<>(spellings);
    probes.addAll(bounds(""));
    Map<String, Integer> ranks = database.of(probes);
    Map<Integer, List<String>> equal =
        spellings.stream().collect(groupingBy(text -> rank(ranks, text)));
    for (String nothing : List.of("", MIDDLE_DOT)) {
      characters(equal.getOrDefault(rank(ranks, nothing), List.of()))
          .forEach(c -> ignored.add(c.codePointAt(0)));
    }
    Map<String, String> plain = new HashMap<>();
    Map<String, String> unknown = new HashMap<>();
    equal.forEach((rank, texts) -> sort(rank < 0 ? List.of() : texts, plain, unknown));
    findExpansions(unknown, ranks, database, plain);
    // An expansion is written in letters that may themselves stand for others.
    plain.forEach(
        (character, letters) -> {
          List<String> parts =
              letters.chars().mapToObj(c -> plain.get(Character.toString(c))).toList();
          if (parts.stream().allMatch(Objects::nonNull)) {
            folds.put(character.codePointAt(0), String.join("", parts));
          }
        });
    ignored.forEach(c -> folds.put(c, ""));
    // Expansions are sought in small letters, and above a character that must count.
    boolean minds =
        rank(ranks, "a") != rank(ranks, "A") && rank(ranks, "e") == rank(ranks, "\u00E9");
    isUsual = !minds && !ignored.contains((int) LOW.charAt(0)) && folds.containsKey((int) 'a');
  }

  /** Tells whether its method holds for this collation. */
  boolean isUsual() {
    return isUsual;
  }

  private static int rank(Map<String, Integer> ranks, String text) {
    return Objects.requireNonNull(ranks.get(text));
  }

  private static List<String> characters(List<String> texts) {
    return texts.stream().filter(text -> text.codePointCount(0, text.length()) == 1).toList();
  }

  /** Puts the characters among some equal texts with their plain spelling, or with the unknown. */
  private void sort(List<String> texts, Map<String, String> plain, Map<String, String> unknown) {
    List<String> counted = texts.stream().map(this::withoutIgnored).toList();
    // Such a spelling is itself unsure, and so must be all that equal it.
    if (counted.stream()
        .anyMatch(
            text ->
                text.length() > 1
                    && text.chars()
                        .anyMatch(c -> Character.getType(c) == Character.NON_SPACING_MARK))) {
      return;
    }
    // The longest, since a sequence cannot be folded into one character letter by letter.
    String chosen =
        counted.stream()
            .filter(text -> text.chars().allMatch(LearnedNormalizer::isPlain))
            .min(
                Comparator.<String>comparingInt(text -> -text.length())
                    .thenComparing(Comparator.naturalOrder()))
            .orElse(null);
    characters(texts)
        .forEach(c -> (chosen == null ? unknown : plain).put(c, chosen == null ? "" : chosen));
  }

  private String withoutIgnored(String text) {
    StringBuilder rest = new StringBuilder();
    text.codePoints().filter(c -> !ignored.contains(c)).forEach(rest::appendCodePoint);
    return rest.toString();
  }

  private static boolean isPlain(int c) {
    return (c >= ' ' && c <= '~')
        || (c >= '\u0391' && c <= '\u03A9')
        || (c >= '\u03B1' && c <= '\u03C9')
        || (c >= '\u0410' && c <= '\u044F')
        || (c >= '\u4E00' && c <= HIGH.charAt(0));
  }

  /** Returns three texts for each letter: the prefix with it, and the bounds of all that go on. */
  private static List<String> bounds(String prefix) {
    List<String> texts = new ArrayList<>();
    ALPHABET.forEach(
        letter ->
            texts.addAll(List.of(prefix + letter, prefix + letter + LOW, prefix + letter + HIGH)));
    return texts;
  }

  /**
   * Spells out characters that Unicode does not decompose, as the sign for "Pts", a letter at a
   * time: one sorts among the texts that start as its expansion does.
   */
  private static void findExpansions(
      Map<String, String> prefixes,
      Map<String, Integer> firstRanks,
      Ranks database,
      Map<String, String> plain)
      throws SQLException {
    Map<String, Integer> ranks = firstRanks;
    for (int length = 1; length <= MAX_EXPANSION && !prefixes.isEmpty(); length++) {
      Map<String, Integer> known = ranks;
      Map<String, int[]> ranges = new HashMap<>();
      Map<String, String> longer = new HashMap<>();
      prefixes.forEach(
          (character, prefix) -> {
            int rank = rank(known, character);
            int[] range =
                ranges.computeIfAbsent(
                    prefix, p -> bounds(p).stream().mapToInt(text -> rank(known, text)).toArray());
            for (int i = 0; i < range.length; i += 3) {
              if (rank == range[i]) {
                plain.put(character, prefix + ALPHABET.get(i / 3));
              } else if (range[i + 1] >= 0 && rank >= range[i + 1] && rank <= range[i + 2]) {
                longer.put(character, prefix + ALPHABET.get(i / 3));
              }
            }
          });
      longer.keySet().removeAll(plain.keySet());
      prefixes = longer;
      Set<String> probes = new LinkedHashSet<>(prefixes.keySet());
      Set.copyOf(prefixes.values()).forEach(prefix -> probes.addAll(bounds(prefix)));
      ranks = probes.isEmpty() ? ranks : database.of(probes);
    }
  }

  @Override
  public String apply(String key) {
    // A driver sends half a surrogate pair as "?". Lower case has two sigmas, chosen by their
    // place.
    String text = new String(key.getBytes(UTF_8), UTF_8).replace('\u03C2', '\u03C3');
    StringBuilder folded = new StringBuilder(text.length());
    for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
      c = text.codePointAt(i);
      String letters = folds.get(c);
      if (letters == null) {
        return UNSURE;
      }
      folded.append(letters);
    }
    return folded.toString();
  }
}
