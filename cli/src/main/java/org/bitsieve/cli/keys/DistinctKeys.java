package org.bitsieve.cli.keys;

import java.io.Closeable;
import java.io.IOException;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * Passes each key on once, in batches, so that a filter that counts copies can be given a set. Keys
 * are compared on their bytes, after the hasher's trimming and folding. Thread-safe.
 */
public final class DistinctKeys implements Closeable {
  private static final int BATCH_BYTES = 1 << 16;
  private static final int BATCH_KEYS = 1 << 12;

  /** Takes a batch, which is valid only during the call. */
  public interface Sink {
    void accept(ByteSlices keys) throws IOException;
  }

  private final SetOperation distinct;
  private final Sink sink;
  private final ByteSlices batch = new ByteSlices(new byte[BATCH_BYTES]);
  private int end;

  DistinctKeys(KeyHasher options, Workspace workspace, Sink sink) {
    this.sink = sink;
    distinct =
        SetOperation.distinct(
            options, workspace, (key, offset, length, count) -> collect(key, offset, length));
  }

  void add(ByteSlices keys) throws IOException {
    SetOperation.Prepared prepared = distinct.prepare(keys, keys);
    synchronized (this) {
      distinct.add(prepared);
    }
  }

  /** Passes on the keys that remain, and returns how many there were in all. */
  synchronized long finish() throws IOException {
    long count = distinct.finish();
    flush();
    return count;
  }

  private void collect(byte[] key, int offset, int length) throws IOException {
    if (length > BATCH_BYTES - end || batch.size() == BATCH_KEYS) {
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

  @Override
  public void close() throws IOException {
    distinct.close();
  }
}
