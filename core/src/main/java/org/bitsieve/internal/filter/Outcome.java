package org.bitsieve.internal.filter;

import org.bitsieve.filter.FilterFullException;

/** What a table did with a key that was added. */
public enum Outcome {
  NEW,
  PRESENT,
  REFUSED;

  public static Outcome of(boolean isNew) {
    return isNew ? NEW : PRESENT;
  }

  /** Returns a filter's answer, or throws if a filter of this capacity is full. */
  public boolean isNew(long capacity) {
    if (this == REFUSED) {
      throw new FilterFullException(capacity);
    }
    return this == NEW;
  }
}
