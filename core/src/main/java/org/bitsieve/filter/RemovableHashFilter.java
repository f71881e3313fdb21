package org.bitsieve.filter;

import org.bitsieve.filter.internal.Batch;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A {@link HashFilter} of a multiset: a key that was added twice and removed once is present.
 * Remove only keys that were added. Only Bitsieve extends this class.
 */
public abstract class RemovableHashFilter extends MutableHashFilter implements RemovableFilter {
  protected RemovableHashFilter(KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
  }

  /** Removes one copy of the key with this hash, and tells whether it tested present. */
  public abstract boolean removeHash(long hash);

  @Override
  public final boolean remove(long key) {
    return removeHash(hasher().hash(key));
  }

  @Override
  public final boolean remove(byte[] key, int offset, int length) {
    return removeHash(hasher().hash(key, offset, length));
  }

  @Override
  public final void remove(long[] keys, boolean[] removed) {
    inBatches(keys.length, hashesOf(keys), this::removeAll, removed);
  }

  @Override
  public final void remove(ByteSlices keys, boolean[] removed) {
    inBatches(keys.size(), hashesOf(keys), this::removeAll, removed);
  }

  private void removeAll(Batch batch) {
    // The lookup overlaps the cache misses.
    lookUp(batch);
    for (int i = 0; i < batch.count; i++) {
      batch.answers[i] = batch.answers[i] && removeHash(batch.hashes[i]);
    }
  }
}
