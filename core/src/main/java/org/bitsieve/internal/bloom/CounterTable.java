package org.bitsieve.internal.bloom;

import java.io.IOException;
import java.io.OutputStream;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** The counters of one Bloom filter. */
public final class CounterTable extends BloomTable {
  private static final long LOW_BITS = 0x1111111111111111L;

  private CounterTable(Shape shape, Words words, long inUse, Workspace workspace) {
    super(shape, new Counters((BlockedLayout) shape.layout()), words, inUse, workspace);
  }

  public static CounterTable empty(Shape shape, Workspace workspace) {
    return new CounterTable(
        shape, Words.allocate(Counters.SPREAD * shape.layout().words(), workspace), 0, workspace);
  }

  public static CounterTable restore(Section section, Workspace workspace) {
    Shape shape = Shape.of(section, Shape.COUNTING);
    return new CounterTable(shape, section.words(), shape.setBits(section), workspace);
  }

  public static Section planned(Shape shape) {
    return shape.section(
        Shape.COUNTING, Content.planned(Counters.SPREAD * shape.layout().words()), 0);
  }

  public boolean contains(long hash) {
    return words.test((Counters) placement, hash);
  }

  public Outcome add(long hash) {
    return add((Counters) placement, hash);
  }

  public boolean remove(long hash) {
    while (true) {
      int stripe = stripe(placement.region(hash));
      long remaining = lock(stripe);
      try {
        if (words.isWritable()) {
          boolean present = contains(hash);
          remaining += present ? ((Counters) placement).change(words, hash, -1) : 0;
          return present;
        }
      } finally {
        unlock(stripe, remaining);
      }
      copyToWorkspace();
    }
  }

  /** Adds the counts of a table of the same shape, unless too many counters would be in use. */
  public boolean merge(CounterTable other) {
    // A key that is caught half added would, once removed, take counts from other keys.
    Words theirs = other.words;
    theirs = theirs.isReadOnly() ? theirs : other.copy().words;
    long remaining = lockAll();
    try {
      words = words.writable(workspace);
      long used = 0;
      for (long i = 0; i < words.length(); i++) {
        used += Long.bitCount(inUse(theirs.get(i)) & ~inUse(words.get(i)));
      }
      if (used > remaining) {
        return false;
      }
      for (long i = 0; i < words.length(); i++) {
        words.set(i, saturatingSum(words.get(i), theirs.get(i)));
      }
      remaining -= used;
      return true;
    } finally {
      unlockAll(remaining);
    }
  }

  private static long inUse(long word) {
    return (word | word >>> 1 | word >>> 2 | word >>> 3) & LOW_BITS;
  }

  private static long saturatingSum(long a, long b) {
    long high = LOW_BITS << 3;
    long low = (a & ~high) + (b & ~high);
    long overflows = ((a & b) | ((a ^ b) & low)) & high;
    return (low ^ ((a ^ b) & high)) | (overflows >>> 3) * Counters.SATURATED;
  }

  public CounterTable copy() {
    long remaining = lockAll();
    try {
      return new CounterTable(shape, words.copy(workspace), shape.limit() - remaining, workspace);
    } finally {
      unlockAll(remaining);
    }
  }

  public Section section() {
    return section(remaining());
  }

  private Section section(long remaining) {
    return shape.section(Shape.COUNTING, words, Math.max(0, shape.limit() - remaining));
  }

  public void write(KeyHasher hasher, OutputStream out) throws IOException {
    long remaining = lockAll();
    ContainerWriter.writeLocked(
        hasher, () -> section(remaining), workspace, () -> unlockAll(remaining), out);
  }
}
