package org.bitsieve.composite;

import java.time.Instant;
import java.time.InstantSource;

/** The system's time at its creation, plus the time that has passed. It ignores later steps. */
final class SteadyClock implements InstantSource {
  /** The two clocks are rounded apart, so they may differ by this much without any step. */
  private static final long NOISE_MILLIS = 2;

  private final long startNanos = System.nanoTime();
  private final long startMillis = System.currentTimeMillis();

  @Override
  public long millis() {
    return startMillis + (System.nanoTime() - startNanos) / 1_000_000;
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
