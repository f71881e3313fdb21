package org.bitsieve.internal.growing;

import java.util.List;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Outcome;

/** The table of fixed size that a {@link GrowingTable} starts with. */
public interface FixedTable {
  boolean contains(long hash);

  void contains(Batch batch);

  /** A key that it holds is never refused. */
  Outcome add(long hash);

  /** Adds hashes until one is refused, and returns how many it took. */
  int add(Batch batch);

  /** Removes a copy of a key that it holds, if it counts copies. */
  default void remove(long hash) {
    throw new UnsupportedOperationException();
  }

  /** Returns the copies that it holds of a key. */
  default long count(long hash) {
    return contains(hash) ? 1 : 0;
  }

  /** Returns the keys that still fit if writes go, or will go, to a scratch file; else 0. */
  long maxKeysForSortedInsert();

  /** Returns its keys, capacity, heap bytes and present rate, without the hash's floor. */
  Health health();

  /** Returns a section for each layer. An outline has only the right size. */
  List<Section> sections(boolean outline);

  FixedTable copy();
}
