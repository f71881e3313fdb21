package org.bitsieve.filter;

/**
 * A filter that knows a key only by its 64-bit hash. You can hash a key once with {@link
 * #hasher()}, and look it up in many filters that have the same hasher.
 *
 * <p>You can also use your own hashes. All their 64 bits must be well mixed, and all calls on that
 * filter must use them.
 */
public interface HashFilter extends Filter {
  /** Returns false if the key with this hash is surely absent. */
  boolean mightContainHash(long hash);

  /** Looks up the first {@code count} hashes. */
  void mightContainHashes(long[] hashes, int count, boolean[] answers);
}
