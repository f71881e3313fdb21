package org.bitsieve.guard;

/**
 * What a guard is doing, and its counts since it started.
 *
 * @param reason why it is in this state, and what last went wrong, in words
 * @param turnedAway the lookups that the filter denied, including the audited ones
 * @param audited the denied lookups that went to the store anyway, as a check; all of them when
 *     only observing
 * @param falsePositives the lookups that the filter let through and that found nothing
 * @param mistakes the audited lookups that found something
 * @param rebuilds those that this instance has completed
 */
public record GuardStatus(
    State state,
    String reason,
    long turnedAway,
    long audited,
    long falsePositives,
    long mistakes,
    long rebuilds) {
  /** Lookups are turned away in the first state alone. */
  public enum State {
    GUARDING,
    /** The filter is complete, but the guard only counts. */
    OBSERVING,
    /** There is no complete filter yet, or none since an invalidation or a refused add. */
    LOADING,
    /** There is no complete filter, and the last attempt to load one failed. It is retried. */
    FAILED,
    /** The shared filter cannot be reached, or the change log cannot be read in time. */
    UNAVAILABLE,
    CLOSED
  }

  /**
   * Returns the share of lookups of missing keys that got through; deleted keys count among them.
   */
  public double observedFpp() {
    return falsePositives == 0
        ? 0
        : (double) falsePositives / (falsePositives + turnedAway - mistakes);
  }
}
