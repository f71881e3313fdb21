package org.bitsieve.filter;

/**
 * A filter that knows a key only by its 64-bit hash, so that a hash made once with {@link
 * #hasher()} can be tried on many filters. A caller's own hashes serve too, if all their 64 bits
 * are well mixed and the filter is only ever used with them.
 */
public interface HashFilter extends Filter {
  /** Returns false if the key with this hash is surely absent. */
  boolean mightContainHash(long hash);

  /** Looks up the first {@code count} hashes. */
  void mightContainHashes(long[] hashes, int count, boolean[] answers);
}
