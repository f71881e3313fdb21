package org.bitsieve.internal.filter;

import java.io.IOException;
import org.bitsieve.filter.Filter;
import org.bitsieve.internal.disk.HashSpool;
import org.bitsieve.key.KeyHasher;

/** Keeps the hashes on disk, so that it sees all the keys before it sizes their filter. */
public final class SpoolingBuilder<F extends Filter> extends HashingBuilder<F> {
  /** Makes the filter of all the hashes. */
  public interface Finish<F> {
    F of(HashSpool hashes) throws IOException;
  }

  private final HashSpool spool;
  private final Finish<F> finish;

  public SpoolingBuilder(KeyHasher hasher, HashSpool spool, Finish<F> finish) {
    super(hasher);
    this.spool = spool;
    this.finish = finish;
  }

  @Override
  protected void addHashes(long[] hashes, int count) throws IOException {
    spool.add(hashes, count);
  }

  @Override
  protected F build() throws IOException {
    return finish.of(spool);
  }

  @Override
  protected void release() throws IOException {
    spool.close();
  }
}
