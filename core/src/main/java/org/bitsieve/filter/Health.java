package org.bitsieve.filter;

/**
 * The state of a filter at one moment.
 *
 * @param keys the number of distinct keys; for Bloom filters, an estimate from the bits that are
 *     set
 * @param capacity how many keys it holds before it grows or refuses keys
 * @param bytes about the size of its file and, except for an exact index, its size in memory
 * @param fpp the highest false-positive rate allowed
 * @param currentFpp the false-positive rate with the keys that it holds now
 */
public record Health(long keys, long capacity, long bytes, double fpp, double currentFpp) {
  /** Returns the fraction of the capacity that is in use. It may be slightly above 1. */
  public double fill() {
    return capacity == 0 ? 1 : (double) keys / capacity;
  }
}
