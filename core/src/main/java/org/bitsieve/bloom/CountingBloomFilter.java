package org.bitsieve.bloom;

import java.io.Serializable;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.filter.RemovableHashFilter;
import org.bitsieve.internal.bloom.CounterTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A Bloom filter whose keys can be removed, at four times the size. A cuckoo filter is smaller, but
 * this one can be merged, and its writers run in parallel.
 *
 * <p>It counts copies: a key that was added twice must be removed twice. A key that was added 15
 * times or more can no longer be removed. Remove only keys that were added: removing any other key
 * can make an added one look absent.
 *
 * <p>Thread-safe; lookups take no lock, and on the heap allocate nothing. The first write during a
 * save copies the table, or waits if the workspace has no room for that.
 */
public interface CountingBloomFilter extends RemovableHashFilter, MergeableFilter, Serializable {

  /** Creates an empty filter; see {@link BloomFilter#create(long, double)}. */
  static CountingBloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  static CountingBloomFilter create(
      long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    CounterTable table =
        CounterTable.empty(Sizing.fastest(capacity, hasher.rateOfProbe(fpp)), workspace);
    return new LocalCountingBloomFilter(table, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  static Plan plan(long capacity, double fpp) {
    Shape shape = Sizing.fastest(capacity, fpp);
    Plan bits = shape.plan(CounterTable.planned(shape), fpp);
    int reads = Math.max(2, bits.hashes() / 8 * 4);
    return new Plan(
        bits.kind(),
        capacity,
        fpp,
        bits.expectedFpp(),
        4 * bits.bits(),
        bits.bytes(),
        bits.hashes(),
        reads);
  }

  /** Returns an independent filter with the same keys. */
  CountingBloomFilter copy();
}
