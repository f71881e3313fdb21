package org.bitsieve.server.keyspace;

import java.util.Locale;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.spi.Filters;

/** The memory that filters may take. Only the writer changes it. */
public final class Budget {
  /** A table was refused before it was allocated, so nothing has changed. */
  public static final class Exhausted extends RespException {
    private final String figures;

    Exhausted(String what, String figures) {
      super("ERR " + what + ": " + figures);
      this.figures = figures;
    }

    /** RedisBloom has other words for a filter that cannot grow. */
    public Exhausted whileAdding() {
      return new Exhausted("problem inserting into filter", figures);
    }
  }

  /**
   * A table was not allocated, or a snapshot not made, as that would keep an event loop's clients
   * waiting.
   */
  public static final class TooSlow extends RuntimeException {
    public TooSlow() {
      super(null, null, false, false);
    }
  }

  private static final long QUICK_BYTES = 4 << 20;

  private final long limit;
  private volatile long used;

  /** Taken by the command under way, and not yet charged to an entry. */
  private long admitted;

  /** Off for replays and snapshots, which must not fail because the limit is near. */
  private boolean enforced;

  private boolean onlyQuick;

  Budget(long limit) {
    this.limit = limit;
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used;
  }

  /** Begins a command. One that runs on an event loop may allocate only small tables. */
  public void enforce(boolean onlyQuick) {
    enforced = true;
    this.onlyQuick = onlyQuick;
    admitted = 0;
  }

  public void relax() {
    enforced = false;
  }

  /** Takes a table, or gives back one that has expired if the size is negative. */
  void admitTable(long bytes) {
    admit(bytes > 0 ? Filters.heapCost(bytes) : bytes);
  }

  public void admit(long bytes) {
    require(bytes);
    admitted += bytes;
  }

  /** Refuses the command unless so many bytes are left. */
  public void require(long bytes) {
    if (enforced && onlyQuick && bytes > QUICK_BYTES) {
      throw new TooSlow();
    }
    long left = limit - used - admitted;
    if (enforced && bytes > Math.max(0, left)) {
      throw new Exhausted(
          "Insufficient memory to create filter",
          String.format(
              Locale.ROOT,
              "%,d more bytes are needed and %,d are left; delete keys or raise the server's memory limit",
              bytes,
              Math.max(0, left)));
    }
  }

  public boolean hasAdmitted() {
    return admitted != 0;
  }

  /** Replaces what was admitted by the measured change. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // One writer.
  void charge(long bytes) {
    used += bytes;
    admitted = 0;
  }
}
