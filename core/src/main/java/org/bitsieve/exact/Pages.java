package org.bitsieve.exact;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bitsieve.internal.base.Share;

/**
 * The pages and slots of a job's tables, reused so that the heap does not swell with garbage.
 * Thread-safe.
 */
final class Pages {
  static final int MAX_BYTES = 1 << 25;

  /** Leaves room for the array's header, so that a page fills a region of the heap exactly. */
  private static final int HEADER = 32;

  /** To clear a large page would take a tenth of a small job's time. */
  private static final int FIRST_BYTES = 1 << 18;

  private final int pageBytes;
  private final Deque<byte[]> free = new ArrayDeque<>();
  private final Queue<long[]> freeSlots = new ConcurrentLinkedQueue<>();

  private final AtomicBoolean wanted = new AtomicBoolean();
  private long taken;

  Pages(long memory) {
    // Few large pages, as every access also reads the length at the start of its page.
    pageBytes =
        (int) Math.max(256, Math.min(MAX_BYTES, Long.highestOneBit(Share.PAGE.of(memory))))
            - HEADER;
  }

  int pageBytes() {
    return pageBytes;
  }

  /** Returns a page for a table that has so many bytes of them already. */
  byte[] take(int bytes, long has) {
    if (has == 0 && pageBytes > FIRST_BYTES && bytes <= FIRST_BYTES) {
      return new byte[FIRST_BYTES];
    }
    byte[] page;
    synchronized (this) {
      page = bytes <= pageBytes ? free.poll() : null;
      wanted.set(free.isEmpty() && ++taken > 1);
    }
    return page != null ? page : new byte[Math.max(bytes, pageBytes)];
  }

  /**
   * Makes the next page ahead of need, so that the one thread that fills a table does not clear it.
   */
  void makeOneReady() {
    if (wanted.compareAndSet(true, false)) {
      give(new byte[pageBytes]);
    }
  }

  /** Returns empty slots: an earlier table's if they take at most {@code maxBytes}, else a few. */
  long[] takeSlots(long maxBytes) {
    long[] slots = freeSlots.poll();
    if (slots == null || (long) slots.length * Long.BYTES > maxBytes) {
      return new long[16];
    }
    Arrays.fill(slots, 0);
    return slots;
  }

  void giveSlots(long[] slots) {
    freeSlots.add(slots);
  }

  synchronized void give(byte[] page) {
    if (page.length == pageBytes) {
      free.push(page);
    }
  }
}
