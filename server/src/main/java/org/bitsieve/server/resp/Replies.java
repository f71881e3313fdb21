package org.bitsieve.server.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;

/** Collects replies in the client's version of the protocol. */
public final class Replies {
  private static final int FIRST_BYTES = 256;
  private static final int KEPT_BYTES = 8 << 10;

  private byte[] data = new byte[FIRST_BYTES];
  private int size;
  private int protocol = 2;

  public int protocol() {
    return protocol;
  }

  public void useProtocol(int version) {
    protocol = version;
  }

  public int size() {
    return size;
  }

  public long held() {
    return data.length;
  }

  /** Takes back what was written after an earlier {@link #size}. */
  public void cutTo(int earlierSize) {
    size = earlierSize;
  }

  /** Returns a view of what was written. */
  public ByteBuf view() {
    return Unpooled.wrappedBuffer(data, 0, size);
  }

  /** Empties itself into a buffer. */
  public ByteBuf moveTo(ByteBuf out) {
    out.writeBytes(data, 0, size);
    size = 0;
    if (data.length > KEPT_BYTES) {
      trim();
    }
    return out;
  }

  /** Gives up a buffer that has grown, unless a reply is in it. */
  public void trim() {
    if (size == 0 && data.length > FIRST_BYTES) {
      data = new byte[FIRST_BYTES];
    }
  }

  public void ok() {
    status("OK");
  }

  /** The text is the server's own, or has been through {@link #oneLine}. */
  public void status(String text) {
    line('+', text);
  }

  /** The text may quote a client's. */
  public void error(String text) {
    line('-', oneLine(text));
  }

  /** Returns a client's text so that it cannot end a line or act on a terminal. */
  public static String oneLine(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  public void decimal(String digits) {
    if (protocol == 2) {
      bulk(digits);
    } else {
      line(',', digits);
    }
  }

  public void noArray() {
    line(protocol == 2 ? '*' : '_', protocol == 2 ? "-1" : "");
  }

  public void set(int elements) {
    line(protocol == 2 ? '*' : '~', Integer.toString(elements));
  }

  public void integer(long value) {
    line(':', Long.toString(value));
  }

  public void bool(boolean value) {
    ensure(4);
    data[size++] = (byte) (protocol == 2 ? ':' : '#');
    data[size++] = (byte) (protocol == 2 ? (value ? '1' : '0') : (value ? 't' : 'f'));
    endLine();
  }

  public void nothing() {
    line(protocol == 2 ? '$' : '_', protocol == 2 ? "-1" : "");
  }

  public void bulk(String text) {
    bulk(text.getBytes(UTF_8));
  }

  public void bulk(byte[] bytes) {
    bulk(bytes, 0, bytes.length);
  }

  /** Checks the size limit, since only a bulk reply can be far larger than its request. */
  public void bulk(byte[] bytes, int offset, int length) {
    if (length > Limits.BYTES - size) {
      throw new RespException("ERR past the limit of " + Limits.BYTES_TEXT);
    }
    line('$', Integer.toString(length));
    put(bytes, offset, length);
  }

  public void array(int elements) {
    line('*', Integer.toString(elements));
  }

  /** Rewrites the header, from {@code start} to {@code elements}, of the array last written. */
  public void shortenArray(int start, int elements, int count) {
    int end = size;
    size = start;
    array(count);
    System.arraycopy(data, elements, data, size, end - elements);
    size += end - elements;
  }

  public void map(int pairs) {
    line(protocol == 2 ? '*' : '%', Integer.toString(protocol == 2 ? 2 * pairs : pairs));
  }

  private void line(char marker, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    ensure(1);
    data[size++] = (byte) marker;
    put(bytes, 0, bytes.length);
  }

  private void put(byte[] bytes, int offset, int length) {
    ensure(length + 2);
    System.arraycopy(bytes, offset, data, size, length);
    size += length;
    endLine();
  }

  private void endLine() {
    data[size++] = '\r';
    data[size++] = '\n';
  }

  private void ensure(int bytes) {
    if (bytes > data.length - size) {
      data = Arrays.copyOf(data, size + size / 2 + bytes);
    }
  }
}
