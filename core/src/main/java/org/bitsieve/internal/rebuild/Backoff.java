package org.bitsieve.internal.rebuild;

import java.time.Duration;

/** Pauses that double. */
public final class Backoff {
  private Backoff() {}

  public static Duration next(Duration last, Duration least, Duration most) {
    Duration doubled = last.multipliedBy(2);
    return doubled.compareTo(least) < 0 ? least : doubled.compareTo(most) > 0 ? most : doubled;
  }
}
