package org.bitsieve.server;

import java.util.Locale;

/** The memory that filters may take. Only the writer changes it. */
final class Budget {
  /** A table was refused before it was allocated, so nothing has changed. */
  static final class Exhausted extends Refusal {
    private final String figures;

    Exhausted(String what, String figures) {
      super("ERR " + what + ": " + figures);
      this.figures = figures;
    }

    /** RedisBloom has other words for a filter that cannot grow. */
    Exhausted whileAdding() {
      return new Exhausted("problem inserting into filter", figures);
    }
  }

  private final long limit;
  private volatile long used;

  /** Taken by the command under way, and not yet charged to an entry. */
  private long admitted;

  /** Off for replays and snapshots, which must not fail because the limit is near. */
  private boolean enforced;

  Budget(long limit) {
    this.limit = limit;
  }

  long limit() {
    return limit;
  }

  long used() {
    return used;
  }

  void enforce(boolean on) {
    enforced = on;
    admitted = 0;
  }

  void admit(long bytes) {
    long left = limit - used - admitted;
    if (enforced && bytes > left) {
      throw new Exhausted(
          "Insufficient memory to create filter",
          String.format(
              Locale.ROOT,
              "%,d more bytes are needed and %,d are left; delete keys or raise --memory",
              bytes,
              Math.max(0, left)));
    }
    admitted += bytes;
  }

  boolean hasAdmitted() {
    return admitted > 0;
  }

  /** Replaces what was admitted by the measured change. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer.
  void charge(long bytes) {
    used += bytes;
    admitted = 0;
  }
}
