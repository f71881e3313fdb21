package org.bitsieve.internal.bloom;

import org.bitsieve.internal.container.Words;

/** A layout that gives a key bits in a few distinct words that lie close together. */
public sealed interface BlockedLayout extends Layout permits PairLayout, LineLayout {
  /** Returns the number of words that a key has bits in. */
  int probes();

  long word(long hash, int probe);

  long mask(long hash, int probe);

  /** Sets a key's bits in words that are the table's from {@code first} on. */
  int set(Words words, long first, long hash);

  @Override
  default int set(Words words, long hash) {
    return set(words, 0, hash);
  }
}
