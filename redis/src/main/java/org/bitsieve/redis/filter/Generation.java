package org.bitsieve.redis.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.BloomShape;

/**
 * One table of a shared filter: the words of a {@code bloom} file, cut into pieces between windows.
 *
 * @param side 0 or 1: generations alternate between two sets of keys, so none can be left behind
 *     unseen
 */
public record Generation(long id, int side, int pieceWords, KeyHasher hasher, BloomShape shape) {
  /** With its header a piece is at most 1 MiB, which takes Redis well under a millisecond. */
  private static final int MAX_PIECE_WORDS = (1 << 17) - 16;

  private static final int MIN_PIECE_WORDS = 1 << 10;

  /** Enough to spread over a cluster, and few enough that a batch has many keys for each. */
  private static final int USUAL_PIECES = 32;

  private static final SecureRandom IDS = new SecureRandom();

  /** An id is the time in milliseconds, and then this many random bits. */
  private static final int RANDOM_BITS = 20;

  /** Ids rise, so that a client that stalled cannot undo the work of a later one. */
  static long idAfter(long lastId) {
    return Math.max(lastId, System.currentTimeMillis() << RANDOM_BITS)
        + 1
        + IDS.nextInt(1 << RANDOM_BITS);
  }

  static Generation create(long lastId, int side, KeyHasher hasher, BloomShape shape) {
    if (hasher.type() != null) {
      throw new IllegalArgumentException(
          "a filter in Redis cannot hold keys as " + hasher.type() + "; serve its file instead");
    }
    int window = shape.windowWords();
    long wanted =
        Math.max(MIN_PIECE_WORDS, Math.min(MAX_PIECE_WORDS, shape.words() / USUAL_PIECES));
    return new Generation(idAfter(lastId), side, (int) (wanted - wanted % window), hasher, shape);
  }

  /** Returns the time since it was begun. */
  public Duration age() {
    return Duration.ofMillis(Math.max(0, System.currentTimeMillis() - (id >> RANDOM_BITS)));
  }

  int pieces() {
    return Math.toIntExact((shape.words() + pieceWords - 1) / pieceWords);
  }

  long firstWord(int piece) {
    return (long) piece * pieceWords;
  }

  int wordsIn(int piece) {
    return (int) Math.min(pieceWords, shape.words() - firstWord(piece));
  }

  /** The hash tag comes first, so that braces in a name cannot move a piece to another slot. */
  static byte[] key(String name, int side, int piece) {
    String tag = Integer.toHexString(name.hashCode()) + ":" + piece;
    return ("bitsieve:{" + tag + "}:" + side + ":" + name).getBytes(UTF_8);
  }

  String encode() {
    long options =
        (hasher.trims() ? 1L : 0) + (hasher.ignoresCase() ? 2 : 0) + (hasher.isNumeric() ? 4 : 0);
    Stream<Number> head = Stream.of(id, side, pieceWords, hasher.seed(), options, shape.words());
    return Stream.concat(head, shape.params().stream()).map(String::valueOf).collect(joining(" "));
  }

  static Generation decode(String text) {
    List<Long> n = Stream.of(text.split(" ", -1)).map(Long::valueOf).toList();
    BloomShape shape = BloomShape.decode(n.get(5), n.subList(6, n.size()));
    if (n.get(0) <= 0
        || (n.get(1) & ~1) != 0
        || n.get(2) < 1
        || n.get(2) > MAX_PIECE_WORDS
        || n.get(2) % shape.windowWords() != 0
        || (n.get(4) & ~7) != 0) {
      throw new IllegalArgumentException("impossible parameters");
    }
    KeyHasher hasher =
        KeyHasher.DEFAULT
            .withSeed(n.get(3))
            .withTrim((n.get(4) & 1) != 0)
            .withIgnoreCase((n.get(4) & 2) != 0)
            .withNumeric((n.get(4) & 4) != 0);
    return new Generation(n.get(0), n.get(1).intValue(), n.get(2).intValue(), hasher, shape);
  }
}
