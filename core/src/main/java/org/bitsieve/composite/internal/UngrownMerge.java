package org.bitsieve.composite.internal;

import org.bitsieve.filter.Filter;

/** A filter that merges only until it grows. The server's BF.MERGE needs that much. */
public interface UngrownMerge {
  /**
   * Adds the keys of a filter that was created alike. If it throws, nothing has changed.
   *
   * @throws IllegalArgumentException if the two differ, or either has grown
   * @throws org.bitsieve.filter.FilterFullException if their keys do not fit the first layer
   */
  void mergeUngrown(Filter other);
}
