package org.bitsieve.composite;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.internal.filter.Batch;
import org.jspecify.annotations.Nullable;

/**
 * The keys that an expiring filter holds at one moment. Times are milliseconds since 1970.
 *
 * @param all in the order of their expiry
 * @param completeFrom the earliest time that no dropped slice would have answered for
 */
record Slices(List<Slice> all, long completeFrom) {
  /**
   * The keys of a quarter of the time to live.
   *
   * @param expiry a time to live after the slice's end
   * @param isProbe set for a small table that is used until its time proves to have many keys
   */
  record Slice(long expiry, LocalScalableBloomFilter keys, boolean isProbe) {}

  Slices {
    all = all.stream().sorted(Comparator.comparingLong(Slice::expiry)).toList();
  }

  Slices with(Slice slice) {
    return new Slices(Stream.concat(all.stream(), Stream.of(slice)).toList(), completeFrom);
  }

  /** Drops the slices that have expired by this time. */
  Slices withoutExpired(long time) {
    int dropped = 0;
    while (dropped < all.size() && all.get(dropped).expiry <= time) {
      dropped++;
    }
    return dropped == 0
        ? this
        : new Slices(
            all.subList(dropped, all.size()), Math.max(completeFrom, all.get(dropped - 1).expiry));
  }

  /** Asks the slices that have not expired, except for one. */
  @SuppressWarnings("ReferenceEquality")
  boolean contains(long now, @Nullable Slice skipped, long hash) {
    for (int i = all.size() - 1; i >= 0 && now < all.get(i).expiry; i--) {
      if (all.get(i) != skipped && all.get(i).keys.mightContainHash(hash)) {
        return true;
      }
    }
    return false;
  }

  @SuppressWarnings("ReferenceEquality")
  void contains(long now, @Nullable Slice skipped, Batch batch) {
    Arrays.fill(batch.answers, false);
    for (int i = all.size() - 1; i >= 0 && now < all.get(i).expiry; i--) {
      if (all.get(i) != skipped) {
        all.get(i).keys.lookUp(batch.select(false));
        batch.takeSelectedAnswers();
      }
    }
  }

  void checkComplete(long now) {
    if (now < completeFrom) {
      throw new LateEventException(now, completeFrom);
    }
  }

  long bytes() {
    return all.stream().mapToLong(slice -> slice.keys.health().bytes()).sum();
  }
}
