package org.bitsieve.key;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Builds the bytes of a key from one or more Java values. */
public final class Key {
  /*
   * UTF-8 never holds FE or FF, so text fields are stored as they are, and no compound key equals
   * a text key.
   */
  static final byte SEPARATOR = (byte) 0xFF;
  private static final byte ESCAPE = (byte) 0xFE;
  private static final long TOP_BITS = 0x8080808080808080L;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  /** The rarer types whose {@code toString} is fixed by their specification. */
  private static final List<Class<?>> PRINTED =
      List.of(
          Short.class,
          Byte.class,
          BigInteger.class,
          Boolean.class,
          Character.class,
          Instant.class,
          LocalDate.class,
          LocalTime.class,
          LocalDateTime.class,
          OffsetTime.class,
          Year.class,
          YearMonth.class,
          MonthDay.class,
          Duration.class,
          Period.class,
          ZoneId.class);

  private Key() {}

  /**
   * Returns the key made of these fields, in which fields never run together: {@code ("ab", "c")}
   * is not {@code ("a", "bc")}. A lone field is the same key as that value by itself.
   *
   * <p>The fields' bytes are joined by the byte FF. Within a field, FE is written FE 00 and FF is
   * written FE 01.
   *
   * <p>A {@code byte[]} is its bytes. Any other field is the UTF-8 of one text:
   *
   * <ul>
   *   <li>a {@code CharSequence} or {@code Character} as it is, and a {@code UUID} in lower case;
   *   <li>a {@code Long}, {@code Integer}, {@code Short}, {@code Byte} or {@code BigInteger} in
   *       decimal digits;
   *   <li>a {@code Boolean} as {@code true} or {@code false}, and an enum as its {@code name()};
   *   <li>an {@code Instant}, {@code LocalDate}, {@code LocalTime}, {@code LocalDateTime}, {@code
   *       OffsetTime}, {@code Year}, {@code YearMonth}, {@code MonthDay}, {@code Duration}, {@code
   *       Period} or {@code ZoneId} as its {@code toString()}, such as {@code 2026-12-31};
   *   <li>an {@code OffsetDateTime} or {@code ZonedDateTime} as its instant, such as {@code
   *       2026-12-31T23:00:00Z}, so that one moment is one key in every zone.
   * </ul>
   *
   * @throws IllegalArgumentException if there is no field, or one is of another type
   */
  public static byte[] of(Object... fields) {
    if (fields.length == 0) {
      throw new IllegalArgumentException("a key needs at least one field");
    }
    if (fields.length == 1) {
      return fields[0] instanceof byte[] raw ? raw.clone() : bytes(fields[0]);
    }
    // A field that is not an integer is encoded first, so that the key is allocated once.
    byte[] @Nullable [] encoded = null;
    int length = fields.length - 1;
    for (int i = 0; i < fields.length; i++) {
      if (isInteger(fields[i])) {
        length += IntegerText.length(integer(fields[i]));
      } else {
        encoded = encoded != null ? encoded : new byte[fields.length][];
        encoded[i] = fields[i] instanceof byte[] raw ? escape(raw) : bytes(fields[i]);
        length += encoded[i].length;
      }
    }
    byte[] key = new byte[length];
    for (int i = fields.length - 1, end = length; i >= 0; i--) {
      if (encoded == null || encoded[i] == null) {
        int start = end - IntegerText.length(integer(fields[i]));
        IntegerText.write(integer(fields[i]), key, start, end);
        end = start;
      } else {
        end -= encoded[i].length;
        System.arraycopy(encoded[i], 0, key, end, encoded[i].length);
      }
      if (i > 0) {
        key[--end] = SEPARATOR;
      }
    }
    return key;
  }

  /** Does what {@link #of(Object...)} does. It is faster for two integers. */
  public static byte[] of(Object first, Object second) {
    return isInteger(first) && isInteger(second)
        ? ofIntegers(integer(first), integer(second))
        : of(new Object[] {first, second});
  }

  /**
   * Appends the key of some fields to a list.
   *
   * @hidden
   */
  public static void append(ByteSlices keys, ByteSlices fields, int[] chosen) {
    byte[] from = fields.data();
    int length = chosen.length - 1;
    boolean needsEscape = false;
    for (int field : chosen) {
      length += fields.length(field);
      needsEscape |= needsEscape(from, fields.offset(field), fields.length(field));
    }
    if (needsEscape) {
      byte[] key = of(Arrays.stream(chosen).mapToObj(fields::copy).toArray());
      keys.append(key, 0, key.length);
      return;
    }
    int at = keys.appendSpace(length);
    for (int i = 0; i < chosen.length; i++) {
      if (i > 0) {
        keys.data()[at++] = SEPARATOR;
      }
      System.arraycopy(from, fields.offset(chosen[i]), keys.data(), at, fields.length(chosen[i]));
      at += fields.length(chosen[i]);
    }
  }

  private static boolean needsEscape(byte[] field, int offset, int length) {
    long found = 0;
    int i = offset;
    for (; i <= offset + length - Long.BYTES; i += Long.BYTES) {
      // Adding 2 to a byte's low seven bits carries into its top bit just for 7E and 7F.
      long word = (long) WORD.get(field, i);
      found |= ((word & ~TOP_BITS) + (TOP_BITS >>> 6)) & word;
    }
    for (; i < offset + length; i++) {
      found |= ((field[i] & 0x7F) + 2) & field[i];
    }
    return (found & TOP_BITS) != 0;
  }

  /**
   * Appends the fields of a compound key to a list.
   *
   * @hidden
   */
  public static void appendFields(ByteSlices fields, byte[] key, int offset, int length) {
    for (int from = offset, to; from <= offset + length; from = to + 1) {
      int escapes = 0;
      for (to = from; to < offset + length && key[to] != SEPARATOR; to++) {
        escapes += key[to] == ESCAPE && to + 1 < offset + length && (key[to + 1] & ~1) == 0 ? 1 : 0;
      }
      int at = fields.appendSpace(to - from - escapes);
      for (int i = from; i < to; i++) {
        boolean isEscape = key[i] == ESCAPE && i + 1 < to && (key[i + 1] & ~1) == 0;
        fields.data()[at++] = isEscape ? (byte) (ESCAPE + key[++i]) : key[i];
      }
    }
  }

  private static byte[] ofIntegers(long first, long second) {
    int separator = IntegerText.length(first);
    byte[] key = new byte[separator + 1 + IntegerText.length(second)];
    IntegerText.write(second, key, separator + 1, key.length);
    key[separator] = SEPARATOR;
    IntegerText.write(first, key, 0, separator);
    return key;
  }

  private static boolean isInteger(Object field) {
    return field instanceof Long || field instanceof Integer;
  }

  private static long integer(Object field) {
    return field instanceof Long value ? value : (Integer) field;
  }

  private static byte[] escape(byte[] field) {
    ByteArrayOutputStream escaped = new ByteArrayOutputStream(field.length);
    int from = 0;
    for (int i = 0; i < field.length; i++) {
      if (field[i] == ESCAPE || field[i] == SEPARATOR) {
        escaped.write(field, from, i - from);
        escaped.write(ESCAPE);
        escaped.write(field[i] - ESCAPE);
        from = i + 1;
      }
    }
    if (from == 0) {
      return field;
    }
    escaped.write(field, from, field.length - from);
    return escaped.toByteArray();
  }

  private static byte[] bytes(Object field) {
    return field instanceof byte[] bytes ? bytes : text(field).getBytes(UTF_8);
  }

  private static String text(Object field) {
    if (field instanceof CharSequence
        || field instanceof Long
        || field instanceof Integer
        || field instanceof UUID
        || (field != null && PRINTED.stream().anyMatch(type -> type.isInstance(field)))) {
      return field.toString();
    } else if (field instanceof Enum<?> constant) {
      return constant.name();
    } else if (field instanceof OffsetDateTime || field instanceof ZonedDateTime) {
      return Instant.from((TemporalAccessor) field).toString();
    }
    throw new IllegalArgumentException(
        "a key's field is text, bytes, an integer, a UUID, a boolean, an enum or a java.time value, not "
            + (field == null ? "null" : field.getClass().getName()));
  }
}
