package org.bitsieve.filter;

import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.bitsieve.filter.internal.Batch;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/**
 * A filter that knows a key only by its 64-bit hash, so that a hash made once with {@link
 * #hasher()} can be tried on many filters. A caller's own hashes serve too, if all their 64 bits
 * are well mixed and the filter is only ever used with them.
 *
 * <p>Only Bitsieve extends this class.
 */
public abstract class HashFilter implements Filter {
  private final KeyHasher hasher;

  protected HashFilter(KeyHasher hasher) {
    this.hasher = hasher;
  }

  /** Returns false if the key with this hash is surely absent. */
  public abstract boolean mightContainHash(long hash);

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
    lookUpAll(keys.length, hashesOf(keys), answers);
  }

  @Override
  public final void mightContain(ByteSlices keys, boolean[] answers) {
    lookUpAll(keys.size(), hashesOf(keys), answers);
  }

  @Override
  public final void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    lookUpAll(keys.size(), hashesOf(keys), answers);
  }

  /** Looks up the first {@code count} hashes. */
  public final void mightContainHashes(long[] hashes, int count, boolean[] answers) {
    lookUpAll(count, given(hashes, count), answers);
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

  private void lookUpAll(int total, Hashes hashes, boolean[] answers) {
    if (Math.min(total, RegionOrder.MAX_KEYS) >= keysWorthSorting()) {
      RegionOrder.lookUp(this, total, hashes, answers);
    } else {
      inBatches(total, hashes, this::lookUp, answers);
    }
  }

  /** Fills a batch with the hashes of the keys from an index on; indexes only go up. */
  interface Hashes {
    void fill(int from, Batch batch);
  }

  static void inBatches(int total, Hashes hashes, Consumer<Batch> operation, boolean[] answers) {
    Objects.checkFromIndexSize(0, total, answers.length);
    Batch batch = new Batch(total);
    for (int from = 0; batch.start(from, total); from += batch.count) {
      hashes.fill(from, batch);
      operation.accept(batch);
      System.arraycopy(batch.answers, 0, answers, from, batch.count);
    }
  }

  final Hashes hashesOf(long[] keys) {
    return (from, batch) -> hasher.hash(keys, from, batch.count, batch.hashes);
  }

  final Hashes hashesOf(ByteSlices keys) {
    return (from, batch) -> hasher.hash(keys, from, batch.count, batch.hashes);
  }

  final Hashes hashesOf(List<? extends CharSequence> keys) {
    Iterator<? extends CharSequence> next = keys.iterator();
    return (from, batch) -> {
      for (int i = 0; i < batch.count; i++) {
        batch.hashes[i] = hasher.hash(next.next());
      }
    };
  }

  static Hashes given(long[] hashes, int count) {
    Objects.checkFromIndexSize(0, count, hashes.length);
    return (from, batch) -> System.arraycopy(hashes, from, batch.hashes, 0, batch.count);
  }
}
