package org.bitsieve.bloom;

import java.io.Serializable;
import java.util.function.BiConsumer;
import java.util.stream.Collector;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * The default filter: a Bloom filter of fixed capacity. A key's bits are in one cache line. At
 * rates below about 0.1% they are in a few lines of one page.
 *
 * <p>Thread-safe. Lookups take no lock. On the heap, a lookup of a long or of bytes allocates
 * nothing. If several threads add the same new key, exactly one add returns true, unless the key
 * was a false positive.
 *
 * <p>It takes {@code capacity} distinct keys, and a few more while the rate allows. After that,
 * adding a new key throws {@link org.bitsieve.filter.FilterFullException}.
 */
public interface BloomFilter extends MutableHashFilter, MergeableFilter, Serializable {

  /**
   * Creates an empty filter.
   *
   * @param capacity the number of distinct keys that it must hold
   * @param fpp the highest false-positive rate allowed, such as 0.01 for 1%
   * @throws IllegalArgumentException if no filter can hold that many keys at that rate
   */
  static BloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  static BloomFilter create(long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    return LocalBloomFilter.of(
        BitTable.empty(Sizing.fastest(capacity, hasher.rateOfProbe(fpp)), workspace),
        hasher,
        workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  static Plan plan(long capacity, double fpp) {
    return Sizing.fastest(capacity, fpp).plan();
  }

  /**
   * Collects a stream of text, integers, byte arrays or UUIDs. A parallel stream fills one shared
   * filter.
   */
  static Collector<Object, ?, BloomFilter> toBloomFilter(long capacity, double fpp) {
    BiConsumer<BloomFilter, Object> add =
        (filter, key) -> {
          if (key instanceof Long id) {
            filter.add(id);
          } else {
            filter.add(Key.of(key));
          }
        };
    return Collector.of(
        () -> create(capacity, fpp),
        add,
        (left, right) -> {
          left.merge(right);
          return left;
        },
        Collector.Characteristics.CONCURRENT,
        Collector.Characteristics.UNORDERED);
  }

  /** Returns an independent filter with the same keys. */
  BloomFilter copy();
}
