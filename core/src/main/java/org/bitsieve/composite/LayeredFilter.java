package org.bitsieve.composite;

import java.io.Serializable;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * Two Bloom filters, for low rates on sets that are too large for memory. The top one has under 6
 * bits per key and stays in memory. The bottom one is more precise, and may be on disk. A key is
 * present only if both have it, and the top one alone rejects over 90% of absent keys.
 *
 * <p>The top filter gets the workspace's memory first. After {@link org.bitsieve.Bitsieve#open}
 * both are mapped, and the top one stays in the page cache because every lookup reads it.
 *
 * <p>Thread-safe, with the guarantees of {@link org.bitsieve.bloom.BloomFilter}. One thread writes
 * at a time.
 */
public interface LayeredFilter extends MutableHashFilter, MergeableFilter, Serializable {

  /** Creates an empty filter; see {@link org.bitsieve.bloom.BloomFilter#create(long, double)}. */
  static LayeredFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  static LayeredFilter create(long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    return LocalLayeredFilter.create(capacity, hasher.rateOfProbe(fpp), hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  static Plan plan(long capacity, double fpp) {
    return LocalLayeredFilter.plan(capacity, fpp);
  }

  /** Returns an independent filter with the same keys. */
  LayeredFilter copy();
}
