package org.bitsieve.internal.filter;

import java.util.Locale;

/** The limits on capacity and rate that every hashed kind shares. */
public final class Rates {
  private Rates() {}

  /** Returns the chance that an absent key has the same 64-bit hash as one of these keys. */
  public static double floor(double keys) {
    return keys * 0x1p-64;
  }

  /** Checks a capacity. One of 0, as for an empty list, is taken as 1. */
  public static long capacity(long keys) {
    if (keys < 0) {
      throw new IllegalArgumentException("the capacity cannot be negative: " + keys + " keys");
    }
    return Math.max(1, keys);
  }

  /** Checks a request, and returns the part of the rate that the hash's floor leaves to tables. */
  public static double budget(long capacity, double fpp) {
    if (!(fpp > 0 && fpp < 1)) {
      throw new IllegalArgumentException(
          "the false-positive rate must be above 0 and below 1, not " + fpp);
    }
    double floor = floor((double) capacity(capacity));
    if (fpp <= floor) {
      throw new IllegalArgumentException(
          String.format(
              Locale.ROOT,
              "a rate of %.2g is impossible for %,d keys: their 64-bit hashes alone collide at %.2g",
              fpp,
              capacity,
              floor));
    }
    return fpp - floor;
  }

  public static IllegalArgumentException tooLarge(long capacity) {
    return new IllegalArgumentException(
        String.format(
            Locale.ROOT, "%,d keys at this rate need more than the limit of 8 TiB", capacity));
  }
}
