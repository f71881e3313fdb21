package org.bitsieve.internal.bloom;

import org.bitsieve.internal.base.Mix;

/** The bits that a key sets in two words: one pattern of three, rotated apart for each word. */
final class PairBits {
  /*
   * A lookup is as fast as the processor can run ahead to the next key's cache miss. So the masks
   * take few instructions, and fewer still wait for the words.
   */

  // Where each choice starts in a key's bits. Rotations use only the low six bits of a distance.
  private static final int LOW_BIT = 39;
  private static final int HIGH_BIT = 44;
  private static final int FIRST_TURN = 49;
  private static final int SECOND_TURN = 55;

  private PairBits() {}

  /** Returns a value whose top 25 bits choose the second word and the masks. */
  static long of(long hash) {
    // The hash's own top bits choose the line, so they are the same for all the keys in it.
    return hash * Mix.GOLDEN;
  }

  static long firstMask(long bits) {
    return Long.rotateRight(pattern(bits), firstTurn(bits));
  }

  static long secondMask(long bits) {
    return Long.rotateRight(pattern(bits), secondTurn(bits));
  }

  static boolean allSet(long bits, long first, long second) {
    return Mix.isZero((firstMask(bits) & ~first) | (secondMask(bits) & ~second));
  }

  static int firstTurn(long bits) {
    return (int) (bits >>> FIRST_TURN);
  }

  static int secondTurn(long bits) {
    return (int) (bits >>> SECOND_TURN);
  }

  /** The pattern has bit 0, this bit and {@link #highBit}. */
  static int lowBit(long bits) {
    return 1 + ((int) (bits >>> LOW_BIT) & 31);
  }

  static int highBit(long bits) {
    return 32 + ((int) (bits >>> HIGH_BIT) & 31);
  }

  private static long pattern(long bits) {
    return 1 | 2L << ((bits >>> LOW_BIT) & 31) | 1L << 32 << ((bits >>> HIGH_BIT) & 31);
  }
}
