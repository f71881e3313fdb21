package org.bitsieve.internal.segments;

import java.io.IOException;
import org.bitsieve.internal.container.Section;
import org.bitsieve.store.FilterUnavailableException;

/**
 * Keys in the order of their unsigned hashes, and then of their bytes. Immutable and thread-safe.
 */
sealed interface SortedTable permits SlotTable, OldTable {
  /** Stands at one key after another. Not thread-safe. */
  abstract class Cursor {
    /** The key, which is valid until the next move. */
    byte[] bytes = {};

    int offset;
    int length;

    /** The key's row in its segment's {@link Marks}. */
    int run;

    /** A number that rises from key to key. */
    long place;

    /** Moves to the next key, and tells whether there is one. */
    abstract boolean next();
  }

  /** Looks up one hash after another. Not thread-safe. */
  interface Finder {
    /** Returns the keys that may have a hash. The cursor is valid until the next call. */
    Cursor seek(long hash);

    /** Gets ready to seek some hashes. It overwrites them. */
    default void prefetch(long[] hashes, int count) {}

    /** Throws unless all that it found can be believed. */
    default void finish() {}
  }

  long keys();

  Section section();

  /** Returns a Bloom table of the keys' hashes. */
  Section filter();

  /** Starts a pass, which leaves none of the keys in memory. */
  Cursor all();

  Finder finder();

  static void check(boolean isWellFormed) {
    if (!isWellFormed) {
      throw new FilterUnavailableException(
          "the index's file is damaged; restore it or build it again", null);
    }
  }

  static FilterUnavailableException unavailable(IOException e) {
    return new FilterUnavailableException(String.valueOf(e.getMessage()), e);
  }
}
