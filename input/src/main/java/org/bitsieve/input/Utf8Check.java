package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;

/** Validates UTF-8 in constant memory. Not thread-safe. */
final class Utf8Check {
  static final String PROBLEM =
      "the text is not UTF-8; name its charset with --encoding (such as windows-1252 or GBK), or"
          + " take the bytes as they are with --raw";

  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private final CharBuffer discarded = CharBuffer.allocate(1024);
  private ByteBuffer bytes = ByteBuffer.allocate(0);

  @SuppressWarnings("ByteBufferBackingArray") // Always wraps a whole array.
  boolean isValid(byte[] data, int from, int to) {
    if (bytes.array() != data) {
      bytes = ByteBuffer.wrap(data);
    }
    bytes.limit(to).position(from);
    decoder.reset();
    CoderResult result;
    do {
      result = decoder.decode(bytes, discarded.clear(), true);
    } while (result.isOverflow());
    return !result.isError();
  }
}
