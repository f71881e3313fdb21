package org.bitsieve.filter.internal;

/** How a growing filter shares its rate among its layers. */
public final class Growth {
  /*
   * Most filters never grow, so the first layer gets most of the rate and stays small. Later shares
   * shrink slowly, since every halving costs each key 1.5 bits. They sum to 95%, and the rest pays
   * for the hash's floor as keys arrive.
   */
  private static final double FIRST_SHARE = 0.7;
  private static final double LATER_SHARES = 0.25;
  private static final double TIGHTENING = 0.88;

  /** The most that a layer may be, as a multiple of the one before. */
  public static final int MAX = 1 << 15;

  private Growth() {}

  public static void check(int growth) {
    if (growth < 1 || growth > MAX) {
      throw new IllegalArgumentException("the growth must be from 1 to " + MAX + ", not " + growth);
    }
  }

  /** Returns the rate of a layer, counted from 0. */
  public static double rate(long firstCapacity, double fpp, int layer) {
    double share =
        layer == 0
            ? FIRST_SHARE
            : LATER_SHARES * (1 - TIGHTENING) * StrictMath.pow(TIGHTENING, layer - 1);
    return share * Rates.budget(firstCapacity, fpp);
  }

  /** Tells whether this many layers, holding this many keys, still keep the rate. */
  public static boolean allows(long firstCapacity, double fpp, int layers, double keys) {
    double sum = Rates.floor(keys);
    if (sum >= fpp) {
      return false;
    }
    for (int layer = 0; layer < layers; layer++) {
      sum += rate(firstCapacity, fpp, layer);
    }
    return sum <= fpp && rate(firstCapacity, fpp, layers - 1) > Rates.floor(1);
  }
}
