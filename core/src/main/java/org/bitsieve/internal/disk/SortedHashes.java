package org.bitsieve.internal.disk;

import java.util.Arrays;

/** Sorts hashes that share their top bits, in unsigned order, and drops the repeats. */
final class SortedHashes {
  private static final int SHORT = 24;

  private SortedHashes() {}

  /** Returns the distinct ones among the first {@code count}; {@code sharedBits} is 1 to 63. */
  static long[] distinct(long[] hashes, int count, int sharedBits) {
    // Hashes are uniform, so counting them by their next bits leaves about one in each group.
    int bits = Math.max(1, Integer.SIZE - 1 - Integer.numberOfLeadingZeros(count));
    int[] starts = new int[(1 << bits) + 1];
    for (int i = 0; i < count; i++) {
      starts[(int) (hashes[i] << sharedBits >>> (Long.SIZE - bits))]++;
    }
    boolean crowded = starts[0] > SHORT;
    for (int group = 1; group < starts.length; group++) {
      crowded |= starts[group] > SHORT;
      starts[group] += starts[group - 1];
    }
    long[] sorted = new long[count];
    for (int i = 0; i < count; i++) {
      sorted[--starts[(int) (hashes[i] << sharedBits >>> (Long.SIZE - bits))]] = hashes[i];
    }
    // They share their sign bit, so signed order is unsigned order.
    for (int group = 0; crowded && group < starts.length - 1; group++) {
      Arrays.sort(sorted, starts[group], starts[group + 1]);
    }
    int size = 0;
    for (int i = 0; i < count; i++) {
      long hash = sorted[i];
      int at = size;
      while (at > 0 && sorted[at - 1] > hash) {
        at--;
      }
      if (at == 0 || sorted[at - 1] != hash) {
        for (int j = size++; j > at; j--) {
          sorted[j] = sorted[j - 1];
        }
        sorted[at] = hash;
      }
    }
    return size == count ? sorted : Arrays.copyOf(sorted, size);
  }
}
