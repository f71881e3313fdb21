package org.bitsieve.server.keyspace;

import java.time.Instant;
import java.time.InstantSource;

/** The system's clock, except in a replay, where it gives the time of each change. */
public final class ReplayClock implements InstantSource {
  private static final long LIVE = Long.MIN_VALUE;

  private volatile long fixed = LIVE;

  public void standAt(long millis) {
    if (millis < 0 || millis > Long.MAX_VALUE / 4) {
      throw new IllegalArgumentException("a time is impossible");
    }
    fixed = millis;
  }

  public void run() {
    fixed = LIVE;
  }

  @Override
  public long millis() {
    long millis = fixed;
    return millis == LIVE ? System.currentTimeMillis() : millis;
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(millis());
  }
}
