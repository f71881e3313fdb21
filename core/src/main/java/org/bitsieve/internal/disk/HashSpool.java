package org.bitsieve.internal.disk;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.internal.base.Share;
import org.bitsieve.store.Workspace;

/**
 * Holds hashes on disk, 8 bytes each, and hands them back grouped by their top bits. Tables place
 * keys by those bits, so they are then filled a region at a time instead of at random.
 */
public final class HashSpool implements Closeable {
  private static final int PART_BITS = 7;

  private final BlockFile file;
  private final long memory;
  private final int rotation;
  private final Run[] parts;
  private final DistinctHashes distinct = new DistinctHashes();
  private long size;

  /** Groups hashes by the top bits that they have when they are rotated to the left. */
  public HashSpool(Workspace workspace, int rotation) {
    this.rotation = rotation;
    memory = workspace.memory();
    long share = Long.highestOneBit(Share.SPOOL_BUFFERS.of(memory) / (1 << PART_BITS));
    file = new BlockFile(workspace.tempDir(), (int) Math.max(1 << 10, Math.min(share, 1 << 14)));
    parts = newParts();
  }

  private Run[] newParts() {
    Run[] runs = new Run[1 << PART_BITS];
    Arrays.setAll(runs, i -> new Run(file));
    return runs;
  }

  private static void scatter(long[] hashes, int count, int sharedBits, Run[] into)
      throws IOException {
    for (int i = 0; i < count; i++) {
      into[(int) (hashes[i] << sharedBits >>> (Long.SIZE - PART_BITS))].writeLong(hashes[i]);
    }
  }

  public synchronized void add(long[] hashes, int count) throws IOException {
    distinct.add(hashes, count);
    scatter(hashes, count, rotation, parts);
    size += count;
  }

  /** Returns how many hashes were added, repeats included. */
  public synchronized long size() {
    return size;
  }

  /** Returns an upper bound on the distinct hashes: their estimate plus about 2%. */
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

  /**
   * Returns the distinct hashes in unsigned order, if there is no rotation. The run lives until
   * this spool is closed.
   */
  public synchronized Run sortDistinct() throws IOException {
    Run sorted = new Run(file);
    sortDistinct(parts, PART_BITS, sorted);
    return sorted;
  }

  private void sortDistinct(Run[] runs, int sharedBits, Run sorted) throws IOException {
    int threads = Parallel.cores();
    // Sorting takes 20 bytes a hash, and is fastest while that fits the cache.
    int most = (int) Math.max(1 << 12, Math.min(memory / 32 / threads, 1 << 20));
    for (int next = 0; next < runs.length; ) {
      int from = next;
      while (next < runs.length
          && next - from < threads
          && runs[next].size() <= (long) most * Long.BYTES) {
        next++;
      }
      if (next == from) {
        split(runs[next++], sharedBits, most, sorted);
        continue;
      }
      long[][] done = new long[next - from][];
      int workers = runs[from].size() < 1 << 16 ? 1 : threads;
      Parallel.forEach(
          done.length,
          workers,
          i -> {
            long[] hashes = new long[(int) (runs[from + i].size() / Long.BYTES)];
            done[i] = SortedHashes.distinct(hashes, runs[from + i].readLongs(hashes), sharedBits);
          });
      for (long[] hashes : done) {
        for (long hash : hashes) {
          sorted.writeLong(hash);
        }
      }
    }
  }

  /**
   * Splits a large run again. Repeats are dropped, so that one frequent key cannot keep it large.
   */
  private void split(Run run, int sharedBits, int step, Run sorted) throws IOException {
    Run[] finer = newParts();
    long[] hashes = new long[Math.min(step, 1 << 14)];
    for (int count; (count = run.readLongs(hashes)) > 0; ) {
      long[] fewer = SortedHashes.distinct(hashes, count, sharedBits);
      scatter(fewer, fewer.length, sharedBits, finer);
    }
    sortDistinct(finer, Math.min(sharedBits + PART_BITS, Long.SIZE - PART_BITS), sorted);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
