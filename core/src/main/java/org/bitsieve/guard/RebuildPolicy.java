package org.bitsieve.guard;

import java.time.Duration;
import org.bitsieve.guard.GuardStore.Complete;

/** Decides when a complete filter is due for a rebuild. Not thread-safe. */
final class RebuildPolicy {
  private static final double NEARLY_FULL = 0.8;
  private static final Duration LEAST_BACKOFF = Duration.ofSeconds(1);
  private static final Duration MAX_BACKOFF = Duration.ofDays(1);

  private final Settings settings;
  private final GuardState state;
  private long filterId;
  private Duration ageAtCommit = Duration.ZERO;

  // The counts when the present sample of lookups began.
  private long deniedBefore;
  private long falsePositivesBefore;

  private boolean rateTooHigh;

  /** Replaces the minimum age while rebuilds do not bring the rate down. */
  private Duration backoff = Duration.ZERO;

  RebuildPolicy(Settings settings, GuardState state) {
    this.settings = settings;
    this.state = state;
  }

  boolean isDue(Complete filter) {
    if (filter.id() != filterId) {
      // A filter's age may count from the start of a long scan, while this is its end.
      ageAtCommit = filterId == 0 ? Duration.ZERO : filter.age();
      filterId = filter.id();
      // Keys that the lookup hides, such as soft-deleted rows, pass every new filter too.
      backoff = rateTooHigh ? Backoff.next(minimumAge(), LEAST_BACKOFF, MAX_BACKOFF) : backoff;
      startSample();
    }
    long passed = state.falsePositives.sum() - falsePositivesBefore;
    long missing = state.denied.sum() - deniedBefore + passed;
    // With this many, chance alone does not take a filter at its rate to the limit.
    boolean enough = missing * settings.fppLimit() >= 100;
    rateTooHigh = enough && passed > missing * settings.fppLimit();
    if (enough && !rateTooHigh) {
      backoff = Duration.ZERO;
      startSample();
    }
    Duration age = filter.age().minus(ageAtCommit);
    Duration maximumAge = settings.maximumAge();
    return filter.health().fill() > NEARLY_FULL
        || (rateTooHigh && age.compareTo(minimumAge()) >= 0)
        || (maximumAge != null && age.compareTo(maximumAge) >= 0);
  }

  private Duration minimumAge() {
    return backoff.compareTo(settings.minimumAge()) > 0 ? backoff : settings.minimumAge();
  }

  private void startSample() {
    deniedBefore = state.denied.sum();
    falsePositivesBefore = state.falsePositives.sum();
  }
}
