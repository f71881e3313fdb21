package org.bitsieve.composite;

import java.io.Serializable;
import java.util.Set;
import org.bitsieve.filter.FilterKind;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.kind.Definition;
import org.bitsieve.internal.sizing.Growth;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A Bloom filter that grows, for when the number of keys is not known.
 *
 * <p>A key is present if any layer has it. When the newest layer is full, a larger one is added;
 * the layers' rates sum to no more than the rate asked for. Each layer slows lookups, so start near
 * the expected size. It refuses keys only when their 64-bit hashes alone would break the rate.
 *
 * <p>Thread-safe, with the promises of {@link org.bitsieve.bloom.BloomFilter}, also while it grows.
 */
public interface ScalableBloomFilter extends MutableHashFilter, Serializable {
  /** Describes this kind. */
  FilterKind KIND =
      Definition.ofHashes(
          LocalScalableBloomFilter.NAME,
          ScalableBloomFilter.class,
          Set.of(FilterKind.Option.GROWTH),
          Set.of(Definition.Trait.GROWS, Definition.Trait.FASTEST),
          s -> plan(s.keys(), s.fpp),
          s -> create(s.keys(), s.fpp, Growth.orDefault(s.growth), s.hasher, s.workspace),
          LocalScalableBloomFilter::restore);

  /**
   * Creates an empty filter, each of whose layers is twice the one before.
   *
   * @param capacity the distinct keys that its first layer holds
   * @param fpp the false-positive rate that it must not pass, however far it grows
   */
  static ScalableBloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, 2, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter, each of whose layers is {@code growth} times the one before. */
  static ScalableBloomFilter create(
      long capacity, double fpp, int growth, KeyHasher hasher, Workspace workspace) {
    return LocalScalableBloomFilter.create(capacity, fpp, growth, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make, before it grows. */
  static Plan plan(long capacity, double fpp) {
    return LocalScalableBloomFilter.plan(capacity, fpp);
  }

  /** Returns an independent filter with the same keys. */
  ScalableBloomFilter copy();

  /** Returns how many layers it has now. */
  int layerCount();
}
