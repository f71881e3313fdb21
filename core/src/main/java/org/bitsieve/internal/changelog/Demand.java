package org.bitsieve.internal.changelog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells whether a read of the log would save the database more lookups than it costs. Any thread
 * may ask, and one reports the reads.
 */
final class Demand {
  private static final long PERIOD = MILLISECONDS.toNanos(250);

  /** Counting stops here, so that a flood does not contend for the count. */
  private static final int PLENTY = 10_000;

  /** Callers that wait for each answer ask often, but never together. So many reads show that. */
  private static final int MAX_LOSSES = 8;

  /**
   * A read must be expected to save so many lookups more than it costs, or the wait is for nothing.
   */
  private static final double MIN_GAIN = 0.5;

  private static final long REST = MILLISECONDS.toNanos(1000);

  private final AtomicInteger inThisPeriod = new AtomicInteger();
  private volatile int inLastPeriod;
  private volatile long periodStart = System.nanoTime();
  private volatile long restEnd = System.nanoTime();

  /** What recent reads have cost, in lookups. */
  private volatile double cost = 1;

  private int losses;

  /**
   * Counts some lookups, and tells whether a read pays that also serves those of so long a time.
   */
  boolean pays(int lookups, long nanos) {
    long now = System.nanoTime();
    if (now - periodStart >= PERIOD) {
      startPeriod(now);
    }
    int count = inThisPeriod.get();
    if (count < PLENTY) {
      inThisPeriod.addAndGet(lookups);
    }
    double others = (double) Math.max(count, inLastPeriod) * nanos / PERIOD;
    return lookups + (now - restEnd < 0 ? 0 : others) > cost + MIN_GAIN;
  }

  private synchronized void startPeriod(long now) {
    if (now - periodStart >= PERIOD) {
      inLastPeriod = (int) (inThisPeriod.getAndSet(0) * PERIOD / (now - periodStart));
      periodStart = now;
    }
  }

  /** Reports a read that so many lookups waited for. */
  void report(double readCost, int served) {
    cost = 0.9 * cost + 0.1 * readCost;
    losses = served == 0 || served > readCost ? 0 : losses + 1;
    if (losses == MAX_LOSSES) {
      losses = 0;
      restEnd = System.nanoTime() + REST;
    }
  }
}
