package org.bitsieve.filter;

import java.util.SplittableRandom;
import org.bitsieve.internal.keys.KeyBatches;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.ByteSlices;

/**
 * A filter's real false-positive rate, counted on keys that were never added.
 *
 * @param probes the absent keys looked up
 * @param falsePositives how many of them looked present
 */
public record Measurement(long probes, long falsePositives) {
  private static final int KEY_BYTES = 24;

  private static final double Z_95 = 1.96;

  /** Looks up keys that the caller knows to be absent. */
  public static Measurement of(Filter filter, ByteSlices absentKeys) {
    boolean[] answers = new boolean[absentKeys.size()];
    filter.mightContain(absentKeys, answers);
    long hits = 0;
    for (boolean answer : answers) {
      hits += answer ? 1 : 0;
    }
    return new Measurement(answers.length, hits);
  }

  /**
   * Looks up keys of 24 random bytes, or addresses of as many letters, which no real set holds. A
   * seed gives the same keys again.
   */
  public static Measurement ofGeneratedKeys(Filter filter, long probes, long seed) {
    AddressType type = filter.hasher().type();
    if (type == AddressType.IP) {
      throw new IllegalArgumentException(
          "a random IP address may be in a listed block; give addresses that are in none");
    }
    SplittableRandom random = new SplittableRandom(seed);
    byte[] data = new byte[KeyBatches.MAX_KEYS * KEY_BYTES];
    ByteSlices keys = new ByteSlices(data);
    Measurement total = new Measurement(0, 0);
    while (total.probes < probes) {
      random.nextBytes(data);
      for (int i = 0; type != null && i < data.length; i++) {
        int place = i % KEY_BYTES;
        data[i] =
            (byte)
                (place == 3 && type == AddressType.EMAIL
                    ? '@'
                    : place == 3 || place == 7 || place == 11 ? '.' : 'a' + (data[i] & 0xFF) % 26);
      }
      keys.reset(data);
      for (int i = 0; i < Math.min(KeyBatches.MAX_KEYS, probes - total.probes); i++) {
        keys.add(i * KEY_BYTES, KEY_BYTES);
      }
      total = total.plus(of(filter, keys));
    }
    return total;
  }

  public Measurement plus(Measurement other) {
    return new Measurement(probes + other.probes, falsePositives + other.falsePositives);
  }

  public double rate() {
    return probes == 0 ? 0 : (double) falsePositives / probes;
  }

  /** Returns the low end of the rate's 95% (Wilson) interval. */
  public double lowerBound() {
    return falsePositives == 0 ? 0 : wilson(-Z_95);
  }

  /** Returns the high end of the rate's 95% (Wilson) interval. */
  public double upperBound() {
    return wilson(Z_95);
  }

  private double wilson(double z) {
    double spread = Math.sqrt(falsePositives * (1 - rate()) + z * z / 4);
    return (falsePositives + z * z / 2 + z * spread) / (probes + z * z);
  }
}
