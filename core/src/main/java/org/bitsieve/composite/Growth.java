package org.bitsieve.composite;

import org.bitsieve.filter.internal.Rates;

/** How a growing filter shares its rate among its layers. */
final class Growth {
  /*
   * Most filters never grow, so the first layer gets most of the rate and stays small. Later shares
   * shrink slowly, since every halving costs each key 1.5 bits. They sum to 95%, and the rest pays
   * for the hash's floor as keys arrive.
   */
  private static final double FIRST_SHARE = 0.7;
  private static final double LATER_SHARES = 0.25;
  private static final double TIGHTENING = 0.88;

  private Growth() {}

  /** Returns the rate of a layer, counted from 0. */
  static double rate(long firstCapacity, double fpp, int layer) {
    double share =
        layer == 0
            ? FIRST_SHARE
            : LATER_SHARES * (1 - TIGHTENING) * StrictMath.pow(TIGHTENING, layer - 1);
    return share * Rates.budget(firstCapacity, fpp);
  }

  /** Tells whether this many layers, holding this many keys, still keep the rate. */
  static boolean allows(long firstCapacity, double fpp, int layers, double keys) {
    double sum = Rates.floor(keys);
    for (int layer = 0; layer < layers; layer++) {
      sum += rate(firstCapacity, fpp, layer);
    }
    return sum <= fpp && rate(firstCapacity, fpp, layers - 1) > Rates.floor(1);
  }
}
