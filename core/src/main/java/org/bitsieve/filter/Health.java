package org.bitsieve.filter;

/**
 * The state of a filter at one moment.
 *
 * @param keys the distinct keys held; for Bloom filters, an estimate from the bits that are set
 * @param capacity the keys it holds before it grows or refuses
 * @param bytes the size of its file, and very nearly of its memory
 * @param fpp the false-positive rate that it was asked not to pass
 * @param currentFpp the rate that its keys give now
 */
public record Health(long keys, long capacity, long bytes, double fpp, double currentFpp) {
  /** Returns the share of the capacity in use, which may pass 1 by a little. */
  public double fill() {
    return capacity == 0 ? 1 : (double) keys / capacity;
  }
}
