package org.bitsieve.bitmap;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.function.UnaryOperator;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.internal.base.WordOp;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.internal.keys.Integers;
import org.bitsieve.internal.serial.SerializedFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;

/**
 * An exact set of signed 64-bit integers: {@code mightContain} is never wrong, and any key may be
 * removed.
 *
 * <p>A key given as text is parsed as an integer. It may have spaces around it, a plus sign and
 * leading zeros. Other text, also a blank one, throws {@link org.bitsieve.key.InvalidKeyException}.
 *
 * <p>Thread-safe; lookups take no lock. If several threads add the same value, exactly one add
 * returns true. Counting, iterating and combining see each value as it was at some time during the
 * call. A dense and a compressed bitmap can be combined with each other.
 */
public abstract sealed class Bitmap
    implements RemovableFilter, MergeableFilter, Iterable<Long>, Serializable
    permits DenseBitmap, CompressedBitmap {
  static final String NAME = "bitmap";

  private static final KeyHasher KEY_OPTIONS = KeyHasher.DEFAULT.withTrim(true);

  /** A bitmap hashes nothing, so its header has no seed and no options. */
  static final KeyHasher STORED_HASHER = KeyHasher.DEFAULT.withSeed(0);

  final Workspace workspace;

  Bitmap(Workspace workspace) {
    this.workspace = workspace;
  }

  /**
   * Returns a builder that takes integers in any order. The result is dense or compressed,
   * whichever is smaller.
   */
  public static Builder builder(Workspace workspace) {
    return new BitmapBuilder(workspace, UnaryOperator.identity());
  }

  /** Returns a builder of a dense bitmap, which refuses integers outside its range. */
  public static Builder builder(long min, long max, Workspace workspace) {
    return new RangeBuilder(DenseBitmap.create(min, max, workspace));
  }

  /** A {@link FilterBuilder} of a bitmap. */
  public interface Builder extends FilterBuilder<Bitmap> {
    /** Takes all the members of a set, which must not change before the build has finished. */
    void addAll(Bitmap members);
  }

  /** Returns the number of members. */
  public abstract long count();

  /** Returns the members in runs of 2^20 values, ascending, from the run with this key on. */
  abstract Iterator<Bucket> buckets(long fromKey);

  abstract void combine(WordOp op, Bitmap other);

  /** Keeps only the members that the other set has too. */
  public final void and(Bitmap other) {
    combine(WordOp.AND, other);
  }

  /** Adds the other set's members. */
  public final void or(Bitmap other) {
    combine(WordOp.OR, other);
  }

  /** Does what {@link #or} does; a dense bitmap refuses members outside its range. */
  @Override
  public final void merge(Filter other) {
    try {
      or(Mismatch.sameKind(this, other, Bitmap.class));
    } catch (IndexOutOfBoundsException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Keeps the values that are in exactly one of the two sets. */
  public final void xor(Bitmap other) {
    combine(WordOp.XOR, other);
  }

  /** Removes the other set's members. */
  public final void andNot(Bitmap other) {
    combine(WordOp.AND_NOT, other);
  }

  /** Returns an independent set with the same members, in the same form. */
  public abstract Bitmap copy();

  /** Returns the members in ascending order. */
  @Override
  public final PrimitiveIterator.OfLong iterator() {
    Iterator<Bucket> buckets = buckets(Bucket.FIRST_KEY);
    return new PrimitiveIterator.OfLong() {
      private long base;
      private IntIterator lows = Bucket.NONE.getIntIterator();

      @Override
      public boolean hasNext() {
        if (!lows.hasNext() && buckets.hasNext()) {
          Bucket next = buckets.next();
          base = next.base();
          lows = next.lows().getIntIterator();
        }
        return lows.hasNext();
      }

      @Override
      public long nextLong() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return base + lows.next();
      }
    };
  }

  @Override
  public final boolean mightContain(byte[] key, int offset, int length) {
    return mightContain(Integers.parse(key, offset, length, 0));
  }

  @Override
  public final void mightContain(long[] keys, boolean[] answers) {
    Objects.checkFromIndexSize(0, keys.length, answers.length);
    for (int i = 0; i < keys.length; i++) {
      answers[i] = mightContain(keys[i]);
    }
  }

  @Override
  public final void mightContain(ByteSlices keys, boolean[] answers) {
    mightContain(Integers.parse(keys), answers);
  }

  @Override
  public final void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    mightContain(ByteSlices.of(keys), answers);
  }

  /** Makes each value a member or not, in order, and tells for each whether that changed it. */
  abstract void put(long[] values, boolean member, boolean[] changed);

  abstract boolean put(long value, boolean member);

  @Override
  public final boolean add(long key) {
    return put(key, true);
  }

  @Override
  public final boolean add(byte[] key, int offset, int length) {
    return add(Integers.parse(key, offset, length, 0));
  }

  @Override
  public final void add(long[] keys, boolean[] isNew) {
    Objects.checkFromIndexSize(0, keys.length, isNew.length);
    put(keys, true, isNew);
  }

  @Override
  public final void add(ByteSlices keys, boolean[] isNew) {
    add(Integers.parse(keys), isNew);
  }

  @Override
  public final void add(List<? extends CharSequence> keys, boolean[] isNew) {
    add(ByteSlices.of(keys), isNew);
  }

  @Override
  public final boolean remove(long key) {
    return put(key, false);
  }

  @Override
  public final boolean remove(byte[] key, int offset, int length) {
    return remove(Integers.parse(key, offset, length, 0));
  }

  @Override
  public final void remove(long[] keys, boolean[] removed) {
    Objects.checkFromIndexSize(0, keys.length, removed.length);
    put(keys, false, removed);
  }

  @Override
  public final void remove(ByteSlices keys, boolean[] removed) {
    remove(Integers.parse(keys), removed);
  }

  @Override
  public abstract Builder bulk();

  @Override
  public final String kind() {
    return NAME;
  }

  /** A bitmap hashes nothing, but it trims its keys. */
  @Override
  public final KeyHasher hasher() {
    return KEY_OPTIONS;
  }

  @Override
  public final double expectedFpp() {
    return 0;
  }

  static Section section(Section form, long count) {
    return Section.of(NAME, List.of(form), count);
  }

  final Object writeReplace() {
    return new SerializedFilter(this);
  }

  private void readObject(ObjectInputStream unused) throws InvalidObjectException {
    throw SerializedFilter.bypassed();
  }

  /**
   * Two bitmaps are equal if they have the same members, even if one is dense and the other
   * compressed.
   */
  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof Bitmap that
            && !Bucket.combine(
                    WordOp.XOR, buckets(Bucket.FIRST_KEY), that.buckets(Bucket.FIRST_KEY))
                .hasNext());
  }

  @Override
  public final int hashCode() {
    int hash = 0;
    for (PrimitiveIterator.OfLong members = iterator(); members.hasNext(); ) {
      hash = 31 * hash + Long.hashCode(members.nextLong());
    }
    return hash;
  }
}
