package org.bitsieve;

/** What a user may need of a filter. A {@link Kind} has abilities of the same names. */
public enum Need {
  /** Keys are added after it is built. Taken for granted unless the list is fixed. */
  ADDS,
  /** Keys are removed. */
  REMOVAL,
  /** There may be more keys than planned. */
  GROWTH,
  /** Parts that were built apart are merged. */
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
