package org.bitsieve.input.batch;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

/** The one text of each number and date, whatever format stores it. Stored filters depend on it. */
public final class ValueText {
  private ValueText() {}

  public static String of(BigDecimal number) {
    return number.stripTrailingZeros().toPlainString();
  }

  /** Returns the fewest digits that give this value. The JDK's own differ between its versions. */
  public static String of(double number, boolean isFloat) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "" : Double.toString(number);
    }
    return of(
        new BigDecimal(
            isFloat
                ? NumberOutput.toString((float) number, true)
                : NumberOutput.toString(number, true)));
  }

  /** Midnight is the day itself. */
  public static String of(LocalDateTime time) {
    return time.toLocalTime().equals(LocalTime.MIDNIGHT)
        ? time.toLocalDate().toString()
        : DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
  }

  public static String of(LocalTime time) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }
}
