package org.bitsieve.internal.bloom;

import java.util.Arrays;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;

/** A blocked layout with a 4-bit counter for each bit. */
record Counters(BlockedLayout layout) implements Placement {
  /*
   * Each word of the layout becomes four of sixteen counters, which share a cache line, so sizes and
   * rates are those of the bit table. A counter that reaches 15 has lost count, so it stays there:
   * that can cost a false positive, but never a false negative.
   */
  static final int SPREAD = 4;
  static final int SATURATED = 15;

  @Override
  public int hashes() {
    return layout.hashes();
  }

  @Override
  public long region(long hash) {
    return layout.region(hash);
  }

  @Override
  public int set(Words words, long hash) {
    return change(words, hash, 1);
  }

  @Override
  public void prefetch(Words words, Batch batch) {
    for (int probe = 0; probe < layout.probes(); probe++) {
      prefetch(words, batch, probe);
    }
  }

  @Override
  public boolean test(Words from, long hash) {
    for (int probe = 0; probe < layout.probes(); probe++) {
      if (!allInUse(from, SPREAD * layout.word(hash, probe), layout.mask(hash, probe))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void contains(Words from, Batch batch) {
    Arrays.fill(batch.answers, true);
    for (int probe = 0; probe < layout.probes(); probe++) {
      Batch alive = batch.select(true);
      prefetch(from, alive, probe);
      int asked = probe;
      from.guard(
          () -> {
            for (int i = 0; i < alive.count; i++) {
              alive.answers[i] =
                  allInUse(from, alive.first[i], layout.mask(alive.hashes[i], asked));
            }
          });
      batch.takeSelectedAnswers();
    }
  }

  private void prefetch(Words from, Batch batch, int probe) {
    for (int i = 0; i < batch.count; i++) {
      batch.first[i] = SPREAD * layout.word(batch.hashes[i], probe);
    }
    from.gather(batch.first, batch.count, batch.second);
  }

  private static boolean allInUse(Words from, long group, long mask) {
    long zero = 0;
    for (; mask != 0; mask &= mask - 1) {
      int counter = Long.numberOfTrailingZeros(mask);
      zero |= ((from.peek(group + (counter >>> 4)) >>> (4 * counter)) & SATURATED) - 1;
    }
    from.check(group);
    return !Mix.isOdd(zero >>> 63);
  }

  /**
   * Adds {@code step} to each of a key's counters, and returns how many came into or out of use.
   */
  int change(Words words, long hash, long step) {
    int flipped = 0;
    for (int probe = 0; probe < layout.probes(); probe++) {
      long group = SPREAD * layout.word(hash, probe);
      for (long mask = layout.mask(hash, probe); mask != 0; mask &= mask - 1) {
        int counter = Long.numberOfTrailingZeros(mask);
        long word = words.peek(group + (counter >>> 4));
        long count = (word >>> (4 * counter)) & SATURATED;
        if (count != SATURATED) {
          words.set(group + (counter >>> 4), word + (step << (4 * counter)));
          flipped += (int) ((Math.min(count, count + step) - 1) >>> 63);
        }
      }
    }
    return flipped;
  }
}
