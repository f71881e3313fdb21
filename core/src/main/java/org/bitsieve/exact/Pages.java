package org.bitsieve.exact;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The pages of a job's tables, reused so that the heap does not swell with garbage. Thread-safe.
 */
final class Pages {
  static final int MAX_BYTES = 1 << 20;

  /** Leaves room for the array's header, so that a page fills a region of the heap exactly. */
  private static final int HEADER = 32;

  private final int pageBytes;
  private final Deque<byte[]> free = new ArrayDeque<>();

  Pages(long memory) {
    pageBytes = (int) Math.max(256, Math.min(MAX_BYTES, Long.highestOneBit(memory / 64))) - HEADER;
  }

  int pageBytes() {
    return pageBytes;
  }

  synchronized byte[] take(int bytes) {
    byte[] page = bytes <= pageBytes ? free.poll() : null;
    return page != null ? page : new byte[Math.max(bytes, pageBytes)];
  }

  synchronized void give(byte[] page) {
    if (page.length == pageBytes) {
      free.push(page);
    }
  }
}
