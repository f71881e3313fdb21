package org.bitsieve.bitmap;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.base.WordOp;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.store.Workspace;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MappeableContainer;
import org.roaringbitmap.buffer.MappeableContainerPointer;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * A set of any 64-bit integers, compressed as Roaring bitmaps. If it was opened from a file,
 * lookups read the file directly.
 *
 * <p>One thread writes at a time, and a single add copies up to 8 KiB. To add many values, use a
 * batch or {@link Bitmap#builder}.
 */
public final class CompressedBitmap extends Bitmap {
  /*
   * Roaring's bitmaps cannot be read while they change, so none that a reader can see ever does. The
   * set is a packed base, and over it the buckets that have been replaced since.
   */
  private record State(Packed base, ConcurrentNavigableMap<Long, ImmutableRoaringBitmap> changed) {
    State(Packed base) {
      this(base, new ConcurrentSkipListMap<>());
    }

    ImmutableRoaringBitmap lows(long key) {
      ImmutableRoaringBitmap lows = changed.get(key);
      return lows != null ? lows : base.lows(key);
    }
  }

  private volatile State state;
  private volatile long count;

  /** The size of its file: exact once it is packed, and estimated after a change. */
  private volatile long bytes;

  CompressedBitmap(Packed base, Workspace workspace) {
    super(workspace);
    state = new State(base);
    count = base.count();
    bytes = ContainerWriter.size(base.section());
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
    ImmutableRoaringBitmap lows = now.changed.get(Bucket.keyOf(key));
    return lows != null ? lows.contains(Bucket.lowOf(key)) : now.base.contains(key);
  }

  @Override
  boolean put(long value, boolean member) {
    boolean[] changed = new boolean[1];
    put(new long[] {value}, member, changed);
    return changed[0];
  }

  @Override
  @SuppressWarnings("NonAtomicVolatileUpdate") // Writers hold the lock.
  synchronized void put(long[] values, boolean member, boolean[] changed) {
    Map<Long, Draft> drafts = new HashMap<>();
    long changes = 0;
    for (int i = 0; i < values.length; i++) {
      Draft draft =
          drafts.computeIfAbsent(Bucket.keyOf(values[i]), key -> new Draft(state.lows(key)));
      changed[i] = draft.put(Bucket.lowOf(values[i]), member);
      changes += changed[i] ? 1 : 0;
    }
    drafts.forEach(
        (key, draft) -> {
          if (draft.owned != 0) {
            bytes += Packed.bytes(draft.lows) - Packed.bytes(draft.original);
            state.changed.put(key, draft.lows);
          }
        });
    count += member ? changes : -changes;
  }

  /** A bucket being rewritten, which shares each container with the original until it changes. */
  private static final class Draft {
    final ImmutableRoaringBitmap original;
    ImmutableRoaringBitmap lows;
    int owned;

    Draft(ImmutableRoaringBitmap lows) {
      original = lows;
      this.lows = lows;
    }

    boolean put(int low, boolean member) {
      if (lows.contains(low) == member) {
        return false;
      }
      int container = low >>> Character.SIZE;
      if ((owned & (1 << container)) == 0) {
        owned |= 1 << container;
        MutableRoaringBitmap copy = new MutableRoaringBitmap();
        for (MappeableContainerPointer p = lows.getContainerPointer();
            p.hasContainer();
            p.advance()) {
          MappeableContainer part = p.getContainer();
          copy.append(p.key(), p.key() == container ? part.clone() : part);
        }
        lows = copy;
      }
      ((MutableRoaringBitmap) lows).flip(low);
      return true;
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
        now.changed.tailMap(fromKey).entrySet().stream()
            .map(entry -> new Bucket(entry.getKey(), entry.getValue()))
            .iterator();
    return Bucket.join(now.base.buckets(fromKey), changed, (a, b) -> b != Bucket.NONE ? b : a);
  }

  @Override
  synchronized void combine(WordOp op, Bitmap other) {
    replace(pack(Bucket.combine(op, buckets(Bucket.FIRST_KEY), other.buckets(Bucket.FIRST_KEY))));
  }

  /** Folds the changed buckets into the base. */
  private synchronized Packed packed() {
    if (!state.changed.isEmpty()) {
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
    return new Health(count, Long.MAX_VALUE, bytes, 0, 0);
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
