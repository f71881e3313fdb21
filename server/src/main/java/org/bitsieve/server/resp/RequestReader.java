package org.bitsieve.server.resp;

import io.netty.buffer.ByteBuf;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a client's bytes into requests, in place. It holds only bytes that have arrived, whatever
 * lengths they announce, and its time is linear however they are split.
 */
public final class RequestReader {
  private static final byte[] NOTHING = {};
  private static final int KEPT_BYTES = 8 << 10;
  private static final int MAX_DIGITS = 10;
  private static final long INCOMPLETE = Long.MIN_VALUE;

  private byte[] data = NOTHING;
  private ByteSlices words = new ByteSlices(NOTHING);
  private RespRequest request = new RespRequest(words);

  // The request under way begins at start, has been read up to at, and lacks this many words.
  private int start;
  private int at;
  private int lacking;
  private int end;

  /** Takes the buffer's bytes. The last request is no longer valid after this. */
  public void append(ByteBuf bytes) {
    int length = bytes.readableBytes();
    if (length > data.length - end) {
      int needed = end - start + length;
      // The spare half pays for reading the request under way again.
      byte[] target = needed + needed / 2 <= data.length ? data : new byte[needed + needed / 2];
      System.arraycopy(data, start, target, 0, end - start);
      data = target;
      end -= start;
      start = at = lacking = 0;
    }
    bytes.readBytes(data, end, length);
    end += length;
  }

  /** Returns the memory that it holds. */
  public long held() {
    return data.length + (long) Long.BYTES * words.size();
  }

  /**
   * Returns the next request, or null if it has not all arrived.
   *
   * @throws RespException if the bytes break the protocol or the limit; nothing can be read after
   *     that
   */
  public @Nullable RespRequest next(int limit) {
    while (start < end) {
      if (!(data[start] == '*' ? readArray(limit) : readLine())) {
        return null;
      }
      start = at;
      if (words.size() > 0) {
        return request;
      }
    }
    start = at = end = 0;
    if (data.length > KEPT_BYTES) {
      trim();
    }
    return null;
  }

  /** Gives up its buffer, unless a request is in it. */
  public void trim() {
    if (end == 0) {
      data = NOTHING;
      words = new ByteSlices(NOTHING);
      request = new RespRequest(words);
    }
  }

  private boolean readArray(int limit) {
    if (at == start) {
      long count = readLength("invalid multibulk length");
      if (count == INCOMPLETE) {
        return false;
      }
      if (count > Limits.ARGUMENTS) {
        throw broken("a request may have at most " + Limits.ARGUMENTS + " arguments");
      }
      lacking = (int) Math.max(0, count);
      words.reset(data);
    }
    for (; lacking > 0; lacking--) {
      if (at == end || !readWord(limit)) {
        return false;
      }
    }
    return true;
  }

  private boolean readWord(int limit) {
    int before = at;
    if (data[at] != '$') {
      throw broken("expected '$', got '" + (char) (data[at] & 0xFF) + "'");
    }
    long length = readLength("invalid bulk length");
    if (length == INCOMPLETE) {
      return false;
    }
    if (length < 0) {
      throw broken("invalid bulk length");
    }
    if (at - start + length > limit) {
      throw broken(
          limit == Limits.BYTES
              ? "a request may have at most " + Limits.BYTES_TEXT
              : "a request this large needs AUTH first");
    }
    if (end - at < length + 2) {
      at = before;
      return false;
    }
    words.add(at, (int) length);
    at += (int) length + 2;
    if (data[at - 2] != '\r' || data[at - 1] != '\n') {
      throw broken("an argument is longer than its stated length");
    }
    return true;
  }

  /** Reads a marker, a number and a line end; or, if they are not all here, nothing. */
  private long readLength(String invalid) {
    boolean negative = at + 1 < end && data[at + 1] == '-';
    int first = at + (negative ? 2 : 1);
    long value = 0;
    for (int i = first; i + 1 < end; i++) {
      if (data[i] == '\r' && data[i + 1] == '\n' && i > first) {
        at = i + 2;
        return negative ? -value : value;
      }
      if (data[i] < '0' || data[i] > '9' || i - first == MAX_DIGITS) {
        throw broken(invalid);
      }
      value = 10 * value + data[i] - '0';
    }
    return INCOMPLETE;
  }

  private boolean readLine() {
    while (at < end && data[at] != '\n') {
      at++;
    }
    if (at - start > Limits.SMALL_BYTES) {
      throw broken("too big inline request");
    }
    if (at == end) {
      return false;
    }
    words.reset(data);
    if (!InlineWords.split(start, at++, words)) {
      throw broken("unbalanced quotes in request");
    }
    return true;
  }

  private static RespException broken(String how) {
    return new RespException("ERR Protocol error: " + how);
  }
}
