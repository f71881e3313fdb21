package org.bitsieve.internal.filter;

import org.bitsieve.filter.RemovableHashFilter;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** Hashes keys and cuts batches, so that a kind only has to remove one hash. */
public abstract class AbstractRemovableHashFilter extends AbstractMutableHashFilter
    implements RemovableHashFilter {
  protected AbstractRemovableHashFilter(KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
  }

  @Override
  public final boolean remove(long key) {
    return removeHash(hasher().hash(key));
  }

  @Override
  public final boolean remove(byte[] key, int offset, int length) {
    return hasher().type() == AddressType.EMAIL
        ? forEachAddress(key, offset, length, this::removeHash)
        : removeHash(hasher().hash(key, offset, length));
  }

  @Override
  public final void remove(long[] keys, boolean[] removed) {
    Hashes.of(hasher(), keys).answer(this::removeAll, removed);
  }

  @Override
  public final void remove(ByteSlices keys, boolean[] removed) {
    if (hasher().type() == AddressType.EMAIL) {
      forEachAddress(keys, removed, this::removeHash);
    } else {
      Hashes.of(hasher(), keys).answer(this::removeAll, removed);
    }
  }

  private void removeAll(Batch batch) {
    // The lookup overlaps the cache misses.
    lookUp(batch);
    for (int i = 0; i < batch.count; i++) {
      batch.answers[i] = batch.answers[i] && removeHash(batch.hashes[i]);
    }
  }
}
