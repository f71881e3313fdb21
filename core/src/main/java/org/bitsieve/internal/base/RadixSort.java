package org.bitsieve.internal.base;

/**
 * Sorts integers by only those bits in which they differ. The JDK's sort takes several times as
 * long.
 */
public final class RadixSort {
  private static final int MAX_DIGIT_BITS = 11;

  private RadixSort() {}

  /**
   * Returns an array that starts with the first {@code count} values in order: this one, or
   * another.
   */
  public static long[] sort(long[] values, int count) {
    return sort(values, count, 0);
  }

  /** The same, but values that differ only in their lowest {@code ignoredBits} keep their order. */
  public static long[] sort(long[] values, int count, int ignoredBits) {
    long differing = 0;
    boolean isSorted = true;
    for (int i = 1; i < count; i++) {
      differing |= values[i] ^ values[0];
      isSorted &= values[i] >= values[i - 1];
    }
    if (isSorted || differing >>> ignoredBits == 0) {
      return values;
    }
    int bits = Long.SIZE - Long.numberOfLeadingZeros(differing) - ignoredBits;
    int passes = (bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
    int digitBits = (bits + passes - 1) / passes;
    long[] from = values;
    long[] to = new long[count];
    for (int pass = 0; pass < passes; pass++) {
      sortByDigit(from, to, count, ignoredBits + pass * digitBits, (1 << digitBits) - 1);
      long[] sorted = to;
      to = from;
      from = sorted;
    }
    return from;
  }

  private static void sortByDigit(long[] from, long[] to, int count, int shift, int mask) {
    int[] starts = new int[mask + 2];
    for (int i = 0; i < count; i++) {
      starts[1 + digit(from[i], shift, mask)]++;
    }
    for (int digit = 0; digit <= mask; digit++) {
      starts[digit + 1] += starts[digit];
    }
    for (int i = 0; i < count; i++) {
      to[starts[digit(from[i], shift, mask)]++] = from[i];
    }
  }

  private static int digit(long value, int shift, int mask) {
    return (int) ((value ^ Long.MIN_VALUE) >>> shift) & mask;
  }
}
