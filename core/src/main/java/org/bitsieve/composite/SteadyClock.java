package org.bitsieve.composite;

import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.internal.base.Daemon;

/** The system's time at its creation, plus the time that has passed. It ignores later steps. */
final class SteadyClock implements InstantSource {
  /** The two clocks are rounded apart, so they may differ by this much without any step. */
  private static final long NOISE_MILLIS = 2;

  /** How old {@link #recentMillis} can be, unless the process stalls for a second. */
  static final long RECENT_MILLIS = 2000;

  private static final long NOT_READ = Long.MIN_VALUE;

  /** A reading of the timer, which is withdrawn a second later. */
  private static final AtomicLong RECENT_NANOS = new AtomicLong(NOT_READ);

  private final long startNanos = System.nanoTime();
  private final long startMillis = System.currentTimeMillis();

  @Override
  public long millis() {
    return startMillis + (System.nanoTime() - startNanos) / 1_000_000;
  }

  /** Returns a time that has lately passed. Reading the timer would take longer than a lookup. */
  long recentMillis() {
    long nanos = RECENT_NANOS.getOpaque();
    return startMillis + ((nanos != NOT_READ ? nanos : readTimer()) - startNanos) / 1_000_000;
  }

  private static long readTimer() {
    long nanos = System.nanoTime();
    if (RECENT_NANOS.compareAndSet(NOT_READ, nanos)) {
      // The JDK's shared timer will not do, as any callback can block it.
      ScheduledExecutorService timer = Daemon.named("bitsieve-clock");
      try {
        var unused = timer.schedule(() -> RECENT_NANOS.set(NOT_READ), 1, TimeUnit.SECONDS);
        timer.shutdown();
      } catch (OutOfMemoryError noThread) {
        RECENT_NANOS.set(NOT_READ);
      }
    }
    return nanos;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }

  /**
   * Returns how far the system's clock has stepped ahead, or 0. A saved time is moved by that much:
   * then it is not too early, whichever of the two clocks is right.
   */
  long lag() {
    long lag = System.currentTimeMillis() - millis();
    return lag > NOISE_MILLIS ? lag : 0;
  }
}
