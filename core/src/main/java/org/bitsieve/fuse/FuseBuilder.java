package org.bitsieve.fuse;

import java.io.IOException;
import java.util.Arrays;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.container.WordsOutput;
import org.bitsieve.internal.disk.HashSpool;
import org.bitsieve.internal.disk.Run;
import org.bitsieve.internal.filter.SpoolingBuilder;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** Sorts the keys' hashes on disk, which drops repeats, and then solves shards in parallel. */
final class FuseBuilder implements SpoolingBuilder.Finish<FuseFilter> {
  /** What one thread needs for the largest shard. */
  private static final long THREAD_BYTES = 64 << 20;

  private final long expectedKeys;
  private final double fpp;
  private final KeyHasher hasher;
  private final Workspace workspace;

  private final long[] block = new long[2048];
  private int blockPosition;
  private int blockSize;

  FuseBuilder(long expectedKeys, double fpp, KeyHasher hasher, Workspace workspace) {

    FuseSizing.of(expectedKeys, fpp);
    this.expectedKeys = expectedKeys;
    this.fpp = fpp;
    this.hasher = hasher;
    this.workspace = workspace;
  }

  @Override
  public FuseFilter of(HashSpool spool) throws IOException {
    Run sorted = spool.sortDistinct();
    long keys = sorted.size() / Long.BYTES;
    FuseSizing sizing = FuseSizing.of(Math.max(keys, expectedKeys), fpp);
    int threads =
        (int)
            Math.max(
                1,
                Math.min(
                    Math.min(Parallel.cores(), sizing.shards()),
                    workspace.memory() / THREAD_BYTES));
    Worker[] workers = new Worker[threads];
    Arrays.setAll(workers, i -> new Worker(sizing, (int) (keys >>> sizing.shardBits())));
    Shard[] shards = new Shard[sizing.shards()];
    try (WordsOutput out = new WordsOutput(workspace)) {
      for (int next = 0; next < shards.length; next += threads) {
        int wave = Math.min(threads, shards.length - next);
        for (int i = 0; i < wave; i++) {
          workers[i].read(sorted, next + i);
        }
        Peeler.Solved[] solved = new Peeler.Solved[wave];
        Parallel.forEach(wave, wave, i -> solved[i] = workers[i].solve());
        for (int i = 0; i < wave; i++) {
          shards[next + i] = solved[i].shard();
          for (long word : solved[i].words()) {
            out.writeLong(word);
          }
        }
      }
      out.writeLong(0);
      Words words = out.finish();
      // Lookups are faster on the heap, but a table that would crowd the budget stays on disk.
      boolean small = Words.fitsHeap(4 * words.length(), workspace);
      return new LocalFuseFilter(
          small ? words.copyFields(workspace) : words, shards, sizing.width(), keys, fpp, hasher);
    }
  }

  private final class Worker {
    private final FuseSizing sizing;
    private final Peeler peeler;
    private long[] hashes;
    private int count;

    Worker(FuseSizing sizing, int expected) {
      this.sizing = sizing;
      peeler = new Peeler(sizing.shardBits(), sizing.width());
      hashes = new long[expected + expected / 64 + 16];
    }

    void read(Run sorted, int shard) throws IOException {
      for (count = 0; ; blockPosition++) {
        if (blockPosition == blockSize) {
          blockSize = sorted.readLongs(block);
          blockPosition = 0;
        }
        if (blockSize == 0
            || LocalFuseFilter.shardOf(block[blockPosition], sizing.shardBits()) != shard) {
          return;
        }
        hashes = count < hashes.length ? hashes : Arrays.copyOf(hashes, count + count / 2);
        hashes[count++] = block[blockPosition];
      }
    }

    Peeler.Solved solve() {
      // A shard that is far above the plan gets what its own keys need.
      long starts = Math.max(sizing.starts(), Shard.starts(0.99 * count, sizing.segmentBits()) - 1);
      return peeler.solve(hashes, count, starts, sizing.segmentBits());
    }
  }
}
