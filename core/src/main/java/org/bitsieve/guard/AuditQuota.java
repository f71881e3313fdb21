package org.bitsieve.guard;

import java.util.concurrent.atomic.AtomicLong;

/** Allows the first few audits of each second. Thread-safe. */
final class AuditQuota {
  private final int perSecond;
  private final long start = System.nanoTime();

  /** Second {@code s} has the tickets from {@code s * perSecond} on; this is the next one. */
  private final AtomicLong next = new AtomicLong();

  AuditQuota(int perSecond) {
    this.perSecond = perSecond;
  }

  boolean tryTake() {
    long first = (System.nanoTime() - start) / 1_000_000_000 * perSecond;
    // In a flood this only reads, so threads do not contend.
    for (long ticket; (ticket = next.get()) < first + perSecond; ) {
      if (next.compareAndSet(ticket, Math.max(ticket, first) + 1)) {
        return true;
      }
    }
    return false;
  }
}
