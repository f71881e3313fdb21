package org.bitsieve.cuckoo;

import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.internal.growing.Slots;
import org.bitsieve.internal.growing.Windows;

/**
 * Where a key may lie in a cuckoo table with overlapping windows (Schmitz, Zentgraf and Rahmann,
 * arXiv 2505.05847): in either slot of either of two windows.
 *
 * @param width the bits of a slot
 * @param extraBits the fingerprint bits that a later layer, in a file of release 0.1, has beyond
 *     the first's
 */
record Geometry(long capacity, long windows, int width, int extraBits) implements Windows {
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
    if (windows > MAX_WINDOWS) {
      throw Rates.tooLarge(capacity);
    }
    for (int width = MIN_WIDTH; width <= MAX_WIDTH; width++) {
      Geometry geometry = new Geometry(capacity, (long) windows, width, 0);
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

  long words() {
    return Slots.words(windows, width);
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
    long past = first + distance(fingerprint) - windows;
    return past + (windows & (past >> 63));
  }

  @Override
  public long otherWindow(long window, long item) {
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
