package org.bitsieve.internal.hashed;

import java.io.IOException;
import java.util.function.LongFunction;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spill.HashSpool;
import org.bitsieve.store.Workspace;

/** Sees all the keys before it sizes their filter. */
public final class FittingBuilder extends HashingBuilder<MutableHashFilter> {
  private static final long MIN_CAPACITY = 100;

  private final HashSpool spool;
  private final LongFunction<MutableHashFilter> withCapacity;

  public FittingBuilder(
      KeyHasher hasher, Workspace workspace, LongFunction<MutableHashFilter> withCapacity) {
    super(hasher);
    // A filter for one key shows how the real one will place its keys.
    int rotation = ((AbstractMutableHashFilter) withCapacity.apply(1)).regionRotation();
    this.spool = new HashSpool(workspace, rotation);
    this.withCapacity = withCapacity;
  }

  @Override
  protected void addHashes(long[] hashes, int count) throws IOException {
    spool.add(hashes, count);
  }

  @Override
  protected MutableHashFilter build() throws IOException {
    MutableHashFilter filter = withCapacity.apply(Math.max(MIN_CAPACITY, spool.distinctBound()));
    ((AbstractMutableHashFilter) filter).fill(spool);
    return filter;
  }

  @Override
  protected void release() throws IOException {
    spool.close();
  }
}
