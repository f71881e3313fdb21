package org.bitsieve.internal.bloom;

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
    // Two words of a line have their counters in one cache line. Later slices are seldom read.
    int probes = Math.min(layout.probes(), Layout.LINE_WORDS);
    for (int probe = 0; probe < probes; probe += layout instanceof PairLayout ? 1 : 2) {
      for (int i = 0; i < batch.count; i++) {
        batch.first[i] = SPREAD * layout.word(batch.hashes[i], probe);
      }
      words.gather(batch.first, batch.count, batch.first);
    }
  }

  @Override
  public boolean test(Words from, long hash) {
    return layout instanceof PairLayout pair
        ? testPair(from, pair, hash)
        : testLines(from, (LineLayout) layout, hash);
  }

  private static boolean testPair(Words from, PairLayout pair, long hash) {
    long group = SPREAD * pair.word(hash, 0);
    long other = SPREAD * pair.word(hash, 1);
    long bits = PairBits.of(hash);
    long unused =
        unusedOfThree(from, group, bits, PairBits.firstTurn(bits))
            | unusedOfThree(from, other, bits, PairBits.secondTurn(bits));
    from.checkPages(Math.min(group, other));
    from.check(Math.max(group, other));
    return Mix.isOdd(~unused >>> 63);
  }

  private static long unusedOfThree(Words from, long group, long bits, int turn) {
    return unused(from, group, -turn)
        | unused(from, group, PairBits.lowBit(bits) - turn)
        | unused(from, group, PairBits.highBit(bits) - turn);
  }

  private static boolean testLines(Words from, LineLayout lines, long hash) {
    long unused = 0;
    for (int slice = 0; slice < lines.slices() && unused >= 0; slice++) {
      long draw = Mix.draw(hash, slice);
      long group = SPREAD * lines.line(lines.region(hash), slice, draw);
      unused =
          unused(from, group, (int) draw)
              | unused(from, group + SPREAD, (int) (draw >>> 6))
              | unused(from, group + 2 * SPREAD, (int) (draw >>> 12))
              | unused(from, group + 3 * SPREAD, (int) (draw >>> 18))
              | unused(from, group + 4 * SPREAD, (int) (draw >>> 24))
              | unused(from, group + 5 * SPREAD, (int) (draw >>> 30))
              | unused(from, group + 6 * SPREAD, (int) (draw >>> 36))
              | unused(from, group + 7 * SPREAD, (int) (draw >>> 42));
      from.checkPages(group);
      from.check(group + SPREAD * Layout.LINE_WORDS - 1);
    }
    return Mix.isOdd(~unused >>> 63);
  }

  /** Returns a negative number if a counter of a group of words is 0. */
  private static long unused(Words from, long group, int counter) {
    return ((from.peek(group + ((counter >>> 4) & 3)) >>> (4 * counter)) & SATURATED) - 1;
  }

  @Override
  public void contains(Words from, Batch batch) {
    prefetch(from, batch);
    from.guard(
        () -> {
          for (int i = 0; i < batch.count; i++) {
            batch.answers[i] = test(from, batch.hashes[i]);
          }
        });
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
