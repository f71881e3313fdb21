package org.bitsieve.internal.bloom;

import org.bitsieve.internal.base.StripedCapacityLock;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.store.Workspace;

/** The bits or counters of one Bloom filter, with a limit on how many may be in use. */
public abstract sealed class BloomTable extends StripedCapacityLock permits BitTable, CounterTable {
  /*
   * Readers need no lock. Writers hold one: atomic updates would tell two threads that the same key
   * was new when each changed one of its words.
   *
   * A key that is not present is refused once less capacity is left than a key can use. So a table of
   * bits that has refused one key refuses every new key for ever, which lets a scalable filter move on.
   *
   * It is its own lock, as a program may hold millions of tiny tables.
   */
  final Shape shape;
  final Placement placement;
  final Workspace workspace;

  /** Replaced by an equal copy when it is to be written and is not writable. */
  Words words;

  BloomTable(Shape shape, Placement placement, Words words, long inUse, Workspace workspace) {
    super(
        placement instanceof ClassicLayout ? 1 : shape.layout().words() / 1024,
        Math.max(0, shape.limit() - inUse));
    this.shape = shape;
    this.placement = placement;
    this.words = words;
    this.workspace = workspace;
  }

  public final Shape shape() {
    return shape;
  }

  public final Words words() {
    return words;
  }

  public final void contains(Batch batch) {
    placement.contains(words, batch);
  }

  /** Records a key. A caller that names this table's placement gets it inlined. */
  public final Outcome add(Placement known, long hash) {
    int stripe = stripe(known.region(hash));
    long remaining = lock(stripe);
    try {
      if (remaining >= known.hashes() && words.isWritable()) {
        int used = known.set(words, hash);
        remaining -= used;
        return Outcome.of(used > 0);
      }
    } finally {
      unlock(stripe, remaining);
    }
    Batch one = Batch.of(hash);
    return add(one) == 0 ? Outcome.REFUSED : Outcome.of(one.answers[0]);
  }

  /** Adds hashes until one is refused, and returns how many it took. */
  public final int add(Batch batch) {
    placement.prefetch(words, batch);
    if (batch.count > 1 && isCrowded() && addBesideOthers(batch)) {
      return batch.count;
    }
    long remaining = lockAll();
    try {
      remaining = makeWritable(remaining);
      Words target = words;
      int most = placement.hashes();
      for (int i = 0; i < batch.count; i++) {
        if (remaining < most && !target.test(placement, batch.hashes[i])) {
          return i;
        }
        remaining -= set(target, batch, i);
      }
      return batch.count;
    } finally {
      unlockAll(remaining);
    }
  }

  private boolean addBesideOthers(Batch batch) {
    for (int i = 0; i < batch.count; i++) {
      batch.second[i] = placement.region(batch.hashes[i]);
    }
    return writeByStripe(
        batch.second,
        batch.count,
        placement.hashes(),
        () -> words.isWritable(),
        i -> set(words, batch, i));
  }

  private int set(Words target, Batch batch, int i) {
    // Named apart so that the common layout is inlined however many others the JVM has seen.
    int used =
        placement instanceof PairLayout pair
            ? pair.set(target, 0, batch.hashes[i])
            : placement.set(target, batch.hashes[i]);
    batch.answers[i] = used != 0;
    return used;
  }

  /** Needs every stripe, and returns the capacity that then remains. */
  long makeWritable(long remaining) {
    words = words.writable(workspace);
    return remaining;
  }

  /** Moves a table that is not writable into the workspace, as its first write would. */
  public final void copyToWorkspace() {
    if (!words.isWritable()) {
      add(new Batch(0));
    }
  }

  /** Returns the keys that still fit if writes go, or will go, to a scratch file; else 0. */
  public final long maxKeysForSortedInsert() {
    return words.writesToHeap(workspace) ? 0 : shape.capacity() - (long) keys();
  }

  /** Estimates the distinct keys from the bits or counters in use. */
  public final double keys() {
    return shape.keys(shape.limit() - remaining());
  }
}
