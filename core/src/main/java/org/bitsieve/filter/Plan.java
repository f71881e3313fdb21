package org.bitsieve.filter;

/**
 * What a filter will be, worked out without allocating it.
 *
 * @param kind the kind's name
 * @param capacity the distinct keys it is sized for
 * @param fpp the false-positive rate that it will not pass
 * @param expectedFpp the rate that it has when it holds {@code capacity} keys
 * @param bits the size of its tables
 * @param bytes the size of its file
 * @param hashes the bits that a key sets, or 0 if that does not apply
 * @param reads the most cache lines that a lookup reads
 */
public record Plan(
    String kind,
    long capacity,
    double fpp,
    double expectedFpp,
    long bits,
    long bytes,
    int hashes,
    int reads) {
  public double bitsPerKey() {
    return (double) bits / capacity;
  }
}
