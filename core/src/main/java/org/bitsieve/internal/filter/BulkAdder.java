package org.bitsieve.internal.filter;

import java.io.IOException;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.internal.disk.HashSpool;
import org.jspecify.annotations.Nullable;

/** Adds straight to a table on the heap, and a region at a time to one in a mapped file. */
final class BulkAdder extends HashingBuilder<MutableHashFilter> {
  /** Fewer keys than this are not worth a pass over the table. */
  private static final long MIN_SPOOLED = 1 << 16;

  private final AbstractMutableHashFilter filter;
  private @Nullable HashSpool spool;
  private long maxSpooled;

  BulkAdder(AbstractMutableHashFilter filter) {
    super(filter.hasher());
    this.filter = filter;
  }

  @Override
  protected void addHashes(long[] hashes, int count) throws IOException {
    if (!spooled(hashes, count)) {
      addNow(hashes, count);
    }
  }

  private synchronized boolean spooled(long[] hashes, int count) throws IOException {
    if (spool != null && spool.size() + count > maxSpooled) {
      build();
    }
    if (spool == null) {
      maxSpooled = filter.maxKeysForSortedInsert();
      if (maxSpooled < MIN_SPOOLED) {
        return false;
      }
      spool = new HashSpool(filter.workspace(), filter.regionRotation());
    }
    spool.add(hashes, count);
    return true;
  }

  private void addNow(long[] hashes, int count) {
    filter.addHashes(hashes, count, new boolean[count]);
  }

  @Override
  protected synchronized MutableHashFilter build() throws IOException {
    if (spool != null) {
      spool.drain(this::addNow);
      release();
    }
    return filter;
  }

  @Override
  protected synchronized void release() throws IOException {
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }
}
