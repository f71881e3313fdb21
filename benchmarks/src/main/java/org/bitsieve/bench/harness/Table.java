package org.bitsieve.bench.harness;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints a Markdown table, a row at a time. */
public final class Table {
  public Table(String... headings) {
    System.out.println();
    row((Object[]) headings);
    System.out.println("|---".repeat(headings.length) + "|");
  }

  public void row(Object... cells) {
    System.out.println(
        Arrays.stream(cells).map(Table::cell).collect(Collectors.joining(" | ", "| ", " |")));
  }

  /** Adds a row of a process's seconds and peak memory, and then the other cells. */
  public void cost(String label, Job.Cost cost, Object... more) {
    row(
        Stream.concat(Stream.of(label, cost.seconds(), cost.megabytes()), Stream.of(more))
            .toArray());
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
