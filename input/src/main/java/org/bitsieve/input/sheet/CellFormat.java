package org.bitsieve.input.sheet;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitsieve.input.batch.ValueText;

/**
 * A number format, which decides whether a number is seen as digits or as a date.
 *
 * @param code as Excel writes it; empty for the general format
 * @param zeros how whole numbers are padded, as by {@code 00000}; or empty
 */
record CellFormat(String code, Shows shows, String zeros) {
  static final CellFormat GENERAL = new CellFormat("", Shows.NUMBER, "");

  private static final MathContext KEPT_DIGITS = new MathContext(15);
  private static final LocalDateTime DAY_0 = LocalDate.of(1899, 12, 30).atStartOfDay();
  private static final double MILLIS_PER_DAY = 86_400_000;
  private static final BigDecimal DAYS_TO_1904 = BigDecimal.valueOf(1462);

  /** Excel counts 29 February 1900, which never was, as this day. */
  private static final int LEAP_DAY = 60;

  /** The number of the day after 9999-12-31. */
  private static final int END_OF_DAYS = 2_958_466;

  /** Text, escapes, padding, colours and conditions; but not elapsed time, such as [h]. */
  private static final Pattern LITERALS =
      Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^\\]]*]");

  private static final Pattern MASK_PART =
      Pattern.compile("[-0() ]|\"[^\"]*\"|[\\\\_].|\\[[^\\]]*]");

  /** Stands for a digit in {@link #zeros}. */
  private static final char DIGIT = '\0';

  enum Shows {
    NUMBER,
    DATE,
    DURATION
  }

  static CellFormat of(String code) {
    if (code.equalsIgnoreCase("General")) {
      return GENERAL;
    }
    String letters =
        LITERALS.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("").replaceAll("s]?\\.0+", "s");
    boolean isDate = letters.matches("(?s)[^0#?]*[dmyhs][^0#?]*");
    return new CellFormat(
        code,
        !isDate ? Shows.NUMBER : letters.contains("[") ? Shows.DURATION : Shows.DATE,
        zeros(code));
  }

  /** Returns the format for positive numbers, if it has several zeros and otherwise only text. */
  private static String zeros(String code) {
    StringBuilder mask = new StringBuilder();
    Matcher part = MASK_PART.matcher(code);
    int at = 0;
    for (; part.region(at, code.length()).lookingAt(); at = part.end()) {
      String text = part.group();
      mask.append(
          switch (text.charAt(0)) {
            case '0' -> String.valueOf(DIGIT);
            case '"' -> text.substring(1, text.length() - 1);
            case '\\' -> text.substring(1);
            case '[', '_' -> "";
            default -> text;
          });
    }
    boolean isWhole = at == code.length() || code.charAt(at) == ';';
    return isWhole && mask.chars().filter(c -> c == DIGIT).count() > 1
        ? mask.toString().strip()
        : "";
  }

  /** Returns a format that the standard gives only a number. Its dates depend on the country. */
  static CellFormat builtIn(int id) {
    boolean isAsianDate =
        (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81);
    return of(
        switch (id) {
          case 1 -> "0";
          case 2 -> "0.00";
          case 3, 5, 6, 37, 38, 41, 42 -> "#,##0";
          case 4, 7, 8, 39, 40, 43, 44 -> "#,##0.00";
          case 9 -> "0%";
          case 10 -> "0.00%";
          case 11, 48 -> "0.00E+00";
          case 12, 13 -> "# ??/??";
          case 14 -> "yyyy-mm-dd";
          case 15 -> "d-mmm-yy";
          case 16 -> "d-mmm";
          case 17 -> "mmm-yy";
          case 18 -> "h:mm AM/PM";
          case 19 -> "h:mm:ss AM/PM";
          case 20, 32 -> "h:mm";
          case 21, 33 -> "h:mm:ss";
          case 22 -> "yyyy-mm-dd h:mm";
          case 45 -> "mm:ss";
          case 46 -> "[h]:mm:ss";
          case 47 -> "mm:ss.0";
          default -> isAsianDate ? "yyyy-mm-dd" : "General";
        });
  }

  SheetCell cell(BigDecimal stored, boolean countsFrom1904) {
    double days = stored.doubleValue();
    if (shows != Shows.NUMBER && days >= 0 && days < 1) {
      LocalTime time =
          LocalTime.MIDNIGHT.plus(Duration.ofMillis(Math.round(days * MILLIS_PER_DAY)));
      return SheetCell.number(ValueText.of(time), stored.toString(), code);
    } else if (shows == Shows.DATE && days >= 1 && days < END_OF_DAYS) {
      BigDecimal serial = countsFrom1904 ? stored.add(DAYS_TO_1904) : stored;
      double sinceDay0 = serial.doubleValue() + (serial.doubleValue() < LEAP_DAY ? 1 : 0);
      LocalDateTime time = DAY_0.plus(Duration.ofMillis(Math.round(sinceDay0 * MILLIS_PER_DAY)));
      return SheetCell.number(ValueText.of(time), serial.toString(), code);
    }
    BigDecimal rounded = stored.round(KEPT_DIGITS);
    if (rounded.signum() != 0
        && rounded.precision() - rounded.scale() > KEPT_DIGITS.getPrecision()) {
      return new SheetCell(SheetCell.Type.ROUNDED, ValueText.of(stored), stored.toString(), code);
    }
    return SheetCell.number(padded(ValueText.of(rounded)), stored.toString(), code);
  }

  /** Returns the cell for a date or a time that is stored as ISO text. */
  SheetCell cell(String iso) {
    String text = iso.replaceFirst("^T|Z$", "");
    if (!text.matches("\\d.*")) {
      return SheetCell.text(iso);
    }
    LocalDateTime time =
        text.contains("T")
            ? LocalDateTime.parse(text)
            : text.contains(":")
                ? DAY_0.with(LocalTime.parse(text))
                : LocalDate.parse(text).atStartOfDay();
    double days = Duration.between(DAY_0, time).toMillis() / MILLIS_PER_DAY;
    if (days < 0 || (days >= 1 && days <= LEAP_DAY + 1)) {
      return SheetCell.text(ValueText.of(time));
    }
    CellFormat format = shows != Shows.NUMBER ? this : builtIn(days < 1 ? 21 : 22);
    return format.cell(BigDecimal.valueOf(days), false);
  }

  private String padded(String digits) {
    if (zeros.isEmpty() || digits.contains(".") || digits.startsWith("-")) {
      return digits;
    }
    char[] shown = zeros.toCharArray();
    int left = digits.length();
    for (int i = shown.length - 1; i >= 0; i--) {
      shown[i] = shown[i] != DIGIT ? shown[i] : left > 0 ? digits.charAt(--left) : '0';
    }
    return new StringBuilder()
        .append(shown)
        .insert(zeros.indexOf(DIGIT), digits, 0, left)
        .toString();
  }
}
