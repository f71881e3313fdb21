package org.bitsieve.cuckoo;

import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.growing.Slots;

/** The slots of a table of fixed size, and how keys are found in them. */
final class Lookups extends Slots {
  private final Geometry geometry;

  Lookups(Geometry geometry, Words words) {
    super(geometry.width(), words);
    this.geometry = geometry;
  }

  /** Returns a bit for each of the key's places that holds it. */
  int find(long first, long second, long fingerprint) {
    int found = 0;
    for (int place = 0; place < Slots.PLACES; place++) {
      found |=
          Mix.isZero(get(Slots.slot(first, second, place)) ^ (fingerprint << 2 | place))
              ? 1 << place
              : 0;
    }
    return found;
  }

  @Override
  public boolean test(Words from, long hash) {
    long fingerprint = geometry.fingerprint(hash);
    long first = geometry.window(hash);
    long second = geometry.secondWindow(first, fingerprint);
    if (!isNarrow()) {
      return find(first, second, fingerprint) != 0;
    }
    long found =
        matches(peekWindow(from, first * width), fingerprint << 2)
            | matches(peekWindow(from, second * width), fingerprint << 2 | 2);
    from.checkField(first * width);
    from.checkField(second * width);
    return Mix.isOdd(found);
  }

  void contains(Batch batch) {
    int before = version();
    if (isField()) {
      probe(batch);
    } else {
      fetch(batch);
    }
    if (!isField() || !isStill(before)) {
      for (int i = 0; i < batch.count; i++) {
        batch.answers[i] = inSlots(batch.hashes[i]);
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
    words().gatherFields(batch.first, rest, windows);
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
    words().gatherFields(batch.first, batch.count, batch.second);
  }

  /** Also leaves each key's fingerprint in the batch's bits. */
  private void fetchFirst(Batch batch, long[] windows) {
    for (int i = 0; i < batch.count; i++) {
      batch.bits[i] = geometry.fingerprint(batch.hashes[i]);
      batch.first[i] = geometry.window(batch.hashes[i]) * width;
    }
    words().gatherFields(batch.first, batch.count, windows);
  }

  private long secondPosition(Batch batch, int i) {
    return geometry.secondWindow(geometry.window(batch.hashes[i]), batch.bits[i]) * width;
  }
}
