package org.bitsieve.redis.filter;

/**
 * One client's knowledge of how many bits a generation may still set. Thread-safe.
 *
 * <p>A BITFIELD cannot refuse, so clients keep the limit between them. Each reports the bits it has
 * set, and learns the total, often enough that its unreported bits are never a large share of what
 * is left.
 */
final class SharedCapacity {
  private static final long MAX_AGE_NANOS = 100_000_000;

  /** A client reports, at the latest, once it has used this share of what is left. */
  private static final int SHARE = 256;

  private final Catalog catalog;
  private final Generation generation;
  private long reported;
  private long unreported;
  private long reportedAt = System.nanoTime() - MAX_AGE_NANOS;

  SharedCapacity(Catalog catalog, Generation generation) {
    this.catalog = catalog;
    this.generation = generation;
  }

  /** Returns how many keys to add in the next step; 0 if the generation is full. */
  synchronized long keys() {
    int most = generation.shape().hashes();
    if (System.nanoTime() - reportedAt >= MAX_AGE_NANOS || left() < (long) SHARE * most) {
      report();
    }
    // A step takes a part of what is left, so that clients that step together do not overshoot it.
    return left() < most ? 0 : Math.max(1, left() / most / 16);
  }

  synchronized void spend(long bits) {
    unreported += bits;
    if (unreported > 0
        && (unreported > left() / SHARE || System.nanoTime() - reportedAt >= MAX_AGE_NANOS)) {
      report();
    }
  }

  synchronized boolean isOverfull() {
    return left() < 0;
  }

  private long left() {
    return generation.shape().limit() - reported - unreported;
  }

  /** Returns the bits that all clients have reported. */
  synchronized long report() {
    long added = unreported;
    // If the reply is lost they may have been counted. Counting twice would refuse keys early.
    unreported = 0;
    reported = Math.max(reported + added, catalog.count(generation, added));
    reportedAt = System.nanoTime();
    return reported;
  }

  synchronized void flush() {
    if (unreported > 0) {
      report();
    }
  }
}
