package org.bitsieve.input;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * A stream whose first bytes are known before it is read. Unlike the JDK's push-back stream, it
 * hands them over without waiting for more, so a short line from a pipe is not held up.
 */
final class PeekedStream extends BulkInputStream {
  /** Enough for every signature. */
  private static final int HEAD_BYTES = 12;

  private final InputStream in;
  private final byte[] peeked = new byte[64 << 10];
  private int size;
  private int position;
  private boolean ended;

  PeekedStream(InputStream in) throws IOException {
    this.in = in;
    // No signature holds a line feed.
    while (!ended && size < HEAD_BYTES && !Bytes.contains(peeked, 0, size, '\n')) {
      int count = in.read(peeked, size, peeked.length - size);
      ended = count < 0;
      size += Math.max(count, 0);
    }
  }

  /** Returns the first few bytes: enough to tell a compression format or a byte-order mark. */
  byte[] head() {
    return Arrays.copyOf(peeked, Math.min(size, HEAD_BYTES));
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (position == size) {
      return ended ? -1 : in.read(buffer, offset, length);
    }
    int count = Math.min(length, size - position);
    System.arraycopy(peeked, position, buffer, offset, count);
    position += count;
    return count;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
