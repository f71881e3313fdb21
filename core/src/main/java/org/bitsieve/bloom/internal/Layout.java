package org.bitsieve.bloom.internal;

import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.store.internal.Words;

/** Where in a table of words each key puts its bits. docs/format.md defines each layout. */
public sealed interface Layout permits BlockedLayout, ClassicLayout {
  int LINE_WORDS = 8;

  /** 8 TiB. */
  long MAX_WORDS = 1L << 40;

  long words();

  /** Returns the most bits that a key sets. */
  int hashes();

  /** Returns a number that is equal for any two keys that may write to the same word. */
  long region(long hash);

  boolean contains(Words words, long hash);

  void contains(Words words, Batch batch);

  /** Brings the batch's words into the cache. */
  void prefetch(Words words, Batch batch);

  /** Sets a key's bits, and returns how many were clear. */
  int set(Words words, long hash);

  default long bits() {
    return words() * Long.SIZE;
  }
}
