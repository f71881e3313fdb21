package org.bitsieve.filter;

/**
 * A {@link HashFilter} that counts copies: a key that was added twice and removed once is still
 * present. Remove only keys that were added.
 */
public interface RemovableHashFilter extends MutableHashFilter, RemovableFilter {
  /** Removes one copy of the key with this hash, and tells whether it may have been present. */
  boolean removeHash(long hash);
}
