package org.bitsieve.bitmap;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.VarHandle;
import java.util.Iterator;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.base.StripedCapacityLock;
import org.bitsieve.internal.base.WordOp;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.store.Workspace;

/**
 * A set of the integers in a range, with one bit per integer, on the heap or in a mapped file.
 *
 * <p>{@link #get}, {@code add} and {@code remove} throw {@link IndexOutOfBoundsException} for a
 * value outside the range. So do {@link #or} and {@link #xor} if they would add such a value, and
 * they then change nothing. {@link #mightContain} does not throw: it returns false.
 */
public final class DenseBitmap extends Bitmap {
  /*
   * Writers lock, so that growing and combining can use plain stores and vector instructions. A
   * saved file's count is kept until the first write; after that, counting reads the words.
   */
  static final String FORM = "dense";

  private final StripedCapacityLock locks = new StripedCapacityLock(Long.MAX_VALUE, 0);
  private final long savedCount;
  private BitRange range;

  private DenseBitmap(BitRange range, long savedCount, Workspace workspace) {
    super(workspace);
    this.range = range;
    this.savedCount = savedCount;
  }

  /** Creates an empty set of the values from {@code min} to {@code max}, both included. */
  public static DenseBitmap create(long min, long max) {
    return create(min, max, Workspace.defaults());
  }

  /** Creates an empty set, in a temporary file if it is larger than the workspace's memory. */
  public static DenseBitmap create(long min, long max, Workspace workspace) {
    Words words = Words.allocate(BitRange.wordsFor(min, max), workspace);
    return new DenseBitmap(new BitRange(min, max, words), 0, workspace);
  }

  /** Returns the size of the set that {@link #create} would make. */
  public static Plan plan(long min, long max) {
    Content words = Content.planned(BitRange.wordsFor(min, max));
    long bytes = ContainerWriter.size(section(Section.of(FORM, words, min, max), 0));
    return new Plan(NAME, max - min + 1, 0, 0, words.length() * Long.SIZE, bytes, 0, 1);
  }

  static DenseBitmap restore(Section form, long count, Workspace workspace) {
    long min = form.expect(FORM, 2).params().get(0);
    long max = form.params().get(1);
    form.check(BitRange.wordsFor(min, max) == form.words().length(), "length");
    return new DenseBitmap(new BitRange(min, max, form.words()), count, workspace);
  }

  /** Returns the least value that it can hold. */
  public long min() {
    return range.min();
  }

  /** Returns the greatest value that it can hold. */
  public long max() {
    return range.max();
  }

  /** Tells whether a value of the range is a member. */
  public boolean get(long value) {
    BitRange now = range;
    now.check(value);
    return now.get(value);
  }

  @Override
  public boolean mightContain(long key) {
    BitRange now = range;
    return now.covers(key) && now.get(key);
  }

  @Override
  boolean put(long value, boolean member) {
    if (get(value) == member) {
      return false;
    }
    int stripe = locks.stripe(value >> 9);
    locks.lock(stripe);
    try {
      if (range.words().isWritable()) {
        return range.put(value, member);
      }
    } finally {
      locks.unlock(stripe, 0);
    }
    exclusively(() -> {});
    return put(value, member);
  }

  @Override
  void put(long[] values, boolean member, boolean[] changed) {
    BitRange seen = range;
    for (long value : values) {
      seen.check(value);
    }
    long[] scratch = new long[Math.min(values.length, Batch.MAX_SIZE)];
    for (int next = 0; next < values.length; next += scratch.length) {
      int from = next;
      int count = Math.min(scratch.length, values.length - from);
      range.prefetch(values, from, count, scratch);
      exclusively(
          () -> {
            BitRange now = range;
            for (int i = from; i < from + count; i++) {
              changed[i] = now.put(values[i], member);
            }
          });
    }
  }

  /** Widens the range to cover {@code min} to {@code max} as well. */
  public void grow(long min, long max) {
    locks.lockAll();
    try {
      if (min < range.min() || max > range.max()) {
        publish(range.copy(Math.min(min, range.min()), Math.max(max, range.max()), workspace));
      }
    } finally {
      locks.unlockAll(0);
    }
  }

  @Override
  void combine(WordOp op, Bitmap other) {
    exclusively(
        () -> {
          if (op.takesSecond()) {
            range.checkCovers(other);
          }
          if (other instanceof DenseBitmap dense) {
            range.combine(op, dense.range);
          } else {
            range.combine(op, other::buckets);
          }
        });
  }

  /**
   * Adds the values that lie in the range, and returns the others. No other thread may use the set.
   */
  long[] addCovered(long[] values) {
    return range.addCovered(values);
  }

  /** Takes buckets that are known to lie in the range. */
  void fill(Packed members) {
    exclusively(() -> range.combine(WordOp.OR, members::buckets));
  }

  private void exclusively(Runnable write) {
    locks.lockAll();
    try {
      if (!range.words().isWritable()) {
        publish(range.copy(range.min(), range.max(), workspace));
      }
      write.run();
    } finally {
      locks.unlockAll(0);
    }
  }

  private void publish(BitRange copy) {
    // Readers must not see the copy before its content.
    VarHandle.storeStoreFence();
    range = copy;
  }

  @Override
  public long count() {
    Words words = range.words();
    return words.isReadOnly() ? savedCount : words.bitCount();
  }

  @Override
  Iterator<Bucket> buckets(long fromKey) {
    return range.buckets(fromKey);
  }

  @Override
  public Builder bulk() {
    return new RangeBuilder(this);
  }

  @Override
  public DenseBitmap copy() {
    BitRange now = range;
    return new DenseBitmap(now.copy(now.min(), now.max(), workspace), 0, workspace);
  }

  /** Its capacity is the size of its range. */
  @Override
  public Health health() {
    BitRange now = range;
    return new Health(
        count(), now.max() - now.min() + 1, ContainerWriter.size(section(now, 0)), 0, 0);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    locks.lockAll();
    ContainerWriter.writeLocked(
        STORED_HASHER, () -> section(range, count()), workspace, () -> locks.unlockAll(0), out);
  }

  private static Section section(BitRange range, long count) {
    return section(Section.of(FORM, range.words(), range.min(), range.max()), count);
  }
}
