package org.bitsieve.server.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key's name, which is any bytes. Names sort by their position, which is SCAN's cursor. */
public final class Name implements Comparable<Name> {
  /** Keeps a cursor exact in clients that read it as a double. */
  private static final int DROPPED_BITS = 12;

  private final byte[] bytes;
  private final long position;

  /** Takes over the array. */
  public Name(byte[] bytes) {
    this(bytes, 1 + (Hashing.xxh3_64().hashBytesToLong(bytes) >>> DROPPED_BITS));
  }

  private Name(byte[] bytes, long position) {
    this.bytes = bytes;
    this.position = position;
  }

  /** Returns a bound that sorts before every name at this position. */
  public static Name firstAt(long position) {
    return new Name(new byte[0], position);
  }

  public static Name read(DataInputStream in) throws IOException {
    return new Name(Blobs.read(in, Limits.SMALL_BYTES));
  }

  public void write(DataOutputStream out) throws IOException {
    Blobs.write(out, bytes);
  }

  public byte[] bytes() {
    return bytes;
  }

  /** Never 0, which starts and ends a scan. */
  public long position() {
    return position;
  }

  @Override
  public int compareTo(Name other) {
    return position != other.position
        ? Long.compare(position, other.position)
        : Arrays.compare(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Name name && compareTo(name) == 0;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(position);
  }

  @Override
  public String toString() {
    return new String(bytes, UTF_8);
  }
}
