package org.bitsieve.internal.filter;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongPredicate;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.internal.disk.HashSpool;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.Probes;
import org.bitsieve.store.Workspace;

/** Hashes keys and cuts batches, so that a kind only has to insert hashes. */
public abstract class AbstractMutableHashFilter extends AbstractHashFilter
    implements MutableHashFilter {
  private final Workspace workspace;

  protected AbstractMutableHashFilter(KeyHasher hasher, Workspace workspace) {
    super(hasher);
    this.workspace = workspace;
  }

  /**
   * Adds the batch's hashes in order, setting its answers, and returns how many it took. It may
   * stop at any hash that does not fit; {@link #addHash} then gets the rest.
   */
  protected abstract int insert(Batch batch);

  /**
   * Returns how many keys should be added in the order of their hashes, or 0 when order does not
   * pay. Keys in that order fill a table unevenly until the last is in, so all must fit.
   */
  protected abstract long maxKeysForSortedInsert();

  /** Returns how far a hash is rotated to the left before its top bits choose its region. */
  protected int regionRotation() {
    return 0;
  }

  /** Fills an empty filter that is sized for all these hashes, which come a region at a time. */
  public void fill(HashSpool hashes) throws IOException {
    hashes.drain((some, count) -> addHashes(some, count, new boolean[count]));
  }

  protected final Workspace workspace() {
    return workspace;
  }

  @Override
  public boolean add(long key) {
    return addHash(hasher().hash(key));
  }

  @Override
  public boolean add(byte[] key, int offset, int length) {
    return hasher().type() != AddressType.EMAIL
        ? addHash(hasher().hash(key, offset, length))
        : forEachAddress(key, offset, length, this::addHash);
  }

  /** Tells whether a change succeeds for any address of a text. */
  protected final boolean forEachAddress(byte[] key, int offset, int length, LongPredicate change) {
    boolean[] changed = {false};
    forEachAddress(Addresses.one(key, offset, length), changed, change);
    return changed[0];
  }

  /** The same for a batch. */
  protected final void forEachAddress(ByteSlices keys, boolean[] changed, LongPredicate change) {
    Objects.checkFromIndexSize(0, keys.size(), changed.length);
    Arrays.fill(changed, 0, keys.size(), false);
    Probes.forEach(
        hasher(),
        keys,
        /* asksForParents= */ false,
        probes -> {
          for (int i = 0; i < probes.size; i++) {
            try {
              changed[probes.owners[i]] |= change.test(probes.hashes[i]);
            } catch (FilterFullException e) {
              throw e.after(probes.owners[i]);
            }
          }
        });
  }

  @Override
  public boolean add(CharSequence key) {
    return hasher().type() == null ? addHash(hasher().hash(key)) : MutableHashFilter.super.add(key);
  }

  @Override
  public boolean add(UUID key) {
    return addHash(hasher().hash(key));
  }

  @Override
  public final void add(long[] keys, boolean[] isNew) {
    Hashes.of(hasher(), keys).answer(this::insertAll, isNew);
  }

  @Override
  public final void add(ByteSlices keys, boolean[] isNew) {
    if (hasher().type() == AddressType.EMAIL) {
      forEachAddress(keys, isNew, this::addHash);
    } else {
      Hashes.of(hasher(), keys).answer(this::insertAll, isNew);
    }
  }

  @Override
  public final void add(List<? extends CharSequence> keys, boolean[] isNew) {
    if (hasher().type() == null) {
      Hashes.of(hasher(), keys).answer(this::insertAll, isNew);
    } else {
      add(ByteSlices.of(keys), isNew);
    }
  }

  @Override
  public final void addHashes(long[] hashes, int count, boolean[] isNew) {
    Hashes.given(hashes, count).answer(this::insertAll, isNew);
  }

  private void insertAll(Batch batch) {
    for (int i = insert(batch); i < batch.count; i++) {
      try {
        batch.answers[i] = addHash(batch.hashes[i]);
      } catch (FilterFullException e) {
        throw e.after(i);
      }
    }
  }

  @Override
  public FilterBuilder<MutableHashFilter> bulk() {
    return new BulkAdder(this);
  }
}
