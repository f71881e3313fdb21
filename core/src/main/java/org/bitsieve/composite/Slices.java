package org.bitsieve.composite;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.internal.filter.Batch;
import org.jspecify.annotations.Nullable;

/** The keys that an expiring filter holds at one moment. Times are milliseconds since 1970. */
final class Slices {
  /**
   * The keys of a quarter of the time to live.
   *
   * @param expiry a time to live after the slice's end
   * @param isProbe set for a small table that is used until its time proves to have many keys
   */
  record Slice(long expiry, LocalScalableBloomFilter keys, boolean isProbe) {}

  private final List<Slice> all;
  private final long completeFrom;

  // Copies of what is in the list, a few loads nearer to a lookup.
  private final LocalScalableBloomFilter[] tables;
  private final long firstExpiry;

  Slices(List<Slice> some, long completeFrom) {
    all = some.stream().sorted(Comparator.comparingLong(Slice::expiry)).toList();
    this.completeFrom = completeFrom;
    tables = all.stream().map(Slice::keys).toArray(LocalScalableBloomFilter[]::new);
    firstExpiry = all.isEmpty() ? completeFrom : all.get(0).expiry;
  }

  /** Returns them in the order of their expiry. */
  List<Slice> all() {
    return all;
  }

  /** Returns the earliest time that no dropped slice would have answered for. */
  long completeFrom() {
    return completeFrom;
  }

  long firstExpiry() {
    return firstExpiry;
  }

  /** Asks every slice, with no branch between them, so that their cache misses overlap. */
  boolean contains(long hash) {
    boolean found = tables[0].mightContainHash(hash);
    for (int i = 1; i < tables.length; i++) {
      found |= tables[i].mightContainHash(hash);
    }
    return found;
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
