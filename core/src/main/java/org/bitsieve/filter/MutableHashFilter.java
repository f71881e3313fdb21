package org.bitsieve.filter;

import java.util.List;
import org.bitsieve.filter.internal.Batch;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** A {@link HashFilter} that takes new keys. Only Bitsieve extends this class. */
public abstract class MutableHashFilter extends HashFilter implements MutableFilter {
  private final Workspace workspace;

  protected MutableHashFilter(KeyHasher hasher, Workspace workspace) {
    super(hasher);
    this.workspace = workspace;
  }

  /** Adds the key with this hash, and tells whether it was new. */
  public abstract boolean addHash(long hash);

  /**
   * Adds the batch's hashes in order, setting its answers, and returns how many it took. It may
   * stop at any hash that needs more room; {@link #addHash} then gets the rest.
   */
  protected abstract int insert(Batch batch);

  /**
   * Returns how many keys should be added in the order of their hashes, or 0 when order does not
   * pay. Keys in that order fill a table unevenly until the last is in, so all must fit.
   */
  protected abstract long roomInOrder();

  protected final Workspace workspace() {
    return workspace;
  }

  @Override
  public boolean add(long key) {
    return addHash(hasher().hash(key));
  }

  @Override
  public boolean add(byte[] key, int offset, int length) {
    return addHash(hasher().hash(key, offset, length));
  }

  @Override
  public final void add(long[] keys, boolean[] isNew) {
    inBatches(keys.length, hashesOf(keys), this::insertAll, isNew);
  }

  @Override
  public final void add(ByteSlices keys, boolean[] isNew) {
    inBatches(keys.size(), hashesOf(keys), this::insertAll, isNew);
  }

  @Override
  public final void add(List<? extends CharSequence> keys, boolean[] isNew) {
    inBatches(keys.size(), hashesOf(keys), this::insertAll, isNew);
  }

  /** Adds the first {@code count} hashes. */
  public final void addHashes(long[] hashes, int count, boolean[] isNew) {
    inBatches(count, given(hashes, count), this::insertAll, isNew);
  }

  private void insertAll(Batch batch) {
    for (int i = insert(batch); i < batch.count; i++) {
      batch.answers[i] = addHash(batch.hashes[i]);
    }
  }

  @Override
  public FilterBuilder bulk() {
    return new BulkAdder(this);
  }
}
