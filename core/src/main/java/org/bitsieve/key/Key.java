package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.UUID;

/** Builds the bytes of keys that are made of several fields. */
public final class Key {
  /*
   * UTF-8 never holds FE or FF, so text fields are stored as they are, and no compound key equals
   * a text key.
   */
  static final byte SEPARATOR = (byte) 0xFF;
  private static final byte ESCAPE = (byte) 0xFE;

  private Key() {}

  /**
   * Returns the key made of these fields, in which fields never run together: {@code ("ab", "c")}
   * is not {@code ("a", "bc")}. A lone field is the same key as that value by itself.
   *
   * <p>The fields' bytes are joined by the byte FF. Within a field, FE is written FE 00 and FF is
   * written FE 01.
   *
   * @param fields each a {@code CharSequence}, {@code byte[]}, {@code UUID}, {@code Long}, {@code
   *     Integer}, {@code Short} or {@code Byte}; an integer is its decimal text
   * @throws IllegalArgumentException if there is no field, or one is of another type
   */
  public static byte[] of(Object... fields) {
    if (fields.length == 0) {
      throw new IllegalArgumentException("a key needs at least one field");
    }
    if (fields.length == 1) {
      return bytes(fields[0]).clone();
    }
    ByteArrayOutputStream key = new ByteArrayOutputStream();
    for (int i = 0; i < fields.length; i++) {
      if (i > 0) {
        key.write(SEPARATOR);
      }
      appendEscaped(bytes(fields[i]), key);
    }
    return key.toByteArray();
  }

  private static void appendEscaped(byte[] field, ByteArrayOutputStream key) {
    int from = 0;
    for (int i = 0; i < field.length; i++) {
      if (field[i] == ESCAPE || field[i] == SEPARATOR) {
        key.write(field, from, i - from);
        key.write(ESCAPE);
        key.write(field[i] - ESCAPE);
        from = i + 1;
      }
    }
    key.write(field, from, field.length - from);
  }

  private static byte[] bytes(Object field) {
    if (field instanceof byte[] bytes) {
      return bytes;
    }
    if (field instanceof CharSequence
        || field instanceof UUID
        || field instanceof Long
        || field instanceof Integer
        || field instanceof Short
        || field instanceof Byte) {
      return field.toString().getBytes(UTF_8);
    }
    throw new IllegalArgumentException(
        "a key's field is text, bytes, an integer or a UUID, not "
            + (field == null ? "null" : field.getClass().getName()));
  }
}
