package org.bitsieve.cuckoo;

import java.lang.invoke.VarHandle;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.kernel.Mix;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Words;

/** The slots of a cuckoo table: any number of readers, and one writer at a time. */
final class Slots {
  /*
   * A key that moves is written to its new slot before its old one is reused, so it is always in the
   * table. A reader can still miss it, by reading the new place too early and the old one too late.
   * So the version changes between the two writes, and a reader that finds nothing looks again if
   * it has. No reader ever waits for a writer.
   */
  static final int PLACES = 4;

  private final Geometry geometry;
  private final int width;
  private final long mask;
  private Words words;
  private volatile int version;

  Slots(Geometry geometry, Words words) {
    this.geometry = geometry;
    this.words = words;
    width = geometry.width();
    mask = (1L << width) - 1;
  }

  Words words() {
    return words;
  }

  /** Returns the slot of one of a key's places; a place is the low two bits of what it holds. */
  static long slot(long first, long second, int place) {
    return (place < 2 ? first : second) + (place & 1);
  }

  long get(long slot) {
    return words.bits(slot * width) & mask;
  }

  /** Returns a bit for each of the key's places that holds it. */
  int find(long first, long second, long fingerprint) {
    int found = 0;
    for (int place = 0; place < PLACES; place++) {
      found |=
          Mix.isZero(get(slot(first, second, place)) ^ (fingerprint << 2 | place)) ? 1 << place : 0;
    }
    return found;
  }

  boolean contains(long hash) {
    long fingerprint = geometry.fingerprint(hash);
    long first = geometry.window(hash);
    long second = geometry.secondWindow(first, fingerprint);
    while (true) {
      int before = version;
      if (find(first, second, fingerprint) != 0) {
        return true;
      }
      if (unchangedSince(before)) {
        return false;
      }
    }
  }

  void contains(Batch batch) {
    int before = version;
    boolean windowFitsWord = 2 * width <= Long.SIZE;
    if (windowFitsWord) {
      probe(batch);
    } else {
      fetch(batch);
    }
    if (!windowFitsWord || !unchangedSince(before)) {
      for (int i = 0; i < batch.count; i++) {
        batch.answers[i] = contains(batch.hashes[i]);
      }
    }
  }

  /** Most keys that are present lie in their first window, and their second is then not fetched. */
  private void probe(Batch batch) {
    long[] windows = batch.lines();
    fetchFirst(batch, windows);
    int rest = 0;
    for (int i = 0; i < batch.count; i++) {
      long found = matches(windows[i], batch.bits[i] << 2);
      batch.answers[i] = Mix.isOdd(found);
      batch.second[rest] = i;
      rest += 1 - (int) found;
    }
    for (int r = 0; r < rest; r++) {
      batch.first[r] = secondPosition(batch, (int) batch.second[r]);
    }
    words.gatherBits(batch.first, rest, windows);
    for (int r = 0; r < rest; r++) {
      int i = (int) batch.second[r];
      batch.answers[i] = Mix.isOdd(matches(windows[r], (batch.bits[i] << 2) | 2));
    }
  }

  /**
   * Returns 1 if a window has the item in its first slot, or the next item in its second; else 0.
   */
  private long matches(long window, long item) {
    return ((((window & mask) ^ item) - 1) | ((((window >>> width) & mask) ^ (item | 1)) - 1))
        >>> 63;
  }

  /** Brings both windows of each key into the cache. */
  void fetch(Batch batch) {
    fetchFirst(batch, batch.second);
    for (int i = 0; i < batch.count; i++) {
      batch.first[i] = secondPosition(batch, i);
    }
    words.gatherBits(batch.first, batch.count, batch.second);
  }

  /** Also leaves each key's fingerprint in the batch's bits. */
  private void fetchFirst(Batch batch, long[] windows) {
    for (int i = 0; i < batch.count; i++) {
      batch.bits[i] = geometry.fingerprint(batch.hashes[i]);
      batch.first[i] = geometry.window(batch.hashes[i]) * width;
    }
    words.gatherBits(batch.first, batch.count, windows);
  }

  private long secondPosition(Batch batch, int i) {
    return geometry.secondWindow(geometry.window(batch.hashes[i]), batch.bits[i]) * width;
  }

  private boolean unchangedSince(int before) {
    VarHandle.acquireFence();
    return version == before;
  }

  /** Writes to a slot that is empty. */
  void fill(long slot, long item) {
    words.setBits(slot * width, mask, item);
  }

  /** Overwrites an item, which the caller has already copied to its new slot or is removing. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // There is one writer.
  void replace(long slot, long item) {
    version++;
    VarHandle.storeStoreFence();
    fill(slot, item);
  }

  void makeWritable(Workspace workspace) {
    words = words.writable(workspace);
  }
}
