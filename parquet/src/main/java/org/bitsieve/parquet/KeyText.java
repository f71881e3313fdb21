package org.bitsieve.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.ValueText;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/**
 * Gives a column's values the keys that the same values have in text, in a workbook and in Java.
 */
final class KeyText {
  private static final int JULIAN_DAY_OF_1970 = 2_440_588;
  private static final int MAX_DECIMAL_DIGITS = 1000;

  /** Returns what {@link Key#of} takes, for the value that lies there. */
  private interface Form {
    Object of(ByteBuffer bytes, int offset, int length) throws IOException;
  }

  private final Field field;

  /** Null if the values are their own keys. */
  private final @Nullable Form form;

  /**
   * Refuses a column that cannot be a key.
   *
   * @param isChosen whether the column was named, and so probably holds ids
   */
  KeyText(Field field, boolean isChosen) throws BadInput {
    this.field = field;
    form = field.isBytes() && field.maxRepetition() == 0 ? null : form(isChosen);
  }

  ByteSlices keysOf(ByteSlices values) throws IOException {
    if (form == null) {
      return values;
    }
    ByteBuffer bytes = ByteBuffer.wrap(values.data()).order(LITTLE_ENDIAN);
    ByteSlices keys = new ByteSlices();
    long total = 0;
    for (int i = 0; i < values.size(); i++) {
      byte[] key = Key.of(form.of(bytes, values.offset(i), values.length(i)));
      total += key.length;
      if (total > Page.MAX_BYTES) {
        throw Page.tooLarge();
      }
      keys.append(key, 0, key.length);
    }
    return keys;
  }

  private Form form(boolean isChosen) throws BadInput {
    String type = field.maxRepetition() > 0 ? "LIST" : field.typeName();
    if (type.equals("UUID") && field.width() == 2 * Long.BYTES) {
      return (bytes, at, length) ->
          new UUID(
              Long.reverseBytes(bytes.getLong(at)),
              Long.reverseBytes(bytes.getLong(at + Long.BYTES)));
    } else if (type.equals("DECIMAL")) {
      return this::decimal;
    } else if (type.equals("BOOLEAN")) {
      return (bytes, at, length) -> bytes.get(at) != 0;
    } else if (type.matches("FLOAT|DOUBLE")) {
      return (bytes, at, length) ->
          floating(length == Float.BYTES ? bytes.getFloat(at) : bytes.getDouble(at), isChosen);
    } else if (type.equals("INT96")) {
      return (bytes, at, length) ->
          Instant.EPOCH
              .plus(bytes.getInt(at + Long.BYTES) - JULIAN_DAY_OF_1970, ChronoUnit.DAYS)
              .plusNanos(bytes.getLong(at));
    } else if (field.isInteger() && type.equals("DATE")) {
      return (bytes, at, length) -> LocalDate.ofEpochDay(integer(bytes, at, length));
    } else if (field.isInteger() && type.startsWith("TIME")) {
      return time(type);
    } else if (field.isInteger() && field.isUnsigned()) {
      return (bytes, at, length) ->
          Long.toUnsignedString(
              length == Integer.BYTES
                  ? Integer.toUnsignedLong(bytes.getInt(at))
                  : bytes.getLong(at));
    } else if (field.isInteger() && type.matches("INT.*|UNKNOWN")) {
      return KeyText::integer;
    }
    throw new BadInput(
        "column \"%s\" is of type %s, which has no single form as a key; cast it to text, or choose other columns"
            .formatted(field.name(), type));
  }

  private static long integer(ByteBuffer bytes, int at, int length) {
    return length == Integer.BYTES ? bytes.getInt(at) : bytes.getLong(at);
  }

  @SuppressWarnings("ByteBufferBackingArray") // It wraps the whole array.
  private String decimal(ByteBuffer bytes, int at, int length) throws IOException {
    SchemaElement about = field.element();
    int scale =
        about.isSetLogicalType() && about.getLogicalType().isSetDECIMAL()
            ? about.getLogicalType().getDECIMAL().getScale()
            : about.getScale();
    check(
        scale >= -MAX_DECIMAL_DIGITS && Math.max(scale, length) <= MAX_DECIMAL_DIGITS,
        "a decimal is too long");
    return ValueText.of(
        field.isInteger()
            ? BigDecimal.valueOf(integer(bytes, at, length), scale)
            : new BigDecimal(new BigInteger(bytes.array(), at, length), scale));
  }

  private Object floating(double number, boolean isChosen) throws BadInput {
    boolean isFloat = field.type() == Type.FLOAT;
    boolean isExact = Math.abs(number) < (isFloat ? 0x1p24 : 0x1p53);
    if (isChosen && !isExact && Double.isFinite(number)) {
      throw new BadInput(
          "column \"%s\" holds %s, of which a %s has lost the last digits; export it from its source as integers or text"
              .formatted(field.name(), ValueText.of(number, isFloat), field.type()));
    }
    return isExact && number == (long) number
        ? (Object) (long) number
        : ValueText.of(number, isFloat);
  }

  private Form time(String type) {
    LogicalType logical = field.element().getLogicalType();
    boolean isStamp = type.startsWith("TIMESTAMP");
    boolean isOld = type.contains("_");
    TimeUnit stated =
        isOld ? null : isStamp ? logical.getTIMESTAMP().getUnit() : logical.getTIME().getUnit();
    ChronoUnit unit =
        ChronoUnit.valueOf(
            stated == null ? type.replaceFirst(".*_", "") : String.valueOf(stated.getSetField()));
    if (!isStamp) {
      return (bytes, at, length) ->
          ValueText.of(LocalTime.MIDNIGHT.plus(integer(bytes, at, length), unit));
    }
    boolean isUtc = isOld || logical.getTIMESTAMP().isIsAdjustedToUTC();
    return (bytes, at, length) -> {
      Instant moment = Instant.EPOCH.plus(integer(bytes, at, length), unit);
      return isUtc ? moment : ValueText.of(LocalDateTime.ofInstant(moment, ZoneOffset.UTC));
    };
  }
}
