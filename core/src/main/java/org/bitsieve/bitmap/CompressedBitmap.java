package org.bitsieve.bitmap;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.stream.LongStream;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.base.WordOp;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.store.Workspace;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * A set of any 64-bit integers, compressed as Roaring bitmaps. If it was opened from a file,
 * lookups read the file directly.
 *
 * <p>One thread writes at a time. Added values are compressed when the set is saved, copied or
 * combined. To add more than fit in memory, use {@link #bulk}.
 */
public final class CompressedBitmap extends Bitmap {
  private static final int PARTS_PER_BUCKET = 1 << (Bucket.BITS - Character.SIZE);

  /**
   * About what a file spends on values that share all but their low 16 bits, besides the values.
   */
  private static final int PART_BYTES = 8;

  /** The same for a bucket: its place in the index, Roaring's header and padding. */
  private static final int BUCKET_BYTES = 28;

  /** Roaring's bitmaps cannot be read while they change, so changes lie over a packed base. */
  private record State(Packed base, Changes changes) {
    State(Packed base) {
      this(base, new Changes(4));
    }

    LongStream changedBuckets() {
      return changes.keys().map(key -> Math.floorDiv(key, PARTS_PER_BUCKET)).sorted().distinct();
    }

    /** Returns a bucket as it is now. */
    Bucket bucket(long key) {
      MutableRoaringBitmap lows = base.lows(key).toMutableRoaringBitmap();
      for (long part = 0; part < PARTS_PER_BUCKET; part++) {
        Object set = changes.get(key * PARTS_PER_BUCKET + part);
        if (set != null) {
          lows.remove(part << Character.SIZE, (part + 1) << Character.SIZE);
          lows.or(MutableRoaringBitmap.addOffset(LowBits.toRoaring(set), part << Character.SIZE));
        }
      }
      return new Bucket(key, lows);
    }

    /** Returns the base's part that a value falls into. */
    Object unpack(long value) {
      Object set = LowBits.empty();
      int first = Bucket.lowOf(value) & -(1 << Character.SIZE);
      PeekableIntIterator lows = base.lows(Bucket.keyOf(value)).getIntIterator();
      for (lows.advanceIfNeeded(first);
          lows.hasNext() && lows.peekNext() - first <= Character.MAX_VALUE; ) {
        set = LowBits.with(set, (char) lows.next());
      }
      return set;
    }
  }

  private volatile State state;

  // Written under the monitor.
  private volatile long count;

  /** The size of its file: exact once it is packed, and estimated after a change. */
  private volatile long bytes;

  CompressedBitmap(Packed base, Workspace workspace) {
    super(workspace);
    replace(base);
  }

  private void replace(Packed base) {
    state = new State(base);
    count = base.count();
    bytes = ContainerWriter.size(base.section());
  }

  /** Creates an empty set. */
  public static CompressedBitmap create() {
    return create(Workspace.defaults());
  }

  /** Creates an empty set; the results of its bulk operations go to the workspace. */
  public static CompressedBitmap create(Workspace workspace) {
    return new CompressedBitmap(Packed.EMPTY, workspace);
  }

  @Override
  public boolean mightContain(long key) {
    State now = state;
    Object set = now.changes.get(Changes.keyOf(key));
    return set != null ? LowBits.contains(set, (char) key) : now.base.contains(key);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  synchronized boolean put(long value, boolean member) {
    if (mightContain(value) == member) {
      return false;
    }
    State now = state;
    Object old = now.changes.get(Changes.keyOf(value));
    Object set = old != null ? old : now.unpack(value);
    set = member ? LowBits.with(set, (char) value) : LowBits.without(set, (char) value);
    if (set != old) {
      Changes changes = now.changes.with(Changes.keyOf(value), set);
      state = changes == now.changes ? now : new State(now.base, changes);
    }
    int change = member ? 1 : -1;
    count += change;
    bytes +=
        (old == null ? PART_BYTES : 0) + (set instanceof char[] ? change * Character.BYTES : 0);
    return true;
  }

  @Override
  synchronized void put(long[] values, boolean member, boolean[] changed) {
    for (int i = 0; i < values.length; i++) {
      changed[i] = put(values[i], member);
    }
  }

  @Override
  public long count() {
    return count;
  }

  @Override
  @SuppressWarnings(
      "ReferenceEquality") // An emptied bucket hides the base's; a missing one does not.
  Iterator<Bucket> buckets(long fromKey) {
    State now = state;
    Iterator<Bucket> changed =
        now.changedBuckets().filter(key -> key >= fromKey).mapToObj(now::bucket).iterator();
    return Bucket.join(now.base.buckets(fromKey), changed, (a, b) -> b != Bucket.NONE ? b : a);
  }

  @Override
  synchronized void combine(WordOp op, Bitmap other) {
    replace(pack(Bucket.combine(op, buckets(Bucket.FIRST_KEY), other.buckets(Bucket.FIRST_KEY))));
  }

  /** Folds the changed buckets into the base. */
  private synchronized Packed packed() {
    if (!state.changes.isEmpty()) {
      replace(pack(buckets(Bucket.FIRST_KEY)));
    }
    return state.base;
  }

  private Packed pack(Iterator<Bucket> buckets) {
    try {
      return Packed.of(buckets, workspace);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public Builder bulk() {
    return new BitmapBuilder(
        workspace,
        added -> {
          or(added);
          return this;
        });
  }

  @Override
  public CompressedBitmap copy() {
    return new CompressedBitmap(packed(), workspace);
  }

  /**
   * The capacity is {@code Long.MAX_VALUE}. After a change, the size is an estimate until the next
   * save.
   */
  @Override
  public Health health() {
    long buckets = state.changedBuckets().count();
    return new Health(count, Long.MAX_VALUE, Math.max(0, bytes) + buckets * BUCKET_BYTES, 0, 0);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(STORED_HASHER, packed().section(), out);
  }

  @Override
  public boolean grows() {
    return true;
  }
}
