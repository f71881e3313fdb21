package org.bitsieve.bitmap;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.List;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.container.WordsOutput;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * Buckets in their stored form, which is queried where it lies. The index has two words a bucket:
 * its least member, and where its Roaring bitmap ends in the data. A lone member has no bitmap.
 */
record Packed(Words index, Words data, long count) {
  static final Packed EMPTY = new Packed(Words.NONE, Words.NONE, 0);

  private static final String FORM = "roaring";
  private static final String INDEX = "index";
  private static final int MAX_BUCKET_BYTES = 1 << 18;

  static Packed of(Iterator<Bucket> buckets, Workspace workspace) throws IOException {
    try (WordsOutput index = new WordsOutput(workspace);
        WordsOutput data = new WordsOutput(workspace)) {
      long count = 0;
      while (buckets.hasNext()) {
        Bucket bucket = buckets.next();
        int members = bucket.lows().getCardinality();
        if (members > 1) {
          data.write(serialize(bucket.lows()));
          data.pad();
        }
        index.writeLong(bucket.base() + bucket.lows().first());
        index.writeLong(data.size());
        count += members;
      }
      return new Packed(index.finish(), data.finish(), count);
    }
  }

  /** Returns Roaring's portable form, with runs wherever they are smaller. */
  static byte[] serialize(ImmutableRoaringBitmap bitmap) {
    MutableRoaringBitmap compact = bitmap.toMutableRoaringBitmap();
    compact.runOptimize();
    ByteBuffer bytes = ByteBuffer.allocate(compact.serializedSizeInBytes()).order(LITTLE_ENDIAN);
    compact.serialize(bytes);
    return bytes.array();
  }

  static Packed restore(Section section, long count) {
    Words index = section.expect(FORM, 0).child(0).expect(INDEX, 0).words();
    section.check(index.length() % 2 == 0 && count >= index.length() / 2, "index");
    return new Packed(index, section.words(), count);
  }

  Section section() {
    return Bitmap.section(
        new Section(FORM, List.of(), data, List.of(Section.of(INDEX, index))), count);
  }

  long size() {
    return index.length() / 2;
  }

  long first() {
    return index.get(0);
  }

  long last() {
    Bucket last = at(size() - 1);
    return last.base() + last.lows().last();
  }

  boolean contains(long value) {
    long place = search(Bucket.keyOf(value));
    if (place == size() || keyAt(place) != Bucket.keyOf(value)) {
      return false;
    }
    try {
      return lengthAt(place) == 0
          ? index.get(2 * place) == value
          : new StoredRoaring(data, startAt(place), lengthAt(place)).contains(Bucket.lowOf(value));
    } catch (FilterUnavailableException e) {
      throw e;
    } catch (RuntimeException e) {
      throw malformed(e);
    }
  }

  ImmutableRoaringBitmap lows(long key) {
    long place = search(key);
    return place < size() && keyAt(place) == key ? at(place).lows() : Bucket.NONE;
  }

  Iterator<Bucket> buckets(long fromKey) {
    long[] place = {search(fromKey)};
    return Bucket.from(() -> place[0] < size() ? at(place[0]++) : null);
  }

  /** Returns the place of the first bucket whose key is not below this one. */
  private long search(long key) {
    // The keys differ, so where most buckets are in use, few places are possible.
    long low =
        size() == 0 ? 0 : Math.max(0, Math.min(size(), size() - 1 - (keyAt(size() - 1) - key)));
    for (long high = size() == 0 ? 0 : Math.max(0, Math.min(size(), key - keyAt(0)));
        low < high; ) {
      long middle = (low + high) >>> 1;
      if (keyAt(middle) < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private long keyAt(long place) {
    return Bucket.keyOf(index.get(2 * place));
  }

  /** Checksums rule out accidents; this check keeps a forged bucket out of other sets. */
  private Bucket at(long place) {
    try {
      ImmutableRoaringBitmap lows = lowsAt(place);
      if (!lows.validate()
          || lows.last() >>> Bucket.BITS != 0
          || (place > 0 && keyAt(place - 1) >= keyAt(place))) {
        throw new IllegalArgumentException("bucket " + place);
      }
      return new Bucket(keyAt(place), lows);
    } catch (FilterUnavailableException e) {
      throw e;
    } catch (RuntimeException e) {
      throw malformed(e);
    }
  }

  private ImmutableRoaringBitmap lowsAt(long place) {
    if (lengthAt(place) == 0) {
      return MutableRoaringBitmap.bitmapOf(Bucket.lowOf(index.get(2 * place)));
    }
    long[] words = new long[lengthAt(place) / Long.BYTES];
    data.read(startAt(place) / Long.BYTES, words, 0, words.length);
    ByteBuffer copy = ByteBuffer.allocate(lengthAt(place)).order(LITTLE_ENDIAN);
    copy.asLongBuffer().put(words);
    return new ImmutableRoaringBitmap(copy);
  }

  private long startAt(long place) {
    return place == 0 ? 0 : index.get(2 * place - 1);
  }

  private int lengthAt(long place) {
    return (int) Math.min(index.get(2 * place + 1) - startAt(place), MAX_BUCKET_BYTES);
  }

  private static FilterUnavailableException malformed(RuntimeException cause) {
    return new FilterUnavailableException("the bitmap's file is malformed; build it again", cause);
  }
}
