package org.bitsieve.internal.segments;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import org.bitsieve.internal.container.Content;

/** A moving copy of a section's bytes, verified. Not thread-safe. */
final class Window {
  static final int PASS_BYTES = 1 << 16;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  byte[] bytes = {};

  private final Content content;
  private final int ahead;
  private long start;
  private long end;

  /** Each copy takes at least {@code ahead} bytes. */
  Window(Content content, int ahead) {
    this.content = content;
    this.ahead = ahead;
  }

  /** Makes it cover some bytes, and returns where they start in {@link #bytes}. */
  int view(long position, int count) {
    if (position < start || position + count > end) {
      fill(position, count);
    }
    return (int) (position - start);
  }

  long word(long index) {
    int at = view(index * Long.BYTES, Long.BYTES);
    return (long) LONGS.get(bytes, at);
  }

  private void fill(long position, int count) {
    long limit = content.length() * Long.BYTES;
    SortedTable.check(position >= 0 && count <= limit - position && count < Integer.MAX_VALUE - 32);
    start = position & -Long.BYTES;
    end = Math.min(limit, (position + Math.max(count, ahead) + 7) & -Long.BYTES);
    int size = (int) (end - start);
    bytes = size > bytes.length ? new byte[size] : bytes;
    try {
      content.stream(start / Long.BYTES, ByteBuffer.wrap(bytes, 0, size).order(LITTLE_ENDIAN));
    } catch (IOException e) {
      throw SortedTable.unavailable(e);
    }
  }
}
