package org.bitsieve.bloom;

import java.io.Serializable;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * The textbook Bloom filter. It has {@code -n ln p / (ln 2)^2} bits, or slightly more if the rate
 * needs them.
 *
 * <p>It gives the same guarantees as {@link BloomFilter} in 5 to 10% less memory. But each of a
 * key's bits costs a cache miss, and one thread writes at a time.
 */
public interface ClassicBloomFilter extends MutableHashFilter, MergeableFilter, Serializable {

  /** Creates an empty filter; see {@link BloomFilter#create(long, double)}. */
  static ClassicBloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  static ClassicBloomFilter create(
      long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    BitTable table = BitTable.empty(Sizing.classic(capacity, hasher.rateOfProbe(fpp)), workspace);
    return new LocalClassicBloomFilter(table, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  static Plan plan(long capacity, double fpp) {
    return Sizing.classic(capacity, fpp).plan();
  }

  /** Returns an independent filter with the same keys. */
  ClassicBloomFilter copy();
}
