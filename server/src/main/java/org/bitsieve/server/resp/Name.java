package org.bitsieve.server.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A key's name, which is any bytes, in a database. Names sort by database and then by position,
 * which is SCAN's cursor.
 *
 * @param position never 0, which starts and ends a scan
 */
@SuppressWarnings("ArrayRecordComponent") // It compares the bytes itself.
public record Name(int database, byte[] bytes, long position) implements Comparable<Name> {
  public static final int DATABASES = 16;

  /** Keeps a cursor exact in clients that read it as a double. */
  private static final int DROPPED_BITS = 12;

  /** A stored name has its database above its length. */
  private static final int LENGTH_BITS = 24;

  /** Takes over the array. */
  public Name(int database, byte[] bytes) {
    this(database, bytes, 1 + (Hashing.xxh3_64().hashBytesToLong(bytes) >>> DROPPED_BITS));
  }

  /** Returns a bound that sorts before every name at this position. */
  public static Name firstAt(int database, long position) {
    return new Name(database, new byte[0], position);
  }

  public static Name read(DataInputStream in) throws IOException {
    int word = Blobs.count(in, (DATABASES << LENGTH_BITS) - 1);
    int length = word & ((1 << LENGTH_BITS) - 1);
    if (length > Limits.SMALL_BYTES) {
      throw new IllegalArgumentException("a name is too long");
    }
    byte[] bytes = new byte[length];
    in.readFully(bytes);
    return new Name(word >>> LENGTH_BITS, bytes);
  }

  public void write(DataOutputStream out) throws IOException {
    out.writeInt((database << LENGTH_BITS) | bytes.length);
    out.write(bytes);
  }

  @Override
  public int compareTo(Name other) {
    if (database != other.database) {
      return Integer.compare(database, other.database);
    }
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
