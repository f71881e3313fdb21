package org.bitsieve;

/** What a job may need from a filter. {@link Kind#abilities} uses the same constants. */
public enum Need {
  /**
   * Keys are added after the filter is built. This is assumed unless {@link #FIXED_LIST} or {@link
   * #EXACTNESS} is given.
   */
  ADDS,
  /** Keys are removed. */
  REMOVAL,
  /** There may be more keys than planned. */
  GROWTH,
  /** Parts that were built separately are merged. */
  MERGING,
  /** Keys are forgotten after a time. */
  EXPIRY,
  /** No false positives. */
  EXACTNESS,
  /** All keys are known at the start. */
  FIXED_LIST,
  /** Only the number of distinct keys is wanted. */
  ONLY_COUNT
}
