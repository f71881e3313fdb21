package org.bitsieve.cuckoo;

import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.kernel.Mix;

/**
 * Where a key may lie in a cuckoo table with overlapping windows (Schmitz, Zentgraf and Rahmann,
 * arXiv 2505.05847): in either slot of either of two windows, where window {@code i} is slots
 * {@code i} and {@code i + 1}. A slot holds the fingerprint, then a bit for which window it is,
 * then a bit for which of its slots; 0 is empty.
 *
 * @param width the bits of a slot
 * @param extraBits the fingerprint bits that a later layer has beyond the first's
 */
record Geometry(long capacity, long windows, int width, int extraBits) {
  static final int MIN_WIDTH = 7;
  static final int MAX_WIDTH = 63;
  static final long MAX_WINDOWS = 1L << 40;

  /** Windows of two slots fill to 96.5% at best, and inserts slow down well before that. */
  private static final double LOAD = 0.935;

  private static final double MAX_LOAD = 0.96;

  /** Keeps a key's windows near each other, so that a table on disk can be filled by region. */
  private static final long MAX_DISTANCE = 1 << 16;

  static Geometry first(long keys, double rate) {
    long capacity = Rates.capacity(keys);
    // The slack covers the unevenness of a small table.
    double windows = capacity / LOAD + 2 * Math.sqrt((double) capacity) + 4;
    return narrowest((double) capacity, windows, rate, MIN_WIDTH, 0);
  }

  /**
   * Returns a later layer. Its window and fingerprint of a key determine this layer's, as its
   * windows split these evenly and its fingerprints only add bits.
   */
  Geometry next(int growth, double rate) {
    return narrowest(
        (double) capacity * growth, (double) windows * growth, rate, width, width - extraBits);
  }

  private static Geometry narrowest(
      double capacity, double windows, double rate, int fromWidth, int baseWidth) {
    if (windows > MAX_WINDOWS) {
      throw Rates.tooLarge((long) capacity);
    }
    for (int width = fromWidth; width <= MAX_WIDTH; width++) {
      Geometry geometry =
          new Geometry(
              (long) capacity, (long) windows, width, baseWidth == 0 ? 0 : width - baseWidth);
      if (geometry.rate(geometry.limit()) <= rate) {
        return geometry;
      }
    }
    throw new IllegalArgumentException("a rate of " + rate + " needs too wide a fingerprint");
  }

  /** Returns the most distinct keys that it may hold. */
  long limit() {
    return Math.max(capacity, (long) (MAX_LOAD * windows));
  }

  /** A false positive has the first window and the fingerprint of a key that is held. */
  double rate(long keys) {
    return keys / (windows * Math.scalb((double) baseFingerprints(), extraBits));
  }

  /** Includes a slot past the last window's, and a word so that any slot can be read as two. */
  long words() {
    return ((windows + 1) * width + 63) / 64 + 1;
  }

  private long baseFingerprints() {
    return (1L << (width - extraBits - 2)) - 1;
  }

  long window(long hash) {
    return Mix.reduce(hash, windows);
  }

  long fingerprint(long hash) {
    long base = 1 + Mix.reduce(hash * Mix.GOLDEN, baseFingerprints());
    return extraBits == 0
        ? base
        : base << extraBits | Mix.draw(hash, 0) >>> (Long.SIZE - extraBits);
  }

  long secondWindow(long first, long fingerprint) {
    return otherWindow(first, fingerprint << 2);
  }

  /** Returns the other window of an item that lies in this one. */
  long otherWindow(long window, long item) {
    long distance = distance(item >>> 2);
    // Going back from the second window is going the rest of the way round.
    long past = window + distance + (-((item >>> 1) & 1) & (windows - 2 * distance)) - windows;
    return past + (windows & (past >> 63));
  }

  /** At least 2 either way round, so that a key's four slots are distinct. */
  private long distance(long fingerprint) {
    return 2 + Mix.reduce(Mix.scramble(fingerprint), Math.min(windows - 3, MAX_DISTANCE));
  }
}
