package org.bitsieve.bloom.internal;

/** A layout that gives a key bits in a few distinct words that lie close together. */
public sealed interface BlockedLayout extends Layout permits PairLayout, LineLayout {
  /** Returns the number of words that a key has bits in. */
  int probes();

  long word(long hash, int probe);

  long mask(long hash, int probe);
}
