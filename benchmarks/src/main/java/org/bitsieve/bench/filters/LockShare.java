package org.bitsieve.bench.filters;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.internal.filter.Hashes;
import org.bitsieve.store.Workspace;

/** The share of the time that a table is locked whole while threads add batches to it. */
final class LockShare {
  private static final int KEYS = 100_000_000;

  private LockShare() {}

  /** Returns a percentage, sampled thousands of times a second. */
  static double measure(int threads) throws IOException {
    BitTable table = BitTable.empty(Sizing.fastest(KEYS, 0.01), Workspace.defaults());
    AtomicInteger running = new AtomicInteger(threads);
    long[] samples = new long[2];
    Parallel.forEach(
        threads + 1,
        threads + 1,
        thread -> {
          if (thread < threads) {
            fill(table, (long) thread * KEYS, KEYS / threads);
            running.decrementAndGet();
          }
          while (thread == threads && running.get() == threads) {
            LockSupport.parkNanos(50_000);
            samples[table.isLockedWhole() ? 1 : 0]++;
          }
        });
    Harness.check(Math.abs(table.keys() / KEYS - 1) < 0.01, "the table lacks keys");
    return 100.0 * samples[1] / (samples[0] + samples[1]);
  }

  private static void fill(BitTable table, long first, int keys) {
    Hashes.Source ids =
        (from, count, hashes) -> {
          for (int i = 0; i < count; i++) {
            hashes[i] = Keys.id(first + from + i);
          }
        };
    new Hashes(keys, ids).forEach((batch, from) -> table.add(batch));
  }
}
