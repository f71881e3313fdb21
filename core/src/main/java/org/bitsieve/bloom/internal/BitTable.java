package org.bitsieve.bloom.internal;

import org.bitsieve.filter.FilterFullException;
import org.bitsieve.internal.concurrent.StripedCapacityLock;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Section;
import org.bitsieve.store.internal.Words;

/** The bits of one Bloom filter, in any layout, with a limit on how many may be set. */
public final class BitTable extends StripedCapacityLock {
  /*
   * Bits are only ever set, so readers need no lock. Writers hold one: atomic ORs would tell two
   * threads that the same key was new when each set one of its words.
   *
   * A key that is not present is refused once fewer bits are left than a key can set. So a table
   * that has refused one key refuses every new key for ever, which lets a scalable filter move on.
   *
   * It is its own lock, as a program may hold millions of tiny tables.
   */
  public static final int NEW = 1;
  public static final int PRESENT = 0;
  public static final int REFUSED = -1;

  private final Shape shape;
  private final Layout layout;
  private final Workspace workspace;

  /** Replaced once, by an equal copy, when a table in a saved file is first written. */
  private Words words;

  private BitTable(Shape shape, Words words, long setBits, Workspace workspace) {
    super(
        shape.layout() instanceof ClassicLayout ? 1 : shape.layout().words() / 1024,
        creditAt(shape, setBits));
    this.shape = shape;
    this.layout = shape.layout();
    this.words = words;
    this.workspace = workspace;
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

  /** Turns the outcome of an add into a filter's answer. */
  public static boolean isNew(int outcome, Shape shape) {
    if (outcome == REFUSED) {
      throw new FilterFullException(shape.capacity());
    }
    return outcome == NEW;
  }

  /** Tells whether this many more keys are sure to fit. */
  public boolean fits(int keys) {
    return remaining() >= (long) keys * layout.hashes();
  }

  /** Tells whether a merge would fit. */
  public boolean fits(BitTable other) {
    copyToWorkspace();
    return or(other.words, false) <= remaining();
  }

  /** Moves a table that lies in a saved file into the workspace, as its first write would. */
  public void copyToWorkspace() {
    if (!words.isWritable()) {
      add(new Batch(0));
    }
  }

  public Shape shape() {
    return shape;
  }

  public long capacity() {
    return shape.capacity();
  }

  public Words words() {
    return words;
  }

  public boolean contains(long hash) {
    // Named apart so that the common layout is inlined however many others the JVM has seen.
    return layout instanceof PairLayout pair
        ? pair.contains(words, hash)
        : layout.contains(words, hash);
  }

  public void contains(Batch batch) {
    layout.contains(words, batch);
  }

  /** Returns {@link #NEW}, {@link #PRESENT} or {@link #REFUSED}. */
  public int add(long hash) {
    if (contains(hash)) {
      return PRESENT;
    }
    return layout instanceof PairLayout pair ? add(pair, hash) : add(layout, hash);
  }

  /**
   * Adds a key that was just found absent. A caller that names this table's layout gets it inlined.
   */
  public int add(Layout known, long hash) {
    int stripe = stripe(known.region(hash));
    long credit = lock(stripe);
    try {
      if (credit >= known.hashes() && words.isWritable()) {
        int added = known.set(words, hash);
        credit -= added;
        return added > 0 ? NEW : PRESENT;
      }
    } finally {
      unlock(stripe, credit);
    }
    Batch one = Batch.of(hash);
    return add(one) == 0 ? REFUSED : one.answers[0] ? NEW : PRESENT;
  }

  /** Adds hashes until one is refused, and returns how many it took. */
  public int add(Batch batch) {
    layout.prefetch(words, batch);
    if (batch.count > 1 && isCrowded() && addBesideOthers(batch)) {
      return batch.count;
    }
    long credit = lockAll();
    try {
      credit = makeWritable(credit);
      Words target = words;
      int most = layout.hashes();
      for (int i = 0; i < batch.count; i++) {
        long hash = batch.hashes[i];
        if (credit < most && !layout.contains(target, hash)) {
          return i;
        }
        int added = set(target, hash);
        credit -= added;
        batch.answers[i] = added != 0;
      }
      return batch.count;
    } finally {
      unlockAll(credit);
    }
  }

  private boolean addBesideOthers(Batch batch) {
    for (int i = 0; i < batch.count; i++) {
      batch.second[i] = layout.region(batch.hashes[i]);
    }
    return writeByStripe(
        batch.second,
        batch.count,
        layout.hashes(),
        () -> words.isWritable(),
        i -> {
          int added = set(words, batch.hashes[i]);
          batch.answers[i] = added != 0;
          return added;
        });
  }

  private int set(Words target, long hash) {
    return layout instanceof PairLayout pair ? pair.set(target, hash) : layout.set(target, hash);
  }

  /** Sets the bits of a table of the same shape, unless they would pass the limit. */
  public boolean merge(BitTable other) {
    long credit = lockAll();
    try {
      credit = makeWritable(credit);
      if (or(other.words, false) > credit) {
        return false;
      }
      // The other table may have taken keys since they were counted.
      credit = Math.max(0, credit - or(other.words, true));
      return true;
    } finally {
      unlockAll(credit);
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

  private long makeWritable(long credit) {
    if (words.isWritable()) {
      return credit;
    }
    words = words.writable(workspace);
    return creditAt(shape, words.bitCount());
  }

  private static long creditAt(Shape shape, long setBits) {
    return Math.max(0, shape.limit() - setBits);
  }

  /** Returns the keys that still fit if writes go, or will go, to a scratch file; else 0. */
  public long maxKeysForSortedInsert() {
    return words.writesToHeap(workspace) ? 0 : shape.capacity() - (long) keys();
  }

  public BitTable copy() {
    return of(shape, words.copy(workspace), workspace);
  }

  /** Estimates the distinct keys from the set bits. */
  public double keys() {
    return shape.keys(setBits());
  }

  private long setBits() {
    return shape.limit() - remaining();
  }

  public Section section() {
    long setBits = setBits();
    return shape.section(words, setBits);
  }
}
