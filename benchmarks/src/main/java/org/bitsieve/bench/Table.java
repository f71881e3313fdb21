package org.bitsieve.bench;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints a Markdown table, a row at a time. */
final class Table {
  Table(String... headings) {
    System.out.println();
    row((Object[]) headings);
    System.out.println("|---".repeat(headings.length) + "|");
  }

  static Table ofTargets() {
    return new Table("", "Target", "Measured", "");
  }

  void row(Object... cells) {
    System.out.println(
        Arrays.stream(cells).map(Table::cell).collect(Collectors.joining(" | ", "| ", " |")));
  }

  void atLeast(String what, double target, double measured) {
    row(what, "at least " + plain(target), measured, measured >= target ? "met" : "missed");
  }

  void atMost(String what, double target, double measured) {
    row(what, "at most " + plain(target), measured, measured <= target ? "met" : "missed");
  }

  private static String plain(double value) {
    return value == Math.rint(value) ? Long.toString((long) value) : Double.toString(value);
  }

  private static String cell(Object value) {
    if (value instanceof Double number) {
      String digits =
          number >= 100 ? "%,.0f" : number >= 10 ? "%.1f" : number >= 2 ? "%.2f" : "%.3f";
      return number.isNaN() ? "-" : String.format(Locale.ROOT, digits, number);
    }
    return value instanceof Long count
        ? String.format(Locale.ROOT, "%,d", count)
        : value.toString();
  }
}
