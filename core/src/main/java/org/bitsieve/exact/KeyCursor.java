package org.bitsieve.exact;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.bitsieve.internal.container.BufferWords;
import org.bitsieve.internal.container.Content;
import org.bitsieve.store.FilterUnavailableException;

/** Walks keys that lie end to end, each after its length. Not thread-safe. */
final class KeyCursor {
  /** The most that is copied at once, unless one key is longer. */
  private static final int LOOKUP_WINDOW = 1 << 14;

  private static final int PASS_WINDOW = 1 << 18;
  private static final int MAX_LENGTH_BYTES = 5;

  private final Content data;
  private final long end;
  private final boolean isPass;

  /** Where the present key's length begins, and where the key ends. */
  long from;

  long to;
  int length;

  /** Holds the present key once {@link #offset} has been called. */
  byte[] window = {};

  private long windowStart;
  private long windowEnd;

  /** A pass is a single long walk, which leaves none of the data in memory. */
  KeyCursor(Content data, long start, long end, boolean isPass) {
    check(start >= 0 && start <= end && end <= data.length() * Long.BYTES);
    this.data = data;
    this.end = end;
    this.isPass = isPass;
    to = start;
  }

  /** Moves to the next key, and tells whether there is one. */
  boolean next() {
    from = to;
    if (from == end) {
      return false;
    }
    int at = view(from, (int) Math.min(MAX_LENGTH_BYTES, end - from));
    long value = 0;
    int count = 0;
    do {
      check(count < MAX_LENGTH_BYTES && from + count < end);
      value |= (window[at + count] & 0x7FL) << (7 * count);
    } while (window[at + count++] < 0);
    check(value <= Math.min(end - from - count, Integer.MAX_VALUE - 2 * Long.BYTES));
    length = (int) value;
    to = from + count + length;
    return true;
  }

  /** Returns where the present key lies in the {@link #window}. */
  int offset() {
    return view(to - length, length);
  }

  /** Makes the window cover some bytes that lie no earlier, and returns where they start in it. */
  int view(long position, int count) {
    if (position + count > windowEnd) {
      fill(position, count);
    }
    return (int) (position - windowStart);
  }

  /** Returns a word that lies no earlier than what was last read. */
  long word(long index) {
    int at = view(index * Long.BYTES, Long.BYTES);
    return ByteBuffer.wrap(window).order(LITTLE_ENDIAN).getLong(at);
  }

  private void fill(long position, int count) {
    windowStart = position & -Long.BYTES;
    long ahead = Math.min(end, position + (isPass ? PASS_WINDOW : LOOKUP_WINDOW));
    windowEnd = (Math.max(position + count, ahead) + 7) & -Long.BYTES;
    int size = (int) (windowEnd - windowStart);
    window = size > window.length ? new byte[size] : window;
    ByteBuffer out = ByteBuffer.wrap(window, 0, size).order(LITTLE_ENDIAN);
    try {
      if (!isPass && data instanceof BufferWords mapped) {
        mapped.copyTo(windowStart / Long.BYTES, out);
      } else {
        data.stream(windowStart / Long.BYTES, out);
      }
    } catch (IOException e) {
      throw new FilterUnavailableException(String.valueOf(e.getMessage()), e);
    }
  }

  static void check(boolean wellFormed) {
    if (!wellFormed) {
      throw new FilterUnavailableException("the index's file is malformed; build it again", null);
    }
  }
}
