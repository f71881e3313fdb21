package org.bitsieve.filter;

/** A {@link HashFilter} that takes new keys. */
public interface MutableHashFilter extends HashFilter, MutableFilter {
  /** Adds the key with this hash, and tells whether it was new. */
  boolean addHash(long hash);

  /** Adds the first {@code count} hashes. */
  void addHashes(long[] hashes, int count, boolean[] isNew);
}
