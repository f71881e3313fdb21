package org.bitsieve.internal.hashed;

import java.util.List;
import org.bitsieve.filter.HashFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/** Hashes keys and cuts batches, so that a kind only has to look hashes up. */
public abstract class AbstractHashFilter implements HashFilter {
  private final KeyHasher hasher;

  protected AbstractHashFilter(KeyHasher hasher) {
    this.hasher = hasher;
  }

  /** Sets the batch's answers from its hashes. */
  protected abstract void lookUp(Batch batch);

  @Override
  public final KeyHasher hasher() {
    return hasher;
  }

  @Override
  public boolean mightContain(long key) {
    return mightContainHash(hasher.hash(key));
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    return mightContainHash(hasher.hash(key, offset, length));
  }

  @Override
  public final void mightContain(long[] keys, boolean[] answers) {
    lookUpAll(Hashes.of(hasher, keys), answers);
  }

  @Override
  public final void mightContain(ByteSlices keys, boolean[] answers) {
    lookUpAll(Hashes.of(hasher, keys), answers);
  }

  @Override
  public final void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    lookUpAll(Hashes.of(hasher, keys), answers);
  }

  @Override
  public final void mightContainHashes(long[] hashes, int count, boolean[] answers) {
    lookUpAll(Hashes.given(hashes, count), answers);
  }

  @Override
  public String toString() {
    return kind() + " " + health();
  }

  /**
   * Returns how many keys a batch needs for sorting them by hash to pay; never, unless overridden.
   */
  protected long keysWorthSorting() {
    return Long.MAX_VALUE;
  }

  private void lookUpAll(Hashes hashes, boolean[] answers) {
    if (Math.min(hashes.size(), RegionOrder.MAX_KEYS) >= keysWorthSorting()) {
      RegionOrder.lookUp(this, hashes, answers);
    } else {
      hashes.answer(this::lookUp, answers);
    }
  }
}
