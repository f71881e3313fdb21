package org.bitsieve.internal.sizing;

import org.bitsieve.filter.FilterFullException;

/** How a growing filter shares its rate between its first table and the one that expands. */
public final class Growth {
  /*
   * Most filters never grow, so the first table gets most of the rate and stays small.
   */
  private static final double FIRST_SHARE = 0.7;
  private static final double LATER_SHARE = 0.25;

  /** The part of its rate that a growing filter can use. An expiring filter uses the rest. */
  public static final double USED_SHARE = FIRST_SHARE + LATER_SHARE;

  /** Release 0.1 grew by layers, each of which left this much of the later share. */
  private static final double LEFT_BY_A_LAYER = 0.88;

  /** The largest growth factor that a caller or a file may give. Only 0 or not 0 matters. */
  public static final int MAX = 1 << 15;

  public static final int DEFAULT = 2;

  private Growth() {}

  public static void check(int growth) {
    if (growth < 1 || growth > MAX) {
      throw new IllegalArgumentException("the growth must be from 1 to " + MAX + ", not " + growth);
    }
  }

  public static double firstRate(long capacity, double fpp) {
    return FIRST_SHARE * Rates.budget(capacity, fpp);
  }

  /**
   * Returns the rate of the table that expands, beside so many fixed ones with this capacity in
   * all.
   *
   * @throws FilterFullException if they leave none
   */
  public static double laterRate(int tables, long capacity, double fpp) {
    double share = LATER_SHARE * StrictMath.pow(LEFT_BY_A_LAYER, tables - 1);
    double rate = share * (fpp - Rates.floor((double) capacity));
    if (rate <= Rates.floor(2)) {
      throw new FilterFullException(capacity, "it cannot grow further at this rate");
    }
    return rate;
  }
}
