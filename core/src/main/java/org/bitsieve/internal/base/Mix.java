package org.bitsieve.internal.base;

/** Draws positions from a key's hash. Stored files depend on every constant here. */
public final class Mix {
  /** 2^64 divided by the golden ratio; odd, so multiplying by it loses nothing. */
  public static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private static final long FIRST_FACTOR = 0xBF58476D1CE4E5B9L;
  private static final long SECOND_FACTOR = 0x94D049BB133111EBL;

  private Mix() {}

  /** Returns output {@code n}, from 0, of a SplitMix64 generator seeded with the hash. */
  public static long draw(long hash, long n) {
    return scramble(hash + (n + 1) * GOLDEN);
  }

  /** SplitMix64's output function, which maps no two values to one. */
  public static long scramble(long z) {
    z = (z ^ (z >>> 30)) * FIRST_FACTOR;
    z = (z ^ (z >>> 27)) * SECOND_FACTOR;
    return z ^ (z >>> 31);
  }

  /** Scales a hash to {@code [0, range)}, keeping its unsigned order; range is below 2^62. */
  public static long reduce(long hash, long range) {
    // Java 17 has only the signed high product, so the hash gives up its lowest bit.
    return Math.multiplyHigh(hash >>> 1, range << 1);
  }

  /** Tests the lowest bit as an int: the JIT turns the same test of a long into a branch. */
  public static boolean isOdd(long value) {
    return ((int) value & 1) != 0;
  }

  public static boolean isZero(long value) {
    return (int) (value | (value >>> 32)) == 0;
  }
}
