package org.bitsieve.composite;

import java.io.Serializable;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.growing.GrowingTable;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A Bloom filter that grows. Use it when you do not know the number of keys.
 *
 * <p>The first keys go into a Bloom table of the capacity that you give. Later keys go into a
 * second table, which expands in small steps and takes about twice the bits per key. So a lookup
 * reads at most two tables, however far the filter has grown. It refuses keys only when there are
 * so many that 64-bit hashes cannot keep the rate.
 *
 * <p>Thread-safe, with the guarantees of {@link org.bitsieve.bloom.BloomFilter}, also while it
 * grows.
 */
public interface ScalableBloomFilter extends MutableHashFilter, Serializable {

  /**
   * Creates an empty filter.
   *
   * @param capacity the number of distinct keys that it holds before it grows
   * @param fpp the highest false-positive rate allowed, however far it grows
   */
  static ScalableBloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  static ScalableBloomFilter create(
      long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    double rate = hasher.rateOfProbe(fpp);
    return LocalScalableBloomFilter.create(
        GrowingTable.firstShape(capacity, rate, /* fastest= */ true), rate, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make, before it grows. */
  static Plan plan(long capacity, double fpp) {
    return LocalScalableBloomFilter.plan(
        GrowingTable.firstShape(capacity, fpp, /* fastest= */ true), fpp);
  }

  /** Returns an independent filter with the same keys. */
  ScalableBloomFilter copy();

  /**
   * Returns how many tables a lookup reads: 1, or 2 once it has grown. A file from release 0.1 may
   * have more.
   */
  int layerCount();
}
