package org.bitsieve.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.key.ByteSlices;

/** Figures as people read them, the same in every locale. */
public final class Text {
  public static final String BLOCKS =
      "its CIDR blocks match the addresses in them only with --as ip";

  private static final String[] UNITS = {"KiB", "MiB", "GiB", "TiB"};

  private Text() {}

  @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
  public static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  public static String count(long count, String noun) {
    return format("%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** Returns the start of a key, in quotes. */
  public static String key(ByteSlices keys, int index) {
    return key(
        Arrays.copyOfRange(
            keys.data(),
            keys.offset(index),
            keys.offset(index) + Math.min(keys.length(index), 80)));
  }

  public static String key(byte[] key) {
    String text = new String(key, 0, Math.min(key.length, 80), UTF_8);
    // The fields of a compound key are joined by a byte that is not UTF-8.
    return '"' + text.replace('\uFFFD', '|') + '"';
  }

  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " bytes";
    }
    int unit = Math.min(UNITS.length, (63 - Long.numberOfLeadingZeros(bytes)) / 10);
    return format("%.1f %s", bytes / Math.pow(1024, unit), UNITS[unit - 1]);
  }

  public static String rate(double rate) {
    if (rate > 0 && rate < 1e-5) {
      return format("%.1e", rate);
    }
    BigDecimal percent = BigDecimal.valueOf(100 * rate).round(new MathContext(3));
    return percent.stripTrailingZeros().toPlainString() + "%";
  }

  public static String time(Duration time) {
    return time.toString().substring("PT".length()).toLowerCase(Locale.ROOT);
  }

  public static String bar(double share) {
    int filled = (int) Math.round(20 * Math.min(1, share));
    return "[" + "#".repeat(filled) + "-".repeat(20 - filled) + format("] %.0f%%", 100 * share);
  }

  public static String summary(Object name, Filter filter) {
    Health health = filter.health();
    if (health.fpp() == 0) {
      return format(
          "%s: %s, %s, %s, no false positives",
          name, filter.kind(), count(health.keys(), "key"), bytes(health.bytes()));
    }
    return format(
        "%s: %s, about %s, %s, false positives %s (at most %s)",
        name,
        filter.kind(),
        count(health.keys(), "key"),
        bytes(health.bytes()),
        rate(health.currentFpp()),
        rate(health.fpp()));
  }

  public static String printable(String text) {
    StringBuilder printable = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (Character.isISOControl(c)) {
        printable.append(format("\\x%02x", (int) c));
      } else {
        printable.append(c);
      }
    }
    return printable.toString();
  }

  /** Says that a filter is full, without the library's advice, which names no flag. */
  public static String full(FilterFullException e) {
    return format("the filter is full (capacity %,d keys)", e.capacity());
  }
}
