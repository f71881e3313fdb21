package org.bitsieve.cuckoo;

import java.io.Serializable;
import org.bitsieve.filter.Plan;
import org.bitsieve.filter.RemovableHashFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A filter whose keys can be removed, in about {@code 1.07 * (log2(1 / fpp) + 2)} bits per key. Its
 * capacity is fixed, unless it is made by {@code FilterSpec.withGrowth}.
 *
 * <p>It counts copies: a key that was added twice must be removed twice. Only distinct keys use up
 * its capacity, but each repeated key may cost about 80 bytes of heap. Remove only keys that were
 * added: removing any other key can make an added one look absent.
 *
 * <p>Thread-safe; lookups take no lock, and on the heap allocate nothing. One thread writes at a
 * time. The first write during a save copies the table, or waits if the workspace has no room for
 * that.
 */
public interface CuckooFilter extends RemovableHashFilter, Serializable {
  /**
   * Creates an empty filter of fixed capacity.
   *
   * @param capacity the number of distinct keys that it must hold at the same time
   * @param fpp the highest false-positive rate allowed
   */
  static CuckooFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter of fixed capacity with these key options, in this workspace. */
  static CuckooFilter create(long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    return LocalCuckooFilter.create(capacity, hasher.rateOfProbe(fpp), false, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  static Plan plan(long capacity, double fpp) {
    return LocalCuckooFilter.plan(capacity, fpp, false);
  }

  /** Returns an independent filter with the same keys. */
  CuckooFilter copy();

  /**
   * Returns how many tables a lookup reads: 1, or 2 once it has grown. A file from release 0.1 may
   * have more.
   */
  int layerCount();

  /**
   * Returns how many copies it holds of the key with this hash. Copies of other keys that it cannot
   * tell from this one count too.
   */
  long countHash(long hash);
}
