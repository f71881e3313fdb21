package org.bitsieve.filter;

import java.io.IOException;
import org.bitsieve.filter.internal.OneUse;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;

/**
 * A builder that needs only its keys' hashes, which are made on the callers' threads. Only Bitsieve
 * extends this class.
 */
public abstract class HashingBuilder implements FilterBuilder {
  private static final int STEP = 4096;

  private final OneUse use = new OneUse();
  private final KeyHasher hasher;

  protected HashingBuilder(KeyHasher hasher) {
    this.hasher = hasher;
  }

  protected abstract void addHashes(long[] hashes, int count) throws IOException;

  @Override
  public final void add(ByteSlices keys) throws IOException {
    use.check();
    long[] hashes = new long[Math.min(STEP, keys.size())];
    for (int from = 0, count; (count = Math.min(STEP, keys.size() - from)) > 0; from += count) {
      hasher.hash(keys, from, count, hashes);
      addHashes(hashes, count);
    }
  }

  @Override
  public final void add(long[] keys) throws IOException {
    use.check();
    long[] hashes = new long[Math.min(STEP, keys.length)];
    for (int from = 0, count; (count = Math.min(STEP, keys.length - from)) > 0; from += count) {
      hasher.hash(keys, from, count, hashes);
      addHashes(hashes, count);
    }
  }

  protected abstract Filter build() throws IOException;

  protected abstract void release() throws IOException;

  @Override
  public final Filter finish() throws IOException {
    use.finish();
    return build();
  }

  @Override
  public final void close() throws IOException {
    use.close();
    release();
  }
}
