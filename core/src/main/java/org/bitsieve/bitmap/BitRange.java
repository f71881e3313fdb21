package org.bitsieve.bitmap;

import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;
import java.util.function.LongFunction;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.internal.base.WordOp;
import org.bitsieve.internal.container.Words;
import org.bitsieve.store.Workspace;
import org.roaringbitmap.BitSetUtil;
import org.roaringbitmap.buffer.BufferBitSetUtil;

/**
 * The words of a dense bitmap, with no locking. A value is bit {@code value & 63} of word {@code
 * value >> 6}, counted from {@code min}'s word, so that any two ranges line up word for word.
 */
record BitRange(long min, long max, Words words) {
  private static final long MAX_WORDS = 1L << 40;
  private static final long WORDS_PER_THREAD = 1 << 21;

  static long wordsFor(long min, long max) {
    if (!fits(min, max)) {
      throw new IllegalArgumentException(
          "a dense bitmap's range must hold from 1 to 2^46 values, which "
              + show(min, max)
              + " does not");
    }
    return (max >> 6) - (min >> 6) + 1;
  }

  static boolean fits(long min, long max) {
    return min <= max && (max >> 6) - (min >> 6) < MAX_WORDS;
  }

  private static String show(long min, long max) {
    return String.format(Locale.ROOT, "%d to %d", min, max);
  }

  private long firstWord() {
    return min >> 6;
  }

  private long endWord() {
    return firstWord() + words.length();
  }

  boolean covers(long value) {
    return value >= min && value <= max;
  }

  void check(long value) {
    if (!covers(value)) {
      throw new IndexOutOfBoundsException(
          value + " is outside the bitmap's range, " + show(min, max));
    }
  }

  void checkCovers(Bitmap other) {
    if (other instanceof DenseBitmap dense && covers(dense.min()) && covers(dense.max())) {
      return;
    }
    for (Iterator<Bucket> buckets = other.buckets(Bucket.FIRST_KEY); buckets.hasNext(); ) {
      Bucket bucket = buckets.next();
      check(bucket.base() + bucket.lows().first());
      check(bucket.base() + bucket.lows().last());
    }
  }

  boolean get(long value) {
    return Mix.isOdd(words.get((value >> 6) - firstWord()) >>> value);
  }

  boolean put(long value, boolean member) {
    long index = (value >> 6) - firstWord();
    long old = words.get(index);
    words.set(index, member ? old | 1L << value : old & ~(1L << value));
    return Mix.isOdd(old >>> value) != member;
  }

  /** Adds the values that it covers, and returns the others. */
  long[] addCovered(long[] values) {
    long[] others = {};
    int count = 0;
    for (long value : values) {
      if (covers(value)) {
        words.setBit((value >> 6) - firstWord(), value);
      } else {
        others = count == 0 ? new long[values.length] : others;
        others[count++] = value;
      }
    }
    return Arrays.copyOf(others, count);
  }

  void prefetch(long[] values, int from, int count, long[] scratch) {
    for (int i = 0; i < count; i++) {
      scratch[i] = (values[from + i] >> 6) - firstWord();
    }
    words.gather(scratch, count, scratch);
  }

  /** Returns a writable copy with a range that covers this one. */
  BitRange copy(long newMin, long newMax, Workspace workspace) {
    Words copy = Words.allocate(wordsFor(newMin, newMax), workspace);
    return new BitRange(newMin, newMax, words.copyInto(copy, firstWord() - (newMin >> 6)));
  }

  void combine(WordOp op, BitRange other) {
    other.words.verify();
    long from = Math.min(endWord(), Math.max(firstWord(), other.firstWord()));
    long to = Math.max(from, Math.min(endWord(), other.endWord()));
    combine(op, firstWord(), other, from, to);
    drop(op, to, endWord());
  }

  /** Combines with the buckets that a function gives from a key on. */
  void combine(WordOp op, LongFunction<Iterator<Bucket>> other) {
    // A first pass meets any damage before a word has changed.
    other.apply(Bucket.keyOf(min)).forEachRemaining(bucket -> {});
    Words spread = Words.onHeap(Bucket.WORDS);
    long done = firstWord();
    for (Iterator<Bucket> buckets = other.apply(Bucket.keyOf(min)); buckets.hasNext(); ) {
      Bucket bucket = buckets.next();
      if (bucket.base() > max) {
        break;
      }
      long[] bits = BitSetUtil.toLongArray(bucket.lows().toRoaringBitmap());
      spread.write(0, bits, 0, bits.length);
      spread.clear(bits.length, Bucket.WORDS);
      BitRange part = new BitRange(bucket.base(), bucket.base() + ((1 << Bucket.BITS) - 1), spread);
      long to = Math.min(endWord(), part.endWord());
      combine(op, done, part, Math.max(firstWord(), part.firstWord()), to);
      done = to;
    }
    drop(op, done, endWord());
  }

  /**
   * The other set is empty from word {@code done} to {@code from}, and then has words to {@code
   * to}.
   */
  private void combine(WordOp op, long done, BitRange other, long from, long to) {
    drop(op, done, from);
    // One core cannot draw all that memory can deliver.
    int parts = (int) Math.min(Parallel.cores(), 1 + (to - from) / WORDS_PER_THREAD);
    Parallel.forEach(
        from < to ? parts : 0,
        parts,
        part -> {
          long start = from + (to - from) * part / parts;
          long end = from + (to - from) * (part + 1) / parts;
          words.combine(
              op, start - firstWord(), other.words, start - other.firstWord(), end - start);
        });
  }

  private void drop(WordOp op, long from, long to) {
    if (!op.keepsFirst()) {
      words.clear(from - firstWord(), to - firstWord());
    }
  }

  Iterator<Bucket> buckets(long fromKey) {
    long[] next = {Math.max(fromKey, Bucket.keyOf(min))};
    long[] bits = new long[Bucket.WORDS];
    return Bucket.from(
        () -> {
          long key = next[0]++;
          if (key > Bucket.keyOf(max)) {
            return null;
          }
          long start = key * Bucket.WORDS;
          long from = Math.max(start, firstWord());
          long to = Math.min(start + Bucket.WORDS, endWord());
          Arrays.fill(bits, 0);
          words.read(from - firstWord(), bits, (int) (from - start), (int) (to - from));
          return new Bucket(key, BufferBitSetUtil.bitmapOf(bits));
        });
  }
}
