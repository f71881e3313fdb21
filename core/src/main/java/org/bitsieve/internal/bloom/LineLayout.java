package org.bitsieve.internal.bloom;

import java.util.Arrays;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;

/**
 * One bit in each word of one or more cache lines. A key's lines all lie in one window of at most 4
 * KiB, one in each of its slices, so that they cost one page and one lock.
 */
public record LineLayout(long windows, int slices, int sliceLines) implements BlockedLayout {
  static final int MAX_SLICES = 8;
  static final int MAX_WINDOW_LINES = 64;
  private static final int SIFTED_WORDS = 5;

  /** Returns the smallest layout with at least this many lines. */
  static LineLayout of(long lines, int slices) {
    if (slices == 1) {
      return new LineLayout(lines, 1, 1);
    }
    long perSlice = ceilDiv(lines, slices);
    int widest = (int) Math.min(perSlice, MAX_WINDOW_LINES / slices);
    LineLayout best = new LineLayout(ceilDiv(perSlice, widest), slices, widest);
    // In a small table, rounding up to whole windows costs more than narrower windows do.
    for (int width = widest - 1; best.windows < 1000 && 4 * width >= 3 * widest; width--) {
      LineLayout narrower = new LineLayout(ceilDiv(perSlice, width), slices, width);
      best = narrower.words() < best.words() ? narrower : best;
    }
    return best;
  }

  private static long ceilDiv(long a, long b) {
    return (a + b - 1) / b;
  }

  @Override
  public long words() {
    return windows * slices * sliceLines * LINE_WORDS;
  }

  @Override
  public int hashes() {
    return slices * LINE_WORDS;
  }

  @Override
  public long region(long hash) {
    return Mix.reduce(hash, windows);
  }

  /** The top 16 bits of a draw choose the line, and the other 48 the bit in each word. */
  long line(long window, int slice, long draw) {
    return ((window * slices + slice) * sliceLines + (((draw >>> 48) * sliceLines) >>> 16))
        * LINE_WORDS;
  }

  @Override
  public boolean test(Words words, long hash) {
    long window = region(hash);
    long draw = Mix.draw(hash, 0);
    long line = slices == 1 ? window * LINE_WORDS : line(window, 0, draw);
    long found = words.peekLine(line, draw);
    for (int slice = 1; slice < slices; slice++) {
      words.checkPages(line);
      draw = Mix.draw(hash, slice);
      line = line(window, slice, draw);
      found &= words.peekLine(line, draw);
    }
    words.check(line);
    return Mix.isOdd(found);
  }

  @Override
  public void contains(Words words, Batch batch) {
    if (batch.isMostlyAbsent) {
      sift(words, batch);
      return;
    }
    prefetch(words, batch);
    words.guard(
        () -> {
          for (int i = 0; i < batch.count; i++) {
            batch.answers[i] = test(words, batch.hashes[i]);
          }
        });
  }

  /** Each word rules out half of the absent keys that are left, so few need all of theirs. */
  private void sift(Words words, Batch batch) {
    prefetch(words, batch, 0);
    long[] left = batch.lines();
    int count = 0;
    for (int i = 0; i < batch.count; i++) {
      left[count] = i;
      count += (int) (batch.second[i] >>> batch.bits[i]) & 1;
    }
    for (int word = 1; word < SIFTED_WORDS; word++) {
      count = keepSet(words, batch, word, count);
    }
    Arrays.fill(batch.answers, false);
    int suspects = count;
    words.guard(
        () -> {
          for (int i = 0; i < suspects; i++) {
            batch.answers[(int) left[i]] = test(words, batch.hashes[(int) left[i]]);
          }
        });
  }

  /** Keeps those of the keys that are left whose bit in this word is set, and returns how many. */
  private static int keepSet(Words words, Batch batch, int word, int count) {
    long[] left = batch.lines();
    long[] values = batch.second;
    for (int i = 0; i < count; i++) {
      values[i] = batch.first[(int) left[i]] + word;
    }
    words.gatherBeside(values, count, values);
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int key = (int) left[i];
      left[kept] = key;
      kept += (int) (values[i] >>> (batch.bits[key] >>> (6 * word))) & 1;
    }
    return kept;
  }

  @Override
  public void prefetch(Words words, Batch batch) {
    for (int slice = 0; slice < slices; slice++) {
      prefetch(words, batch, slice);
    }
  }

  private void prefetch(Words words, Batch batch, int slice) {
    for (int i = 0; i < batch.count; i++) {
      batch.bits[i] = Mix.draw(batch.hashes[i], slice);
      batch.first[i] = line(region(batch.hashes[i]), slice, batch.bits[i]);
    }
    words.gather(batch.first, batch.count, batch.second);
  }

  @Override
  public int set(Words words, long first, long hash) {
    long window = region(hash);
    int added = 0;
    for (int slice = 0; slice < slices; slice++) {
      long draw = Mix.draw(hash, slice);
      long line = line(window, slice, draw);
      for (int i = 0; i < LINE_WORDS; i++) {
        added += words.setBit(line - first + i, draw >>> (6 * i));
      }
    }
    return added;
  }

  @Override
  public int probes() {
    return hashes();
  }

  @Override
  public long word(long hash, int probe) {
    int slice = probe / LINE_WORDS;
    return line(region(hash), slice, Mix.draw(hash, slice)) + probe % LINE_WORDS;
  }

  @Override
  public long mask(long hash, int probe) {
    return 1L << (Mix.draw(hash, probe / LINE_WORDS) >>> (6 * (probe % LINE_WORDS)));
  }
}
