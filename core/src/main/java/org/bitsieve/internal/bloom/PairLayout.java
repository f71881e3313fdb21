package org.bitsieve.internal.bloom;

import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.ArrayWords;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;

/**
 * Three bits in each of two words of one cache line: one of its even words and one of its odd.
 * Single lookups that miss the cache go as fast as their instructions are few, which makes this the
 * fastest layout, but below a rate of about 0.5% it takes too much memory.
 */
public record PairLayout(long lines) implements BlockedLayout {
  @Override
  public long words() {
    return lines * LINE_WORDS;
  }

  @Override
  public int hashes() {
    return 6;
  }

  @Override
  public long region(long hash) {
    return first(hash) / LINE_WORDS;
  }

  public long first(long hash) {
    return Mix.reduce(hash, words());
  }

  private static long second(long first, long bits) {
    return first ^ (bits >>> 61 | 1);
  }

  @Override
  public boolean test(Words words, long hash) {
    long first = first(hash);
    long bits = PairBits.of(hash);
    boolean found = PairBits.allSet(bits, words.peek(first), words.peek(second(first, bits)));
    words.check(first);
    return found;
  }

  /** The same for {@link Words#array}, which is all that it reads. */
  public static boolean contains(long[] array, long hash) {
    int first = (int) Mix.reduce(hash, array.length - ArrayWords.PAD);
    long bits = PairBits.of(hash);
    // With a branch between the two words, this is slower, and on Java 25 often by 70%.
    return Mix.isZero(
        (PairBits.firstMask(bits) & ~array[ArrayWords.PAD + first])
            | (PairBits.secondMask(bits) & ~array[ArrayWords.PAD + (int) second(first, bits)]));
  }

  @Override
  public void contains(Words words, Batch batch) {
    for (int i = 0; i < batch.count; i++) {
      long first = first(batch.hashes[i]);
      batch.first[i] = first;
      batch.bits[i] = PairBits.of(batch.hashes[i]);
      batch.second[i] = second(first, batch.bits[i]);
    }
    words.gather(batch.first, batch.count, batch.first);
    words.gatherBeside(batch.second, batch.count, batch.second);
    for (int i = 0; i < batch.count; i++) {
      batch.answers[i] = PairBits.allSet(batch.bits[i], batch.first[i], batch.second[i]);
    }
  }

  @Override
  public void prefetch(Words words, Batch batch) {
    for (int i = 0; i < batch.count; i++) {
      batch.first[i] = first(batch.hashes[i]);
    }
    words.gather(batch.first, batch.count, batch.first);
  }

  @Override
  public int set(Words words, long origin, long hash) {
    long first = first(hash);
    long bits = PairBits.of(hash);
    return words.or(first - origin, PairBits.firstMask(bits))
        + words.or(second(first, bits) - origin, PairBits.secondMask(bits));
  }

  @Override
  public int probes() {
    return 2;
  }

  @Override
  public long word(long hash, int probe) {
    return probe == 0 ? first(hash) : second(first(hash), PairBits.of(hash));
  }

  @Override
  public long mask(long hash, int probe) {
    long bits = PairBits.of(hash);
    return probe == 0 ? PairBits.firstMask(bits) : PairBits.secondMask(bits);
  }
}
