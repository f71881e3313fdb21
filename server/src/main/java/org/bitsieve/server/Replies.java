package org.bitsieve.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;

/** Collects replies in the client's version of the protocol. */
final class Replies {
  private static final int FIRST_BYTES = 256;
  private static final int KEPT_BYTES = 8 << 10;

  private byte[] data = new byte[FIRST_BYTES];
  private int size;
  private int protocol = 2;

  int protocol() {
    return protocol;
  }

  void useProtocol(int version) {
    protocol = version;
  }

  int size() {
    return size;
  }

  long held() {
    return data.length;
  }

  /** Takes back what was written after an earlier {@link #size}. */
  void cutTo(int earlierSize) {
    size = earlierSize;
  }

  /** Returns a view of what was written. */
  ByteBuf view() {
    return Unpooled.wrappedBuffer(data, 0, size);
  }

  /** Empties itself into a buffer. */
  ByteBuf moveTo(ByteBuf out) {
    out.writeBytes(data, 0, size);
    size = 0;
    if (data.length > KEPT_BYTES) {
      data = new byte[FIRST_BYTES];
    }
    return out;
  }

  void ok() {
    status("OK");
  }

  /** The text is the server's own. */
  void status(String text) {
    line('+', text);
  }

  /** The text may quote a client's, which cannot end the line or act on a terminal. */
  void error(String text) {
    line('-', text.replaceAll("\\p{Cc}", " "));
  }

  void integer(long value) {
    line(':', Long.toString(value));
  }

  void bool(boolean value) {
    ensure(4);
    data[size++] = (byte) (protocol == 2 ? ':' : '#');
    data[size++] = (byte) (protocol == 2 ? (value ? '1' : '0') : (value ? 't' : 'f'));
    endLine();
  }

  void nothing() {
    line(protocol == 2 ? '$' : '_', protocol == 2 ? "-1" : "");
  }

  void bulk(String text) {
    bulk(text.getBytes(UTF_8));
  }

  void bulk(byte[] bytes) {
    bulk(bytes, 0, bytes.length);
  }

  /** Only these can be far larger than the request that asked for them, so the limit is here. */
  void bulk(byte[] bytes, int offset, int length) {
    if (length > Limits.BYTES - size) {
      throw new Refusal("ERR past the limit of " + Limits.BYTES_TEXT);
    }
    line('$', Integer.toString(length));
    put(bytes, offset, length);
  }

  void array(int elements) {
    line('*', Integer.toString(elements));
  }

  /** Rewrites the header, from {@code start} to {@code elements}, of the array last written. */
  void shortenArray(int start, int elements, int count) {
    int end = size;
    size = start;
    array(count);
    System.arraycopy(data, elements, data, size, end - elements);
    size += end - elements;
  }

  void map(int pairs) {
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
