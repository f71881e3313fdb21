package org.bitsieve.internal.base;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The writers' locks of a table, each holding a share of the capacity that the table has left.
 *
 * <p>A single write takes one stripe and spends that stripe's capacity, so counting costs it
 * nothing beyond the lock. A write whose stripe has none left takes every stripe and shares out
 * what remains again, so the limit is exact.
 *
 * <p>A batch that is alone takes every stripe too, which is fastest. Once batches meet, each
 * borrows all the capacity that it may need, and takes one stripe at a time.
 */
public class StripedCapacityLock {
  private static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final long LOCKED = -1;
  private static final long CLOSED = Long.MIN_VALUE;

  /** 128 bytes apart, as processors fetch cache lines in pairs. */
  private static final int SPACING = 16;

  private static final int MAX_STRIPES =
      Math.min(64, Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors()));

  /** So many batches in a row must be alone before one takes every stripe again. */
  private static final long CROWDED_BATCHES = 4096;

  /** Applies one key of a batch, and returns the capacity that it spent. */
  public interface Write {
    int apply(int index);
  }

  /**
   * The stripes. If there are several, two more cells follow: the gate, which counts the batches
   * that have borrowed and may be CLOSED; and the batches left to run before the table counts as
   * uncrowded.
   */
  private final long[] cells;

  /** Makes up to {@code stripes} stripes, rounded down to a power of two. */
  public StripedCapacityLock(long stripes, long capacity) {
    int mask = (int) Long.highestOneBit(Math.max(1, Math.min(stripes, MAX_STRIPES))) - 1;
    cells = new long[mask == 0 ? 1 : (mask + 1) * SPACING + 2];
    unlockAll(capacity);
  }

  private int mask() {
    return Math.max(0, cells.length / SPACING - 1);
  }

  public final int stripe(long region) {
    return ((int) region & mask()) * SPACING;
  }

  /** Locks a stripe, and returns its capacity. */
  public final long lock(int stripe) {
    long capacity = (long) CELLS.getAndSet(cells, stripe, LOCKED);
    return capacity != LOCKED ? capacity : await(stripe);
  }

  public final void unlock(int stripe, long capacity) {
    // On ARM, Java 17 makes a release store of a full barrier, which stalls the next key's loads.
    CELLS.setVolatile(cells, stripe, capacity);
  }

  /** Locks every stripe, and returns all the capacity. */
  public final long lockAll() {
    if (mask() > 0) {
      closeGate();
    }
    long capacity = 0;
    for (int stripe = 0; stripe <= mask() * SPACING; stripe += SPACING) {
      capacity += lock(stripe);
    }
    return capacity;
  }

  public final void unlockAll(long capacity) {
    long share = capacity / (mask() + 1);
    for (int stripe = SPACING; stripe <= mask() * SPACING; stripe += SPACING) {
      unlock(stripe, share);
    }
    unlock(0, capacity - share * mask());
    if (mask() > 0) {
      CELLS.setVolatile(cells, gate(), 0L);
    }
  }

  private int gate() {
    return cells.length - 2;
  }

  /** Tells whether some thread has every stripe, or is taking them. */
  public final boolean isLockedWhole() {
    return (long) CELLS.getVolatile(cells, mask() > 0 ? gate() : 0) < 0;
  }

  /** Tells whether batches have lately had to wait for each other. */
  public final boolean isCrowded() {
    return mask() > 0 && (long) CELLS.getOpaque(cells, gate() + 1) > 0;
  }

  /**
   * Applies a batch beside others, keeping the order of the keys within each stripe. Returns false,
   * with nothing done, if the table is not writable, or so full that a key might not fit.
   *
   * @param regions each key's region, which is overwritten
   * @param most the most capacity that one key spends
   */
  public final boolean writeByStripe(
      long[] regions, int count, int most, BooleanSupplier isWritable, Write write) {
    int[] heads = new int[mask() + 1];
    for (int i = count - 1; i >= 0; i--) {
      int stripe = (int) regions[i] & mask();
      regions[i] = heads[stripe];
      heads[stripe] = i + 1;
    }
    int first = ThreadLocalRandom.current().nextInt(heads.length);
    long borrowed = (long) count * most;
    enterGate();
    try {
      if (!isWritable.getAsBoolean()) {
        return false;
      }
      long capacity = lock(stripe(first));
      unlock(stripe(first), capacity < borrowed ? capacity : capacity - borrowed);
      if (capacity < borrowed) {
        return false;
      }
      for (int step = 1; step <= heads.length; step++) {
        int stripe = (first + step) & mask();
        capacity = lock(stripe(stripe));
        try {
          for (int next = heads[stripe]; next != 0; next = (int) regions[next - 1]) {
            borrowed -= write.apply(next - 1);
          }
        } finally {
          unlock(stripe(stripe), stripe == first ? capacity + borrowed : capacity);
        }
      }
      return true;
    } finally {
      CELLS.getAndAdd(cells, gate(), -1L);
    }
  }

  /** While capacity is borrowed nobody may count it, so this waits for the batches inside. */
  private void closeGate() {
    long tries = 0;
    while (((long) CELLS.getAndBitwiseOr(cells, gate(), CLOSED) & CLOSED) != 0) {
      CELLS.setOpaque(cells, gate() + 1, CROWDED_BATCHES);
      while (isLockedWhole()) {
        pause(tries++);
      }
    }
    while ((long) CELLS.getVolatile(cells, gate()) != CLOSED) {
      pause(tries++);
    }
  }

  private void enterGate() {
    for (long tries = 0; ; pause(tries++)) {
      long inside = (long) CELLS.getVolatile(cells, gate());
      if (inside >= 0 && CELLS.compareAndSet(cells, gate(), inside, inside + 1)) {
        long left = (long) CELLS.getOpaque(cells, gate() + 1);
        CELLS.setOpaque(cells, gate() + 1, inside > 0 ? CROWDED_BATCHES : left - 1);
        return;
      }
    }
  }

  public final long remaining() {
    long capacity = lockAll();
    unlockAll(capacity);
    return capacity;
  }

  private long await(int stripe) {
    for (long tries = 0; ; tries++) {
      long capacity = (long) CELLS.getOpaque(cells, stripe);
      if (capacity != LOCKED && CELLS.compareAndSet(cells, stripe, capacity, LOCKED)) {
        return capacity;
      }
      pause(tries);
    }
  }

  private static void pause(long tries) {
    if (tries < 10_000) {
      Thread.onSpinWait();
    } else {
      LockSupport.parkNanos(20_000);
    }
  }
}
