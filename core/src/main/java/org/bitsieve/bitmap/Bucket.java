package org.bitsieve.bitmap;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.bitsieve.internal.base.WordOp;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * The members of a set that share all but their low 20 bits; {@code lows} is never changed.
 *
 * <p>Sets are stored and combined a bucket at a time. One is at most 128 KiB, so a lookup verifies
 * little of a file, and an operation on any sets needs little memory.
 */
record Bucket(long key, ImmutableRoaringBitmap lows) {
  static final int BITS = 20;
  static final int WORDS = (1 << BITS) / Long.SIZE;
  static final long FIRST_KEY = keyOf(Long.MIN_VALUE);
  static final ImmutableRoaringBitmap NONE = new MutableRoaringBitmap();

  static long keyOf(long value) {
    return value >> BITS;
  }

  static int lowOf(long value) {
    return (int) value & ((1 << BITS) - 1);
  }

  long base() {
    return key << BITS;
  }

  /** Returns the buckets that a source gives until it gives null, without the empty ones. */
  static Iterator<Bucket> from(Supplier<@Nullable Bucket> source) {
    return new Iterator<>() {
      private @Nullable Bucket next = advance();

      private @Nullable Bucket advance() {
        Bucket bucket;
        do {
          bucket = source.get();
        } while (bucket != null && bucket.lows.isEmpty());
        return bucket;
      }

      @Override
      public boolean hasNext() {
        return next != null;
      }

      @Override
      public Bucket next() {
        Bucket bucket = next;
        if (bucket == null) {
          throw new NoSuchElementException();
        }
        next = advance();
        return bucket;
      }
    };
  }

  static Iterator<Bucket> combine(WordOp op, Iterator<Bucket> first, Iterator<Bucket> second) {
    return join(
        first,
        second,
        (a, b) -> {
          if (a.isEmpty() || b.isEmpty()) {
            return b.isEmpty() ? (op.keepsFirst() ? a : NONE) : op.takesSecond() ? b : NONE;
          }
          return switch (op) {
            case AND -> ImmutableRoaringBitmap.and(a, b);
            case OR -> ImmutableRoaringBitmap.or(a, b);
            case XOR -> ImmutableRoaringBitmap.xor(a, b);
            case AND_NOT -> ImmutableRoaringBitmap.andNot(a, b);
          };
        });
  }

  /**
   * Walks two ascending sequences together. The joiner gets {@link #NONE} itself for a bucket that
   * one of them lacks.
   */
  static Iterator<Bucket> join(
      Iterator<Bucket> first,
      Iterator<Bucket> second,
      BinaryOperator<ImmutableRoaringBitmap> joiner) {
    Bucket end = new Bucket(Long.MAX_VALUE, NONE);
    Bucket[] heads = {first.hasNext() ? first.next() : end, second.hasNext() ? second.next() : end};
    return from(
        () -> {
          Bucket a = heads[0];
          Bucket b = heads[1];
          long key = Math.min(a.key, b.key);
          if (key == end.key) {
            return null;
          }
          heads[0] = a.key != key ? a : first.hasNext() ? first.next() : end;
          heads[1] = b.key != key ? b : second.hasNext() ? second.next() : end;
          return new Bucket(
              key, joiner.apply(a.key == key ? a.lows : NONE, b.key == key ? b.lows : NONE));
        });
  }
}
