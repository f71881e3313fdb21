package org.bitsieve.internal.filter;

import org.bitsieve.filter.Filter;

/** A filter that can merge as long as it has not grown. The server's BF.MERGE uses this. */
public interface UngrownMerge {
  /**
   * Adds the keys of a filter that was created alike. If it throws, nothing has changed.
   *
   * @throws IllegalArgumentException if the two differ, or either has grown
   * @throws org.bitsieve.filter.FilterFullException if their keys do not fit the first layer
   */
  void mergeUngrown(Filter other);
}
