package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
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
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/**
 * Gives a column's values the keys that the same values have in text, in a workbook and in Java.
 */
final class KeyText {
  private static final int JULIAN_DAY_OF_1970 = 2_440_588;
  private static final int MAX_DECIMAL_DIGITS = 1000;

  /** Returns what {@link Key#of} takes, for one value. */
  private interface Form {
    Object of(Values values, int index) throws IOException;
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

  Values keysOf(Values values) throws IOException {
    if (form == null) {
      return values;
    }
    Values.Builder keys = new Values.Builder(0);
    for (int i = 0; i < values.count; i++) {
      keys.add(Key.of(form.of(values, i)));
    }
    return keys.build();
  }

  private Form form(boolean isChosen) throws BadInput {
    String type = field.maxRepetition() > 0 ? "LIST" : field.typeName();
    if (type.equals("UUID") && field.width() == 2 * Long.BYTES) {
      return (values, i) ->
          new UUID(
              Long.reverseBytes(values.longAt(values.offset(i))),
              Long.reverseBytes(values.longAt(values.offset(i) + Long.BYTES)));
    } else if (type.equals("DECIMAL")) {
      return this::decimal;
    } else if (type.equals("BOOLEAN")) {
      return (values, i) -> values.data[values.offset(i)] != 0;
    } else if (type.matches("FLOAT|DOUBLE")) {
      return (values, i) ->
          floating(
              values.width == Float.BYTES
                  ? Float.intBitsToFloat((int) values.integer(i))
                  : Double.longBitsToDouble(values.integer(i)),
              isChosen);
    } else if (type.equals("INT96")) {
      return (values, i) ->
          Instant.EPOCH
              .plus(
                  values.intAt(values.offset(i) + Long.BYTES) - JULIAN_DAY_OF_1970, ChronoUnit.DAYS)
              .plusNanos(values.longAt(values.offset(i)));
    } else if (field.isInteger() && type.equals("DATE")) {
      return (values, i) -> LocalDate.ofEpochDay(values.integer(i));
    } else if (field.isInteger() && type.startsWith("TIME")) {
      return time(type);
    } else if (field.isInteger() && field.isUnsigned()) {
      return (values, i) ->
          Long.toUnsignedString(values.integer(i) & -1L >>> (Long.SIZE - Byte.SIZE * values.width));
    } else if (field.isInteger() && type.matches("INT.*|UNKNOWN")) {
      return Values::integer;
    }
    throw new BadInput(
        "column \"%s\" is of type %s, which has no single form as a key; cast it to text, or choose other columns"
            .formatted(field.name(), type));
  }

  private String decimal(Values values, int i) throws IOException {
    SchemaElement about = field.element();
    int scale =
        about.isSetLogicalType() && about.getLogicalType().isSetDECIMAL()
            ? about.getLogicalType().getDECIMAL().getScale()
            : about.getScale();
    check(
        scale >= -MAX_DECIMAL_DIGITS && Math.max(scale, values.length(i)) <= MAX_DECIMAL_DIGITS,
        "a decimal is too long");
    return ValueText.of(
        field.isInteger()
            ? BigDecimal.valueOf(values.integer(i), scale)
            : new BigDecimal(new BigInteger(values.copy(i)), scale));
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
      return (values, i) -> ValueText.of(LocalTime.MIDNIGHT.plus(values.integer(i), unit));
    }
    boolean isUtc = isOld || logical.getTIMESTAMP().isIsAdjustedToUTC();
    return (values, i) -> {
      Instant moment = Instant.EPOCH.plus(values.integer(i), unit);
      return isUtc ? moment : ValueText.of(LocalDateTime.ofInstant(moment, ZoneOffset.UTC));
    };
  }
}
