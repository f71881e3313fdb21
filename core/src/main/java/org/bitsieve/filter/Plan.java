package org.bitsieve.filter;

/**
 * The size and rate that a filter will have, computed without creating it.
 *
 * @param kind the kind's name
 * @param capacity the number of distinct keys that it is sized for
 * @param fpp the highest false-positive rate allowed
 * @param expectedFpp its rate when it holds {@code capacity} keys
 * @param bits the size of its tables
 * @param bytes the size of its file
 * @param hashes how many bits a key sets, or 0 if that does not apply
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
