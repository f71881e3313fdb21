package org.bitsieve.input.sheet;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A cell, as it travels from a workbook to the output in a row of CSV. Text that could be taken for
 * another type is in quotes there, so a row keeps its types through any command.
 *
 * @param text a number's plain digits, a date's ISO text, TRUE, FALSE, or the text itself
 */
record SheetCell(String text, boolean isText) {
  /** Begins a value that the workbook does not hold exactly. No XML can contain it. */
  static final String UNSURE = "\uFFFF";

  /** Stands for a line feed where a row must be one line. */
  static final char LINE_FEED = '\uFFFE';

  static final SheetCell BLANK = new SheetCell("", true);
  static final Pattern NUMBER = Pattern.compile("[-+]?[0-9]+(\\.[0-9]+)?");

  /** In some countries a spreadsheet starts a new cell at a semicolon or a tab, even in quotes. */
  private static final Pattern FORMULA_START =
      Pattern.compile("(^|[;\\t])(?=[\\s&&[^\\t]]*+[-=+@])(?!" + NUMBER + "(\\z|[;\\t]))");

  private static boolean looksTyped(String text) {
    return !text.isEmpty()
        && ("-0123456789\uFFFF".indexOf(text.charAt(0)) >= 0
            || text.equals("TRUE")
            || text.equals("FALSE"));
  }

  String encoded() {
    boolean quoted =
        isText
            && (looksTyped(text)
                || !text.equals(text.strip())
                || text.startsWith("sep=")
                || text.chars().anyMatch(c -> c < ' ' || c == ',' || c == '"'));
    return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }

  /** Splits encoded cells. A tab separates too, as commands put a count or a mark before a row. */
  static List<SheetCell> split(String row) {
    List<SheetCell> cells = new ArrayList<>();
    boolean inQuotes = false;
    for (int from = 0, i = 0; i <= row.length(); i++) {
      char c = i < row.length() ? row.charAt(i) : ',';
      inQuotes ^= c == '"';
      if (!inQuotes && (c == ',' || c == '\t')) {
        String cell = row.substring(from, i).replace(LINE_FEED, '\n');
        cells.add(
            cell.startsWith("\"")
                ? new SheetCell(cell.substring(1, cell.length() - 1).replace("\"\"", "\""), true)
                : new SheetCell(cell, !looksTyped(cell)));
        from = i + 1;
      }
    }
    return cells;
  }

  boolean isError() {
    return text.startsWith(UNSURE + "#");
  }

  /** Returns the value as the workbook has it, even if that is not exact. */
  String value() {
    return text.replace(UNSURE, "");
  }

  /** Returns what a CSV file shows. A spreadsheet would run such text as a formula. */
  String shown() {
    return isText ? FORMULA_START.matcher(text).replaceAll("$1'") : value();
  }
}
