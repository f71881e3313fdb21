package org.bitsieve.bloom.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import org.bitsieve.internal.concurrent.StripedCapacityLock;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.kernel.Mix;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;
import org.bitsieve.store.internal.Words;

/** A blocked layout with a 4-bit counter for each bit, and a limit on how many may be in use. */
public final class CounterTable {
  /*
   * Each word of the layout becomes four of sixteen counters, which share a cache line, so sizes and
   * rates are those of the bit table. A counter that reaches 15 has lost count, so it stays there:
   * that can cost a false positive, but never a false negative.
   */
  static final int SPREAD = 4;

  private static final long LOW_BITS = 0x1111111111111111L;
  private static final int SATURATED = 15;

  private final Shape shape;
  private final BlockedLayout layout;
  private final Workspace workspace;
  private final StripedCapacityLock locks;

  /** Replaced once, by an equal copy, when a table in a saved file is first written. */
  private Words words;

  private CounterTable(Shape shape, Words words, long inUse, Workspace workspace) {
    this.shape = shape;
    this.layout = (BlockedLayout) shape.layout();
    this.words = words;
    this.workspace = workspace;
    locks = new StripedCapacityLock(layout.words() / 1024, shape.limit() - inUse);
  }

  public static CounterTable empty(Shape shape, Workspace workspace) {
    return new CounterTable(
        shape, Words.allocate(SPREAD * shape.layout().words(), workspace), 0, workspace);
  }

  public static CounterTable restore(Section section, Workspace workspace) {
    Shape shape = Shape.of(section, Shape.COUNTING);
    return new CounterTable(shape, section.words(), shape.setBits(section), workspace);
  }

  public static Section planned(Shape shape) {
    return shape.section(Shape.COUNTING, Words.planned(SPREAD * shape.layout().words()), 0);
  }

  public Shape shape() {
    return shape;
  }

  public boolean contains(long hash) {
    Words from = words;
    for (int probe = 0; probe < layout.probes(); probe++) {
      if (!allInUse(from, SPREAD * layout.word(hash, probe), layout.mask(hash, probe))) {
        return false;
      }
    }
    return true;
  }

  public void contains(Batch batch) {
    Words from = words;
    Arrays.fill(batch.answers, true);
    for (int probe = 0; probe < layout.probes(); probe++) {
      Batch alive = batch.select(true);
      prefetch(from, alive, probe);
      for (int i = 0; i < alive.count; i++) {
        alive.answers[i] = allInUse(from, alive.first[i], layout.mask(alive.hashes[i], probe));
      }
      batch.takeSelectedAnswers();
    }
  }

  private void prefetch(Words from, Batch batch, int probe) {
    for (int i = 0; i < batch.count; i++) {
      batch.first[i] = SPREAD * layout.word(batch.hashes[i], probe);
    }
    from.gather(batch.first, batch.count, batch.second);
  }

  private static boolean allInUse(Words from, long group, long mask) {
    long zero = 0;
    for (; mask != 0; mask &= mask - 1) {
      int counter = Long.numberOfTrailingZeros(mask);
      zero |= ((from.get(group + (counter >>> 4)) >>> (4 * counter)) & SATURATED) - 1;
    }
    return !Mix.isOdd(zero >>> 63);
  }

  /**
   * Adds {@code step} to each of a key's counters, and returns how many came into or out of use.
   */
  private int change(long hash, long step) {
    int flipped = 0;
    for (int probe = 0; probe < layout.probes(); probe++) {
      long group = SPREAD * layout.word(hash, probe);
      for (long mask = layout.mask(hash, probe); mask != 0; mask &= mask - 1) {
        int counter = Long.numberOfTrailingZeros(mask);
        long word = words.get(group + (counter >>> 4));
        long count = (word >>> (4 * counter)) & SATURATED;
        if (count != SATURATED) {
          words.set(group + (counter >>> 4), word + (step << (4 * counter)));
          flipped += (int) ((Math.min(count, count + step) - 1) >>> 63);
        }
      }
    }
    return flipped;
  }

  /** Returns {@link BitTable#NEW}, {@link BitTable#PRESENT} or {@link BitTable#REFUSED}. */
  public int add(long hash) {
    int stripe = locks.stripe(layout.region(hash));
    long credit = locks.lock(stripe);
    try {
      if (credit >= layout.hashes() && words.isWritable()) {
        int used = change(hash, 1);
        credit -= used;
        return used > 0 ? BitTable.NEW : BitTable.PRESENT;
      }
    } finally {
      locks.unlock(stripe, credit);
    }
    Batch one = Batch.of(hash);
    return add(one) == 0 ? BitTable.REFUSED : one.answers[0] ? BitTable.NEW : BitTable.PRESENT;
  }

  /** Adds hashes until one is refused, and returns how many it took. */
  public int add(Batch batch) {
    for (int probe = 0; probe < layout.probes(); probe++) {
      prefetch(words, batch, probe);
    }
    if (batch.count > 1 && locks.isCrowded() && addBesideOthers(batch)) {
      return batch.count;
    }
    long credit = locks.lockAll();
    try {
      words = words.writable(workspace);
      for (int i = 0; i < batch.count; i++) {
        if (credit < layout.hashes() && !contains(batch.hashes[i])) {
          return i;
        }
        int used = change(batch.hashes[i], 1);
        credit -= used;
        batch.answers[i] = used != 0;
      }
      return batch.count;
    } finally {
      locks.unlockAll(credit);
    }
  }

  private boolean addBesideOthers(Batch batch) {
    for (int i = 0; i < batch.count; i++) {
      batch.second[i] = layout.region(batch.hashes[i]);
    }
    return locks.writeByStripe(
        batch.second,
        batch.count,
        layout.hashes(),
        () -> words.isWritable(),
        i -> {
          int used = change(batch.hashes[i], 1);
          batch.answers[i] = used != 0;
          return used;
        });
  }

  public boolean remove(long hash) {
    while (true) {
      int stripe = locks.stripe(layout.region(hash));
      long credit = locks.lock(stripe);
      try {
        if (words.isWritable()) {
          boolean present = contains(hash);
          credit += present ? change(hash, -1) : 0;
          return present;
        }
      } finally {
        locks.unlock(stripe, credit);
      }
      add(new Batch(0));
    }
  }

  /** Adds the counts of a table of the same shape, unless too many counters would be in use. */
  public boolean merge(CounterTable other) {
    // A key that is caught half added would, once removed, take counts from other keys.
    Words theirs = other.words;
    theirs = theirs.isSaved() ? theirs : other.copy().words;
    long credit = locks.lockAll();
    try {
      words = words.writable(workspace);
      long used = 0;
      for (long i = 0; i < words.length(); i++) {
        used += Long.bitCount(inUse(theirs.get(i)) & ~inUse(words.get(i)));
      }
      if (used > credit) {
        return false;
      }
      for (long i = 0; i < words.length(); i++) {
        words.set(i, saturatingSum(words.get(i), theirs.get(i)));
      }
      credit -= used;
      return true;
    } finally {
      locks.unlockAll(credit);
    }
  }

  private static long inUse(long word) {
    return (word | word >>> 1 | word >>> 2 | word >>> 3) & LOW_BITS;
  }

  private static long saturatingSum(long a, long b) {
    long high = LOW_BITS << 3;
    long low = (a & ~high) + (b & ~high);
    long overflows = ((a & b) | ((a ^ b) & low)) & high;
    return (low ^ ((a ^ b) & high)) | (overflows >>> 3) * SATURATED;
  }

  public long maxKeysForSortedInsert() {
    return words.writesToHeap(workspace) ? 0 : shape.capacity() - (long) keys();
  }

  public double keys() {
    return shape.keys(shape.limit() - locks.remaining());
  }

  public CounterTable copy() {
    long credit = locks.lockAll();
    try {
      return new CounterTable(shape, words.copy(workspace), shape.limit() - credit, workspace);
    } finally {
      locks.unlockAll(credit);
    }
  }

  public void write(KeyHasher hasher, OutputStream out) throws IOException {
    long credit = locks.lockAll();
    ContainerWriter.writeLocked(
        hasher,
        () -> shape.section(Shape.COUNTING, words, Math.max(0, shape.limit() - credit)),
        workspace,
        () -> locks.unlockAll(credit),
        out);
  }
}
