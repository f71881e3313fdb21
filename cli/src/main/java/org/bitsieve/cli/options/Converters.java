package org.bitsieve.cli.options;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bitsieve.Kind;
import org.bitsieve.Need;
import org.bitsieve.bitmap.RoaringFormat;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags as people type them. */
public final class Converters {
  private Converters() {}

  /** Covers the types that have one meaning. A flag of another type names its converter. */
  public static CommandLine register(CommandLine line) {
    return line.registerConverter(Kind.class, Converters::kind)
        .registerConverter(RoaringFormat.class, Converters::roaring)
        .registerConverter(Bounds.class, Converters::range)
        .registerConverter(Duration.class, Converters::time)
        .registerConverter(Need.class, Converters::need)
        .registerConverter(Charset.class, Converters::encoding);
  }

  /** {@code 100000}, {@code 1e5}, {@code 100K} or {@code 100_000}. */
  public static final class Count implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      String expected = "a whole number from 1 up, such as 5000, 1e8 or 100M";
      Matcher parts = match("([\\d_.]+(?:e\\+?\\d{1,2})?)([kmgbt]?)", text, expected);
      int thousands = power(parts.group(2).replace('b', 'g'));
      try {
        long count =
            new BigDecimal(parts.group(1).replace("_", ""))
                .movePointRight(3 * thousands)
                .longValueExact();
        // "100.000" is a hundred thousand in much of the world.
        if (count > 0 && !text.matches("\\d+\\.\\d{3}")) {
          return count;
        }
      } catch (ArithmeticException | NumberFormatException e) {
        throw refusal(text, expected);
      }
      throw refusal(text, expected);
    }
  }

  /** {@code 0.001}, {@code 1e-3} or {@code 0.1%}. */
  public static final class Rate implements ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      String expected = "a rate above 0 and below 1, such as 0.01 or 0.1%";
      Matcher parts = match("(\\d*\\.?\\d+(?:e-?\\d{1,3})?) ?(%?)", text, expected);
      double rate =
          new BigDecimal(parts.group(1)).movePointLeft(2 * parts.group(2).length()).doubleValue();
      if (rate <= 0 || rate >= 1) {
        throw refusal(text, expected);
      }
      return rate;
    }
  }

  /** {@code 512m}, {@code 1.5G} or {@code 64MiB}; all units are powers of 1024. */
  public static final class Size implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
      String expected = "a size with a unit, such as 256m or 2g";
      Matcher parts = match("(\\d{1,9}(?:\\.\\d+)?) ?([kmgt])(?:i?b)?", text, expected);
      return (long) (Double.parseDouble(parts.group(1)) * Math.pow(1024, power(parts.group(2))));
    }
  }

  private static Kind kind(String text) {
    return Kind.named(text.toLowerCase(Locale.ROOT))
        .orElseThrow(() -> refusal(text, "one of " + Arrays.toString(Kind.values())));
  }

  private static RoaringFormat roaring(String text) {
    return RoaringFormat.valueOf(
        match("roaring(32|64)", text, "roaring32 or roaring64").group().toUpperCase(Locale.ROOT));
  }

  public record Bounds(long min, long max) {}

  /** {@code 1..1000000} or {@code -5..1e9}. */
  private static Bounds range(String text) {
    String expected = "a range of 64-bit integers, such as 0..1e9";
    Matcher ends =
        match("(-?\\d+(?:e\\d\\d?)?)\\.\\.(-?\\d+(?:e\\d\\d?)?)", text.replace("_", ""), expected);
    try {
      return new Bounds(
          new BigDecimal(ends.group(1)).longValueExact(),
          new BigDecimal(ends.group(2)).longValueExact());
    } catch (ArithmeticException e) {
      throw refusal(text, expected);
    }
  }

  /** {@code 500ms}, {@code 90s}, {@code 15m}, {@code 1.5h} or {@code 7d}. */
  private static Duration time(String text) {
    Matcher parts =
        match(
            "(\\d{1,9}(?:\\.\\d+)?) ?(ms|s|m|min|h|d)",
            text,
            "a time with a unit, such as 90s, 15m, 1h or 7d");
    long unit =
        switch (parts.group(2)) {
          case "ms" -> 1;
          case "s" -> 1000;
          case "h" -> 3_600_000;
          case "d" -> 86_400_000;
          default -> 60_000;
        };
    return Duration.ofMillis(Math.round(Double.parseDouble(parts.group(1)) * unit));
  }

  private static Need need(String text) {
    try {
      return Need.valueOf(text.strip().toUpperCase(Locale.ROOT).replace('-', '_'));
    } catch (IllegalArgumentException e) {
      throw refusal(
          text,
          "one of " + Arrays.toString(Need.values()).toLowerCase(Locale.ROOT).replace('_', '-'));
    }
  }

  static final class Threads implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return Integer.valueOf(match("[1-9]\\d{0,5}", text, "a number of cores, at least 1").group());
    }
  }

  private static Charset encoding(String text) {
    try {
      return Charset.forName(text);
    } catch (IllegalArgumentException e) {
      throw refusal(text, "a known encoding, such as GBK or windows-1252");
    }
  }

  /** Text that Java decoded from the command line without loss. */
  public static final class KeyText implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (text.indexOf('\uFFFD') >= 0) {
        throw refusal(text, "valid text in this locale; give the key on standard input");
      }
      return text;
    }
  }

  private static int power(String unit) {
    return unit.isEmpty() ? 0 : "kmgt".indexOf(unit) + 1;
  }

  private static Matcher match(String pattern, String text, String expected) {
    Matcher matcher = Pattern.compile(pattern).matcher(text.toLowerCase(Locale.ROOT));
    if (!matcher.matches()) {
      throw refusal(text, expected);
    }
    return matcher;
  }

  private static TypeConversionException refusal(String text, String expected) {
    return new TypeConversionException("\"" + text + "\" is not " + expected);
  }
}
