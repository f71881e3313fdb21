package org.bitsieve.internal.rebuild;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Decides when a complete filter is due for a rebuild. Not thread-safe. */
public final class RebuildPolicy {
  private static final double NEARLY_FULL = 0.8;
  private static final Duration LEAST_BACKOFF = Duration.ofSeconds(1);
  private static final Duration MAX_BACKOFF = Duration.ofDays(1);

  /**
   * What starts a rebuild.
   *
   * @param fpp the observed rate that does
   * @param minimumAge how old the filter must be for such a rebuild
   * @param maximumAge the age at which the filter is rebuilt in any case
   * @param rescans the times after the start at which it is, in ascending order
   */
  public record Limits(
      double fpp, Duration minimumAge, @Nullable Duration maximumAge, List<Duration> rescans) {}

  private final Limits limits;
  private final LongAdder denied;
  private final LongAdder falsePositives;
  private long filterId;
  private Duration gotFilterAt = Duration.ZERO;
  private Duration ageAtCommit = Duration.ZERO;

  // The counts when the present sample of lookups began.
  private long deniedBefore;
  private long falsePositivesBefore;

  private boolean rateTooHigh;

  /** Replaces the minimum age while rebuilds do not bring the rate down. */
  private Duration backoff = Duration.ZERO;

  public RebuildPolicy(Limits limits, LongAdder denied, LongAdder falsePositives) {
    this.limits = limits;
    this.denied = denied;
    this.falsePositives = falsePositives;
  }

  public boolean isDue(long id, Duration wholeAge, double fill, Duration sinceStart) {
    if (id != filterId) {
      // A filter's age may count from the start of a long scan, while this is its end.
      ageAtCommit = filterId == 0 ? Duration.ZERO : wholeAge;
      filterId = id;
      gotFilterAt = sinceStart;
      // Keys that the lookup hides, such as soft-deleted rows, pass every new filter too.
      backoff = rateTooHigh ? Backoff.next(minimumAge(), LEAST_BACKOFF, MAX_BACKOFF) : backoff;
      startSample();
    }
    long passed = falsePositives.sum() - falsePositivesBefore;
    long missing = denied.sum() - deniedBefore + passed;
    // With this many, chance alone does not take a filter at its rate to the limit.
    boolean enough = missing * limits.fpp >= 100;
    rateTooHigh = enough && passed > missing * limits.fpp;
    if (enough && !rateTooHigh) {
      backoff = Duration.ZERO;
      startSample();
    }
    Duration age = wholeAge.minus(ageAtCommit);
    Duration maximumAge = limits.maximumAge;
    return fill > NEARLY_FULL
        || limits.rescans.stream()
            .anyMatch(at -> at.compareTo(gotFilterAt) > 0 && at.compareTo(sinceStart) <= 0)
        || (rateTooHigh && age.compareTo(minimumAge()) >= 0)
        || (maximumAge != null && age.compareTo(maximumAge) >= 0);
  }

  private Duration minimumAge() {
    return backoff.compareTo(limits.minimumAge) > 0 ? backoff : limits.minimumAge;
  }

  private void startSample() {
    deniedBefore = denied.sum();
    falsePositivesBefore = falsePositives.sum();
  }
}
