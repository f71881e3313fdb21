package org.bitsieve.spill;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.ObjIntConsumer;
import org.bitsieve.store.Workspace;

/**
 * Holds hashes on disk, 8 bytes each, and hands them back grouped by their top bits. Tables place
 * keys by those bits, so they are then filled a region at a time instead of at random.
 */
public final class HashSpool implements Closeable {
  private static final int PART_BITS = 7;

  private final BlockFile file;
  private final Run[] parts = new Run[1 << PART_BITS];
  private final DistinctHashes distinct = new DistinctHashes();
  private long size;

  public HashSpool(Workspace workspace) {
    long share = Long.highestOneBit(workspace.memory() / 4 / parts.length);
    file = new BlockFile(workspace.tempDir(), (int) Math.max(1 << 10, Math.min(share, 1 << 14)));
    for (int i = 0; i < parts.length; i++) {
      parts[i] = new Run(file);
    }
  }

  public synchronized void add(long[] hashes, int count) throws IOException {
    distinct.add(hashes, count);
    for (int i = 0; i < count; i++) {
      parts[(int) (hashes[i] >>> (Long.SIZE - PART_BITS))].writeLong(hashes[i]);
    }
    size += count;
  }

  /** Returns how many hashes were added, repeats included. */
  public synchronized long size() {
    return size;
  }

  /** Returns a number that the distinct hashes all but surely do not pass, by about 2%. */
  public synchronized long distinctBound() {
    return distinct.bound();
  }

  /** Hands every hash to the consumer, once, from all cores. */
  public synchronized void drain(ObjIntConsumer<long[]> consumer) throws IOException {
    Parallel.forEach(
        parts.length,
        Parallel.cores(),
        part -> {
          long[] hashes = new long[(int) Math.min(8192, 1 + size / 64)];
          for (int count; (count = parts[part].readLongs(hashes)) > 0; ) {
            consumer.accept(hashes, count);
          }
        });
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
