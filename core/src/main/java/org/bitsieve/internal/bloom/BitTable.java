package org.bitsieve.internal.bloom;

import org.bitsieve.filter.FilterFullException;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.store.Workspace;

/** The bits of one Bloom filter, in any layout. */
public final class BitTable extends BloomTable {
  private BitTable(Shape shape, Words words, long setBits, Workspace workspace) {
    super(shape, shape.layout(), words, setBits, workspace);
  }

  public static BitTable empty(Shape shape, Workspace workspace) {
    return new BitTable(shape, Words.allocate(shape.layout().words(), workspace), 0, workspace);
  }

  /** Makes a table of words that the caller hands over. */
  public static BitTable of(Shape shape, Words words, Workspace workspace) {
    return new BitTable(shape, words, words.bitCount(), workspace);
  }

  public static BitTable restore(Section section, String type, Workspace workspace) {
    Shape shape = Shape.of(section, type);
    Words words = section.words();
    // The stored count leaves out bits that were set during the save, so writers count afresh.
    return words.isWritable()
        ? of(shape, words, workspace)
        : new BitTable(shape, words, shape.setBits(section), workspace);
  }

  /** Makes a table that is only looked up, whose bits therefore need no counting. */
  public static BitTable forLookups(Shape shape, Words words) {
    return new BitTable(shape, words, shape.limit(), Workspace.defaults());
  }

  /** Tells whether this many more keys are sure to fit. */
  public boolean fits(int keys) {
    return remaining() >= (long) keys * placement.hashes();
  }

  /** Tells whether a merge would fit. */
  public boolean fits(BitTable other) {
    copyToWorkspace();
    return or(other.words, false) <= remaining();
  }

  public boolean contains(long hash) {
    // Named apart so that the common layouts are inlined however many others the JVM has seen.
    return placement instanceof PairLayout pair
        ? words.test(pair, hash)
        : placement instanceof LineLayout lines
            ? words.test(lines, hash)
            : words.test((ClassicLayout) placement, hash);
  }

  public Outcome add(long hash) {
    if (contains(hash)) {
      return Outcome.PRESENT;
    }
    return placement instanceof PairLayout pair ? add(pair, hash) : add(placement, hash);
  }

  public void mergeOrThrow(BitTable other) {
    shape.checkSame(other.shape);
    if (!merge(other)) {
      throw new FilterFullException(shape.capacity());
    }
  }

  /** Sets the bits of a table of the same shape, unless they would pass the limit. */
  public boolean merge(BitTable other) {
    long remaining = lockAll();
    try {
      remaining = makeWritable(remaining);
      if (or(other.words, false) > remaining) {
        return false;
      }
      // The other table may have taken keys since they were counted.
      remaining = Math.max(0, remaining - or(other.words, true));
      return true;
    } finally {
      unlockAll(remaining);
    }
  }

  /** Returns how many of the other's bits are missing here, and sets them if asked. */
  private long or(Words other, boolean set) {
    long[] mine = new long[words.strideAt(0)];
    long[] theirs = new long[mine.length];
    long missing = 0;
    for (long from = 0; from < words.length(); from += Words.STRIDE) {
      int count = words.strideAt(from);
      words.read(from, mine, 0, count);
      other.read(from, theirs, 0, count);
      for (int i = 0; i < count; i++) {
        missing += Long.bitCount(theirs[i] & ~mine[i]);
        mine[i] |= theirs[i];
      }
      if (set) {
        words.write(from, mine, 0, count);
      }
    }
    return missing;
  }

  @Override
  long makeWritable(long remaining) {
    if (words.isWritable()) {
      return remaining;
    }
    words = words.writable(workspace);
    return Math.max(0, shape.limit() - words.bitCount());
  }

  public BitTable copy() {
    return of(shape, words.copy(workspace), workspace);
  }

  public Section section() {
    long setBits = shape.limit() - remaining();
    return shape.section(words, setBits);
  }
}
