package org.bitsieve.guard;

import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.key.KeyHasher;

/**
 * Chooses the denied lookups that still run: the first few of each second, and as many again of
 * keys that were denied before. Whoever asks again may know that the row exists. Thread-safe.
 */
final class Audit {
  private static final int REMEMBERED_KEYS = 1 << 14;

  /** The low bits of a remembered hash hold the second of its last audit. */
  private static final long SECOND_BITS = 0xFFFF;

  private final int perSecond;
  private final long start = System.nanoTime();

  // Second {@code s} has the tickets from {@code s * perSecond} on; these are the next ones.
  private final AtomicLong nextFirst = new AtomicLong();
  private final AtomicLong nextRepeat = new AtomicLong();

  /** Threads race on it, which at worst forgets a key. */
  private final long[] denied;

  Audit(int perSecond) {
    this.perSecond = perSecond;
    denied = new long[isOn() ? REMEMBERED_KEYS : 0];
  }

  boolean isOn() {
    return perSecond > 0;
  }

  boolean takes(byte[] key) {
    if (!isOn()) {
      return false;
    }
    long second = (System.nanoTime() - start) / 1_000_000_000;
    long hash = KeyHasher.DEFAULT.hash(key, 0, key.length);
    int slot = (int) hash & (REMEMBERED_KEYS - 1);
    long auditedNow = (hash & ~SECOND_BITS) | (second & SECOND_BITS);
    long known = denied[slot];
    boolean comesAgain = ((known ^ hash) & ~SECOND_BITS) == 0;
    boolean takes =
        tryTake(nextFirst, second)
            || (comesAgain && known != auditedNow && tryTake(nextRepeat, second));
    if (takes || !comesAgain) {
      denied[slot] = takes ? auditedNow : auditedNow ^ (SECOND_BITS + 1) / 2;
    }
    return takes;
  }

  private boolean tryTake(AtomicLong next, long second) {
    long first = second * perSecond;
    // In a flood this only reads, so threads do not contend.
    for (long ticket; (ticket = next.get()) < first + perSecond; ) {
      if (next.compareAndSet(ticket, Math.max(ticket, first) + 1)) {
        return true;
      }
    }
    return false;
  }
}
