package org.bitsieve.composite;

import java.io.Serializable;
import java.util.Set;
import org.bitsieve.filter.FilterKind;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.kind.Definition;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A coarse Bloom filter of under 6 bits per key that stays in memory, above a finer one that may be
 * on disk. A key is present only if both have it, so over 90% of absent keys stop at the top. It is
 * for low rates on sets too large for memory.
 *
 * <p>The top has the first claim on the workspace's memory. After {@link
 * org.bitsieve.Bitsieve#open} both layers are mapped, and the top stays in the page cache because
 * every lookup reads it.
 *
 * <p>Thread-safe, with the promises of {@link org.bitsieve.bloom.BloomFilter}; one thread writes at
 * a time.
 */
public interface LayeredFilter extends MutableHashFilter, MergeableFilter, Serializable {
  /** Describes this kind. */
  FilterKind KIND =
      Definition.ofHashes(
          LocalLayeredFilter.NAME,
          LayeredFilter.class,
          Set.of(),
          Set.of(),
          s -> plan(s.keys(), s.fpp),
          s -> create(s.keys(), s.fpp, s.hasher, s.workspace),
          LocalLayeredFilter::restore);

  /** Creates an empty filter; see {@link org.bitsieve.bloom.BloomFilter#create(long, double)}. */
  static LayeredFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  static LayeredFilter create(long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    return LocalLayeredFilter.create(capacity, fpp, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  static Plan plan(long capacity, double fpp) {
    return LocalLayeredFilter.plan(capacity, fpp);
  }

  /** Returns an independent filter with the same keys. */
  LayeredFilter copy();
}
