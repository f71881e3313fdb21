package org.bitsieve.internal.bloom;

import static java.lang.StrictMath.exp;
import static java.lang.StrictMath.expm1;
import static java.lang.StrictMath.log1p;
import static java.lang.StrictMath.pow;
import static java.lang.StrictMath.sqrt;

import java.util.function.IntToDoubleFunction;

/** What a number of random keys does to a layout: the bits they set and the rate they give. */
final class RateModel {
  /*
   * Blocks get unequal numbers of keys, and the crowded ones cause most false positives, so a
   * blocked layout's rate is averaged over the distribution of loads. StrictMath gives every JVM
   * the same sizes, which filters built apart need in order to merge.
   */

  /** A line with this many keys passes every probe. */
  private static final int SATURATED = 1024;

  private static final double[] PAIR_HIT = new double[SATURATED + 1];
  private static final double[] LINE_HIT = new double[SATURATED + 1];

  static {
    // clear[i] is the chance that i given bits of one word are all clear.
    double[] clear = {1, 1, 1, 1};
    double bitClear = 1;
    for (int keys = 0; keys < SATURATED; keys++) {
      double three = 1 - 3 * clear[1] + 3 * clear[2] - clear[3];
      // A key's two words share a pattern, which was measured to add up to 1.5% to the rate.
      PAIR_HIT[keys] = Math.min(1, 1.015 * power(three, 2));
      LINE_HIT[keys] = power(1 - bitClear, 8);
      for (int i = 1; i < clear.length; i++) {
        clear[i] *= 0.75 + 0.25 * (64 - i) * (63 - i) * (62 - i) / (64 * 63 * 62);
      }
      bitClear *= 63 / 64.0;
    }
    PAIR_HIT[SATURATED] = 1;
    LINE_HIT[SATURATED] = 1;
  }

  private RateModel() {}

  /** Returns the expected false-positive rate, without the hash's floor. */
  static double rate(Layout layout, double keys) {
    if (layout instanceof PairLayout pair) {
      return overPoisson(keys / pair.lines(), load -> hit(PAIR_HIT, load));
    }
    if (layout instanceof LineLayout line) {
      return overPoisson(
          keys / line.windows(), load -> power(sliceHit(load, line.sliceLines()), line.slices()));
    }
    return power(setBits(layout, keys) / layout.bits(), layout.hashes());
  }

  /** Returns a multiple of the expected rate that over 99% of key sets stay under. */
  static double spread(Layout layout, double keys) {
    if (layout instanceof ClassicLayout) {
      // Its rate follows from the number of set bits alone, and that is capped.
      return 1;
    }
    double[] hits = layout instanceof PairLayout ? PAIR_HIT : LINE_HIT;
    int slices = layout instanceof LineLayout line ? line.slices() : 1;
    double lines = (double) layout.words() / Layout.LINE_WORDS / slices;
    double mean = overPoisson(keys / lines, load -> hit(hits, load));
    double square = overPoisson(keys / lines, load -> power(hit(hits, load), 2));
    // The 1.1 allows for lines of equal load differing in which bits coincide.
    double relativeVariance = 1.1 * square / (mean * mean) - 1;
    // The mean over a few lines is skewed like a log-normal. Markov's bound caps the factor.
    return Math.min(100, exp(2.6 * sqrt(slices * log1p(relativeVariance / lines))));
  }

  /** Returns a number of set bits that this many keys pass with a chance below about 10^-12. */
  static long setBitsBound(Layout layout, long keys) {
    double most = (double) keys * layout.hashes();
    double load = most / layout.bits();
    double occupancy = layout.bits() * exp(-load) * (-expm1(-load) - load * exp(-load));
    double ownCollisions = most - keys * bitChance(layout) * layout.bits();
    // The 1.5 covers what sharing a line adds to the variance of independent bits.
    double deviation = sqrt(Math.max(0, 1.5 * occupancy + ownCollisions * exp(-load)));
    return (long) Math.min(most, setBits(layout, (double) keys) + 7 * deviation + layout.hashes());
  }

  /** Returns the number of keys that is expected to set this many bits. */
  static double keys(Layout layout, long setBits) {
    return log1p(-(double) setBits / layout.bits()) / log1p(-bitChance(layout));
  }

  private static double setBits(Layout layout, double keys) {
    return layout.bits() * -expm1(keys * log1p(-bitChance(layout)));
  }

  /** Returns the chance that one key sets a given bit. */
  private static double bitChance(Layout layout) {
    if (layout instanceof ClassicLayout) {
      return -expm1(layout.hashes() * log1p(-1.0 / layout.bits()));
    }
    // One pair pattern in 1,024 has two bits, not three.
    return (layout.hashes() - (layout instanceof PairLayout ? 2 / 1024.0 : 0)) / layout.bits();
  }

  private static double hit(double[] hits, int load) {
    return hits[Math.min(load, SATURATED)];
  }

  /** Returns the chance of passing a random line of a slice whose lines share these keys. */
  private static double sliceHit(int keys, int lines) {
    if (lines == 1 || keys / lines > SATURATED / 4) {
      return hit(LINE_HIT, keys / lines);
    }
    double weight = pow(1 - 1.0 / lines, keys);
    double sum = 0;
    for (int load = 0; load <= Math.min(keys, 3 * keys / lines + 100); load++) {
      sum += weight * hit(LINE_HIT, load);
      weight *= (double) (keys - load) / (load + 1) / (lines - 1);
    }
    return sum;
  }

  private static double overPoisson(double mean, IntToDoubleFunction value) {
    if (mean > 100 * SATURATED) {
      return 1;
    }
    double deviation = sqrt(mean);
    // The terms are smooth, so a few for each standard deviation give the sum to many digits.
    int step = (int) Math.max(1, deviation / 3);
    int from = (int) Math.max(0, mean - 8 * deviation);
    double weight = 1;
    double weights = 0;
    double sum = 0;
    for (int load = from; load < mean + 10 * deviation + 100; load++) {
      if ((load - from) % step == 0) {
        weights += weight;
        sum += weight * value.applyAsDouble(load);
      }
      weight *= mean / (load + 1);
    }
    return sum / weights;
  }

  private static double power(double base, int exponent) {
    double result = 1;
    for (int i = 0; i < exponent; i++) {
      result *= base;
    }
    return result;
  }
}
