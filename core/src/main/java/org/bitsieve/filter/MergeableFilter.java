package org.bitsieve.filter;

/**
 * A filter that can take all the keys of another. Use it to build parts separately and then join
 * them.
 */
public interface MergeableFilter extends MutableFilter {
  /**
   * Adds the other filter's keys to this one. The result is the same as if they had been added
   * here. If it throws, nothing has changed.
   *
   * @throws IllegalArgumentException if the two differ in kind, capacity, rate or key options, or
   *     if a key is outside a dense bitmap's range
   * @throws FilterFullException if this filter cannot hold the keys of both
   */
  void merge(Filter other);
}
