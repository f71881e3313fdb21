package org.bitsieve.guard;

/**
 * A guard's state, and its counts since it started.
 *
 * @param reason why it is in this state, and what last went wrong
 * @param turnedAway the lookups that the filter denied, including the audited ones
 * @param audited the denied lookups that ran anyway: as a check, or because a denial would have
 *     cost more; in the state {@code OBSERVING}, all of them
 * @param falsePositives the lookups that the filter let through and that found nothing
 * @param mistakes the audited lookups that found something
 * @param rebuilds the rebuilds that this instance has completed
 * @param queriesSaved the calls whose lookup did not run at all
 * @param queriesSpent the queries that its {@link JdbcKeys} has sent to the database
 */
public record GuardStatus(
    State state,
    String reason,
    long turnedAway,
    long audited,
    long falsePositives,
    long mistakes,
    long rebuilds,
    long queriesSaved,
    long queriesSpent) {
  /** The guard denies lookups only in the first of these states. */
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
