package org.bitsieve.cli.keys;

import java.io.IOException;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Keys;
import org.bitsieve.store.Workspace;

/**
 * Passes each key of a feed on once, so that a filter that counts copies can be given a set. Keys
 * are compared on their bytes, after the hasher's trimming and folding.
 */
final class DistinctKeys {
  private static final int BATCH_BYTES = 1 << 16;

  private final KeyFeed.Sink sink;
  private final ByteSlices batch = new ByteSlices(new byte[BATCH_BYTES]);
  private int end;

  DistinctKeys(KeyFeed.Sink sink) {
    this.sink = sink;
  }

  void take(KeyFeed all, KeyHasher options, Workspace workspace) throws IOException {
    try (SetOperation distinct = SetOperation.distinct(options, workspace, this::collect)) {
      all.feed(
          keys -> {
            SetOperation.Prepared prepared = distinct.prepare(keys, keys);
            synchronized (this) {
              distinct.add(prepared);
            }
          });
      distinct.finish();
      flush();
    }
  }

  private void collect(byte[] key, int offset, int length, long copies) throws IOException {
    if (length > BATCH_BYTES - end || batch.size() == Keys.BATCH) {
      flush();
    }
    batch.append(key, offset, length);
    end += length;
  }

  private void flush() throws IOException {
    sink.accept(batch);
    batch.clear();
    end = 0;
  }
}
