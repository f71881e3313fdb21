package org.bitsieve.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Comparator.comparingInt;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The buffers of a file's pages, reused so that the heap does not swell with garbage. Thread-safe.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class Buffers {
  private final Deque<byte[]> free = new ArrayDeque<>();

  /** Returns a little-endian buffer from 0 to this limit, with any content. */
  synchronized ByteBuffer take(int size) {
    byte[] array =
        free.stream()
            .filter(spare -> spare.length >= size)
            .min(comparingInt(spare -> spare.length))
            .orElse(null);
    if (array == null) {
      // One that is too small is dropped, so their number stays that of the pages in use.
      free.poll();
      array = new byte[size + size / 16];
    } else {
      free.remove(array);
    }
    return ByteBuffer.wrap(array, 0, size).order(LITTLE_ENDIAN);
  }

  synchronized void give(ByteBuffer buffer) {
    free.add(buffer.array());
  }
}
