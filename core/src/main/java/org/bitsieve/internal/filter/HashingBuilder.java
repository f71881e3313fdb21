package org.bitsieve.internal.filter;

import java.io.IOException;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.internal.base.OneUse;
import org.bitsieve.internal.keys.KeyBatches;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/** A builder that needs only its keys' hashes, which are made on the callers' threads. */
public abstract class HashingBuilder<F extends Filter> implements FilterBuilder<F> {

  private final OneUse use = new OneUse();
  private final KeyHasher hasher;

  protected HashingBuilder(KeyHasher hasher) {
    this.hasher = hasher;
  }

  protected abstract void addHashes(long[] hashes, int count) throws IOException;

  @Override
  public final void add(ByteSlices keys) throws IOException {
    add(Hashes.of(hasher, hasher.separate(keys)));
  }

  @Override
  public final void add(long[] keys) throws IOException {
    add(Hashes.of(hasher, keys));
  }

  private void add(Hashes keys) throws IOException {
    use.check();
    long[] hashes = new long[Math.min(KeyBatches.MAX_KEYS, keys.size())];
    KeyBatches.forEach(
        keys.size(),
        (from, count) -> {
          keys.source().fill(from, count, hashes);
          addHashes(hashes, count);
        });
  }

  protected abstract F build() throws IOException;

  protected abstract void release() throws IOException;

  @Override
  public final F finish() throws IOException {
    use.finish();
    return build();
  }

  @Override
  public final void close() throws IOException {
    use.close();
    release();
  }
}
