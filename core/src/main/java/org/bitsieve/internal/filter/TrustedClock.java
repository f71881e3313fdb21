package org.bitsieve.internal.filter;

import java.time.Instant;
import java.time.InstantSource;

/**
 * Stands in for the system's clock, as a replayed log does. An expiring filter believes each of its
 * times, and calls none of them late.
 */
public record TrustedClock(InstantSource source) implements InstantSource {
  @Override
  public Instant instant() {
    return source.instant();
  }
}
