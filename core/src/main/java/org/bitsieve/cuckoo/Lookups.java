package org.bitsieve.cuckoo;

import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.growing.Slots;

/** Finds keys in the slots of a table of fixed size. */
final class Lookups {
  private final Geometry geometry;
  private final Slots slots;
  private final int width;
  private final long mask;

  Lookups(Geometry geometry, Slots slots) {
    this.geometry = geometry;
    this.slots = slots;
    width = geometry.width();
    mask = (1L << width) - 1;
  }

  /** Returns a bit for each of the key's places that holds it. */
  int find(long first, long second, long fingerprint) {
    int found = 0;
    for (int place = 0; place < Slots.PLACES; place++) {
      found |=
          Mix.isZero(slots.get(Slots.slot(first, second, place)) ^ (fingerprint << 2 | place))
              ? 1 << place
              : 0;
    }
    return found;
  }

  boolean contains(long hash) {
    long fingerprint = geometry.fingerprint(hash);
    long first = geometry.window(hash);
    long second = geometry.secondWindow(first, fingerprint);
    while (true) {
      int before = slots.version();
      if (slots.isNarrow()) {
        long found =
            matches(slots.from(first), fingerprint << 2)
                | matches(slots.from(second), fingerprint << 2 | 2);
        if (slots.isStill(before)) {
          return Mix.isOdd(found);
        }
      } else if (find(first, second, fingerprint) != 0) {
        return true;
      } else if (slots.isStill(before)) {
        return false;
      }
    }
  }

  void contains(Batch batch) {
    int before = slots.version();
    if (slots.isNarrow()) {
      probe(batch);
    } else {
      fetch(batch);
    }
    if (!slots.isNarrow() || !slots.isStill(before)) {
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
    slots.words().gatherBits(batch.first, rest, windows);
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
    slots.words().gatherBits(batch.first, batch.count, batch.second);
  }

  /** Also leaves each key's fingerprint in the batch's bits. */
  private void fetchFirst(Batch batch, long[] windows) {
    for (int i = 0; i < batch.count; i++) {
      batch.bits[i] = geometry.fingerprint(batch.hashes[i]);
      batch.first[i] = geometry.window(batch.hashes[i]) * width;
    }
    slots.words().gatherBits(batch.first, batch.count, windows);
  }

  private long secondPosition(Batch batch, int i) {
    return geometry.secondWindow(geometry.window(batch.hashes[i]), batch.bits[i]) * width;
  }
}
