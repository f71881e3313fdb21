package org.bitsieve.bitmap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.bitsieve.internal.base.OneUse;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.internal.base.RadixSort;
import org.bitsieve.internal.base.Share;
import org.bitsieve.internal.base.WordOp;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.keys.Integers;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/** A merge sort whose runs are compressed sets. */
final class BitmapBuilder implements Bitmap.Builder {
  /*
   * Values gather in a buffer, which the thread that fills it sorts and packs while others fill the
   * next. Sixteen runs of one level are joined into one of the next, so few are ever open.
   *
   * If the first values span a range whose bits take no more than a buffer, or than the values so far would, later values in that range
   * only set a bit, and need no sorting. Each core has bits of its own. */
  private static final int FAN_IN = 16;
  private static final int FIRST_VALUES = 1 << 17;

  private final Workspace workspace;
  private final UnaryOperator<Bitmap> result;
  private final int bufferLimit;

  /** The words that each buffer, and each core's bits, may take. */
  private final long share;

  private final List<List<Bitmap>> levels = new ArrayList<>();
  private final List<Bitmap> given = new ArrayList<>();
  private final OneUse use = new OneUse();
  private long[] buffer = {};
  private int size;
  private long added;
  private @Nullable LongSummaryStatistics firstValues;
  private final Map<Thread, DenseBitmap> inRange = new HashMap<>();

  /** The function turns the set that was built into the result. */
  BitmapBuilder(Workspace workspace, UnaryOperator<Bitmap> result) {
    this.result = result;
    this.workspace = workspace;
    share = Share.SORT_BUFFERS.of(workspace.memory()) / Long.BYTES / (2L * Parallel.cores() + 2);
    bufferLimit = (int) Math.max(1 << 10, Math.min(share, 1 << 22));
  }

  @Override
  public void add(ByteSlices keys) throws IOException {
    add(Integers.parse(keys));
  }

  @Override
  public void add(long[] values) throws IOException {
    use.check();
    DenseBitmap bits = bitsOfThisThread(values.length);
    long[] keys = bits == null ? values : bits.addCovered(values);
    for (int from = 0; from < keys.length; ) {
      long[] full;
      synchronized (this) {
        int count = Math.min(keys.length - from, bufferLimit - size);
        if (size + count > buffer.length) {
          buffer = Arrays.copyOf(buffer, Math.min(bufferLimit, 4 * (size + count)));
        }
        System.arraycopy(keys, from, buffer, size, count);
        size += count;
        from += count;
        if (size < bufferLimit) {
          return;
        }
        full = buffer;
        buffer = new long[bufferLimit];
        size = 0;
      }
      addRun(pack(sorted(full, full.length)), 0);
    }
  }

  private synchronized @Nullable DenseBitmap bitsOfThisThread(int values) {
    added += values;
    if (firstValues == null && size >= FIRST_VALUES) {
      firstValues = Arrays.stream(buffer, 0, size).summaryStatistics();
    }
    if (firstValues != null && inRange.size() < Parallel.cores()) {
      long min = firstValues.getMin();
      long max = firstValues.getMax();
      if (BitRange.fits(min, max)
          && BitRange.wordsFor(min, max) <= Math.max(bufferLimit, Math.min(share, added))) {
        inRange.computeIfAbsent(
            Thread.currentThread(), thread -> DenseBitmap.create(min, max, workspace));
      }
    }
    return inRange.get(Thread.currentThread());
  }

  @Override
  public synchronized void addAll(Bitmap members) {
    use.check();
    given.add(members);
  }

  private void addRun(Bitmap run, int level) throws IOException {
    List<Bitmap> full;
    synchronized (this) {
      if (level == levels.size()) {
        levels.add(new ArrayList<>());
      }
      levels.get(level).add(run);
      if (levels.get(level).size() < FAN_IN) {
        return;
      }
      full = levels.set(level, new ArrayList<>());
    }
    addRun(pack(union(full)), level + 1);
  }

  private Bitmap pack(Iterator<Bucket> buckets) throws IOException {
    return new CompressedBitmap(Packed.of(buckets, workspace), workspace);
  }

  private static Iterator<Bucket> sorted(long[] unsorted, int count) {
    long[] values = RadixSort.sort(unsorted, count);
    int[] next = {0};
    return Bucket.from(
        () -> {
          if (next[0] == count) {
            return null;
          }
          long key = Bucket.keyOf(values[next[0]]);
          MutableRoaringBitmap lows = new MutableRoaringBitmap();
          for (; next[0] < count && Bucket.keyOf(values[next[0]]) == key; next[0]++) {
            lows.add(Bucket.lowOf(values[next[0]]));
          }
          return new Bucket(key, lows);
        });
  }

  private static Iterator<Bucket> union(List<Bitmap> sets) {
    if (sets.size() <= 1) {
      return sets.isEmpty() ? List.<Bucket>of().iterator() : sets.get(0).buckets(Bucket.FIRST_KEY);
    }
    int half = sets.size() / 2;
    return Bucket.combine(
        WordOp.OR, union(sets.subList(0, half)), union(sets.subList(half, sets.size())));
  }

  @Override
  public synchronized Bitmap finish() throws IOException {
    use.finish();
    levels.forEach(given::addAll);
    inRange.values().stream()
        .reduce(
            (all, next) -> {
              all.or(next);
              return all;
            })
        .ifPresent(given::add);
    Packed all =
        Packed.of(Bucket.combine(WordOp.OR, union(given), sorted(buffer, size)), workspace);
    close();
    return result.apply(smallerForm(all));
  }

  private Bitmap smallerForm(Packed all) {
    if (all.count() == 0
        || !BitRange.fits(all.first(), all.last())
        || DenseBitmap.plan(all.first(), all.last()).bytes()
            >= ContainerWriter.size(all.section())) {
      return new CompressedBitmap(all, workspace);
    }
    DenseBitmap dense = DenseBitmap.create(all.first(), all.last(), workspace);
    dense.fill(all);
    return dense;
  }

  @Override
  public synchronized void close() {
    use.close();
    levels.clear();
    given.clear();
    inRange.clear();
    buffer = new long[0];
    size = 0;
  }
}
