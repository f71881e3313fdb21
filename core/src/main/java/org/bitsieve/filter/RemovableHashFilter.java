package org.bitsieve.filter;

/**
 * A {@link HashFilter} of a multiset: a key that was added twice and removed once is present.
 * Remove only keys that were added.
 */
public interface RemovableHashFilter extends MutableHashFilter, RemovableFilter {
  /** Removes one copy of the key with this hash, and tells whether it tested present. */
  boolean removeHash(long hash);
}
