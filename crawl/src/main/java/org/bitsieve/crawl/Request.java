package org.bitsieve.crawl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Something to fetch, with the key that identifies it. Requests are equal if their keys are. */
public final class Request {
  /** No URL starts with this byte, so a caller's key never equals one. */
  private static final byte OWN_KEY = (byte) 0xFF;

  final byte[] key;
  private final String text;

  private Request(byte[] key, String text) {
    this.key = key;
    this.text = text;
  }

  /** Returns a request for a URL. Its key is the URL's {@linkplain Urls#normalize normal form}. */
  public static Request of(String url) {
    return new Request(Urls.normalize(url).getBytes(UTF_8), url);
  }

  /**
   * Returns a request with any text that tells the crawler what to do, and a key such as {@code
   * Key.of(url, body)}.
   */
  public static Request of(String text, byte[] key) {
    return new Request(ByteBuffer.allocate(1 + key.length).put(OWN_KEY).put(key).array(), text);
  }

  /** Returns the URL, or the text, as it was offered. */
  public String text() {
    return text;
  }

  /** The text's length, or -1 if it is the key; the text; the key. */
  byte[] encode() {
    byte[] bytes = text.getBytes(UTF_8);
    boolean same = Arrays.equals(bytes, key);
    ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + (same ? 0 : bytes.length) + key.length);
    return (same ? out.putInt(-1) : out.putInt(bytes.length).put(bytes)).put(key).array();
  }

  static Request decode(byte[] bytes) {
    int length = ByteBuffer.wrap(bytes).getInt();
    byte[] key = Arrays.copyOfRange(bytes, Integer.BYTES + Math.max(0, length), bytes.length);
    return new Request(
        key, length < 0 ? new String(key, UTF_8) : new String(bytes, Integer.BYTES, length, UTF_8));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Request that && Arrays.equals(key, that.key);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(key);
  }

  @Override
  public String toString() {
    return text;
  }
}
