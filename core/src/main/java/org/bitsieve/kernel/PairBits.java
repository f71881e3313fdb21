package org.bitsieve.kernel;

/** The three bits that a key sets in each of two words. Shifts use only their low six bits. */
public final class PairBits {
  static final int FIRST = 25;
  static final int SECOND = 43;

  private PairBits() {}

  /** Returns a value whose top 39 bits choose the second word and the six bits. */
  public static long of(long hash) {
    // The hash's own top bits choose the line, so they are the same for all the keys in it.
    return hash * Mix.GOLDEN;
  }

  public static long firstMask(long bits) {
    return mask(bits, FIRST);
  }

  public static long secondMask(long bits) {
    return mask(bits, SECOND);
  }

  public static boolean allSet(long bits, long first, long second) {
    return (probe(first, bits, FIRST) & probe(second, bits, SECOND) & 1) != 0;
  }

  private static long mask(long bits, int at) {
    return 1L << (bits >>> at) | 1L << (bits >>> (at + 6)) | 1L << (bits >>> (at + 12));
  }

  private static long probe(long word, long bits, int at) {
    return word >>> (bits >>> at) & word >>> (bits >>> (at + 6)) & word >>> (bits >>> (at + 12));
  }
}
