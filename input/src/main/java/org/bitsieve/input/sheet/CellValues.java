package org.bitsieve.input.sheet;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitsieve.input.batch.BadInput;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.jspecify.annotations.Nullable;

/** Gives a workbook's cells the text that is their key. Not thread-safe. */
final class CellValues {
  static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");
  static final Pattern ERROR = Pattern.compile("#N/A|#[A-Z/0]+[!?]");
  private static final MathContext KEPT_DIGITS = new MathContext(15);
  private static final int MAX_EXPONENT = 400;
  private static final int MAX_TEXT = 1 << 20;

  /** The serial number of the day after 9999-12-31. */
  private static final int END_OF_DAYS = 2_958_466;

  /** Text, escapes, padding, colours and conditions; but not elapsed time, such as [h]. */
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^\\]]*]");

  private enum Shows {
    NUMBER,
    DATE,
    DATE_AND_TIME,
    TIME
  }

  private final Map<Integer, Shows> formats = new HashMap<>();

  private boolean sawText;
  private boolean sawTextWithoutValue;

  /** The library reads shared text that it cannot find as it does an empty cell of inline text. */
  boolean allTextWasMissing() {
    return sawTextWithoutValue && !sawText;
  }

  SheetCell of(@Nullable Cell cell) throws BadInput {
    Object value = cell == null ? null : cell.getValue();
    if (cell != null && cell.getType() == CellType.STRING) {
      sawText |= value != null;
      sawTextWithoutValue |= value == null;
    }
    if (cell == null || value == null) {
      // A formula's empty text is written as an empty value; one that was never run has no type.
      boolean neverRun = cell != null && cell.getFormula() != null && cell.getRawValue() == null;
      return neverRun ? new SheetCell(SheetCell.UNSURE, false) : SheetCell.BLANK;
    } else if (value instanceof Boolean truth) {
      return new SheetCell(truth ? "TRUE" : "FALSE", false);
    } else if (value instanceof BigDecimal number
        && Math.abs((long) number.scale()) < MAX_EXPONENT) {
      return new SheetCell(isDate(cell, number) ? date(cell, number) : digits(number), false);
    } else if (value instanceof String text
        && cell.getType() != CellType.STRING
        && ERROR.matcher(text).matches()) {
      return new SheetCell(SheetCell.UNSURE + text, false);
    } else if (value instanceof String text && text.length() <= MAX_TEXT) {
      return new SheetCell(unescaped(text), true);
    }
    throw new BadInput("cell " + cell.getAddress() + " holds more than Excel can");
  }

  private static String unescaped(String text) {
    String plain =
        text.contains("_x")
            ? ESCAPE
                .matcher(text)
                .replaceAll(
                    code ->
                        Matcher.quoteReplacement(
                            Character.toString(Integer.parseInt(code.group(1), 16))))
            : text;
    return plain.replace("\r\n", "\n").replace('\r', '\n');
  }

  private static String digits(BigDecimal number) {
    BigDecimal rounded = number.round(KEPT_DIGITS);
    return rounded.signum() != 0
            && rounded.precision() - rounded.scale() > KEPT_DIGITS.getPrecision()
        ? SheetCell.UNSURE + number.stripTrailingZeros().toPlainString()
        : rounded.stripTrailingZeros().toPlainString();
  }

  private boolean isDate(Cell cell, BigDecimal number) {
    boolean elapsed = shows(cell) == Shows.TIME && number.doubleValue() >= 1;
    return shows(cell) != Shows.NUMBER
        && !elapsed
        && number.signum() >= 0
        && number.doubleValue() < END_OF_DAYS;
  }

  private String date(Cell cell, BigDecimal number) {
    LocalDateTime time = cell.asDate();
    if (shows(cell) != Shows.DATE && number.doubleValue() < 1) {
      return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
    }
    boolean wholeDay = shows(cell) == Shows.DATE && time.toLocalTime().equals(LocalTime.MIDNIGHT);
    return (wholeDay ? DateTimeFormatter.ISO_LOCAL_DATE : DateTimeFormatter.ISO_LOCAL_DATE_TIME)
        .format(time);
  }

  private Shows shows(Cell cell) {
    Integer id = cell.getDataFormatId();
    return id == null
        ? Shows.NUMBER
        : formats.computeIfAbsent(id, unseen -> shows(id, cell.getDataFormatString()));
  }

  private static Shows shows(int id, @Nullable String format) {
    if (format == null) {
      // East Asian and Thai formats that the standard gives only a number.
      boolean date = (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
      return date ? Shows.DATE : Shows.NUMBER;
    }
    String codes = LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("");
    if (codes.matches("(?s).*[hs].*")) {
      return codes.matches("(?s).*[dy].*") ? Shows.DATE_AND_TIME : Shows.TIME;
    }
    return codes.matches("(?s).*[dmy].*") ? Shows.DATE : Shows.NUMBER;
  }
}
