package org.bitsieve.filter;

/** A filter that can take all the keys of another, so that parts can be built apart. */
public interface MergeableFilter extends MutableFilter {
  /**
   * Adds the other filter's keys to this one, giving the filter that adding them here would have.
   * If it throws, nothing has changed.
   *
   * @throws IllegalArgumentException if the two differ in kind, capacity, rate or key options, or a
   *     key lies outside a dense bitmap's range
   * @throws FilterFullException if their keys together are more than this filter can hold
   */
  void merge(Filter other);
}
