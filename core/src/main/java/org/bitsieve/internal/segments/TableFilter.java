package org.bitsieve.internal.segments;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.jspecify.annotations.Nullable;

/**
 * A table's Bloom filter. One that is not mapped is loaded once enough lookups have come.
 * Thread-safe.
 */
final class TableFilter {
  /** Loading so many words takes about as long as a lookup without the filter does. */
  private static final int WORDS_PER_LOOKUP = 128;

  private final Shape shape;
  private final Content content;
  private final AtomicLong lookups = new AtomicLong();
  private volatile @Nullable BitTable loaded;

  TableFilter(Section section) {
    shape = Shape.of(section, Shape.BLOCKED);
    content = section.content();
    loaded = content instanceof Words words ? BitTable.forLookups(shape, words) : null;
  }

  long words() {
    return content.length();
  }

  /** Returns the filter for so many more lookups, or null if they must do without. */
  @Nullable BitTable forLookups(int count, boolean mayLoad) {
    BitTable known = loaded;
    if (known != null || !mayLoad) {
      return known;
    }
    long before = lookups.getAndAdd(count);
    long enough = words() / WORDS_PER_LOOKUP;
    // One thread loads it, and the others go on meanwhile.
    if (before <= enough && enough < before + count) {
      try {
        loaded = BitTable.forLookups(shape, content.streamToHeap());
      } catch (IOException e) {
        throw SortedTable.unavailable(e);
      }
    }
    return loaded;
  }
}
