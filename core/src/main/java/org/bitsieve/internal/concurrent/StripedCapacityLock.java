package org.bitsieve.internal.concurrent;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * The writers' locks of a table, each holding a share (its credit) of the capacity that the table
 * has left.
 *
 * <p>A single write takes one stripe and spends that stripe's credit, so counting costs it nothing
 * beyond the lock. A batch, or a write whose stripe has run dry, takes every stripe and shares out
 * what remains afresh, so the limit is exact.
 */
public class StripedCapacityLock {
  private static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final long LOCKED = -1;

  /** 128 bytes apart, as processors fetch cache lines in pairs. */
  private static final int SPACING = 16;

  private static final int MAX_STRIPES =
      Math.min(64, Integer.highestOneBit(4 * Runtime.getRuntime().availableProcessors()));

  private final long[] cells;

  /** Makes up to {@code stripes} stripes, rounded down to a power of two. */
  public StripedCapacityLock(long stripes, long credit) {
    int mask = (int) Long.highestOneBit(Math.max(1, Math.min(stripes, MAX_STRIPES))) - 1;
    cells = new long[mask * SPACING + 1];
    unlockAll(credit);
  }

  private int mask() {
    return cells.length / SPACING;
  }

  public final int stripe(long region) {
    return ((int) region & mask()) * SPACING;
  }

  /** Locks a stripe, and returns its credit. */
  public final long lock(int stripe) {
    long credit = (long) CELLS.getAndSet(cells, stripe, LOCKED);
    return credit != LOCKED ? credit : await(stripe);
  }

  public final void unlock(int stripe, long credit) {
    // On ARM, Java 17 makes a release store of a full barrier, which stalls the next key's loads.
    CELLS.setVolatile(cells, stripe, credit);
  }

  /** Locks every stripe, and returns all the credit. */
  public final long lockAll() {
    long credit = 0;
    for (int stripe = 0; stripe < cells.length; stripe += SPACING) {
      credit += lock(stripe);
    }
    return credit;
  }

  public final void unlockAll(long credit) {
    long share = credit / (mask() + 1);
    for (int stripe = SPACING; stripe < cells.length; stripe += SPACING) {
      unlock(stripe, share);
    }
    unlock(0, credit - share * mask());
  }

  public final long remaining() {
    long credit = lockAll();
    unlockAll(credit);
    return credit;
  }

  private long await(int stripe) {
    for (long tries = 0; ; tries++) {
      long credit = (long) CELLS.getOpaque(cells, stripe);
      if (credit != LOCKED && CELLS.compareAndSet(cells, stripe, credit, LOCKED)) {
        return credit;
      }
      if (tries < 10_000) {
        Thread.onSpinWait();
      } else {
        LockSupport.parkNanos(20_000);
      }
    }
  }
}
