package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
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
import java.util.List;
import java.util.UUID;

/** Builds the bytes of a key from one or more Java values. */
public final class Key {
  /*
   * UTF-8 never holds FE or FF, so text fields are stored as they are, and no compound key equals
   * a text key.
   */
  static final byte SEPARATOR = (byte) 0xFF;
  private static final byte ESCAPE = (byte) 0xFE;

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
