package org.bitsieve.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.lines.Bytes;
import org.jspecify.annotations.Nullable;

/** How a table separates its cells. Immutable. */
final class TableDialect {
  static final TableDialect TAB = new TableDialect("\t", false);

  /** The separators that a header or a first row may settle. */
  static final List<TableDialect> USUAL =
      List.of(TAB, new TableDialect(";", false), new TableDialect(",", false));

  /** For a table of one column, whose cells may be quoted. No line holds a line feed. */
  static final TableDialect ONE_COLUMN = new TableDialect("\n", false);

  /** For a CSV file whose rows are only told apart. A cell may end at any usual separator. */
  static final TableDialect ANY = new TableDialect(",", true, ";\t|", true);

  private static final TableDialect WHITESPACE = new TableDialect("", false);

  /** The separator, which is empty for runs of blanks. */
  final String text;

  final byte[] separator;

  /** Whether spaces around a separator are layout, as in {@code id, name}. */
  final boolean padded;

  private final String otherSeparators;

  /**
   * Whether a quoted cell may have separators on its later lines, even where quotes may be text.
   */
  final boolean joinsLines;

  private TableDialect(String text, boolean padded) {
    this(text, padded, "", false);
  }

  private TableDialect(String text, boolean padded, String otherSeparators, boolean joinsLines) {
    this.joinsLines = joinsLines;
    this.otherSeparators = otherSeparators;
    this.text = text;
    this.separator = text.getBytes(UTF_8);
    this.padded = padded;
  }

  /** Reads the delimiter option. */
  static TableDialect parse(String option) {
    if (option.equalsIgnoreCase("whitespace")) {
      return WHITESPACE;
    }
    if (option.equalsIgnoreCase("tab") || option.equals("\\t")) {
      return TAB;
    }
    if (option.codePointCount(0, option.length()) != 1 || "\"\r\n".contains(option)) {
      throw new IllegalArgumentException(
          "{delimiter} takes tab, whitespace, or one character other than a quote or a line end");
    }
    return new TableDialect(option, false);
  }

  boolean isWhitespace() {
    return separator.length == 0;
  }

  boolean isOneColumn() {
    return text.equals("\n");
  }

  /** Tells whether a quote that opens a cell must be a CSV quote, and cannot be mere text. */
  boolean quotesStrictly() {
    return text.equals(",") || text.equals(";") || isOneColumn();
  }

  /** Tells whether this separator is one of spreadsheets' exports, whose rows have one width. */
  boolean isRectangular() {
    return quotesStrictly() || text.equals("\t") || text.equals("|");
  }

  /**
   * Returns this dialect for a table with this first row, which is padded if each separator has a
   * space beside it.
   */
  TableDialect fittedTo(byte[] data, int from, int to) {
    if (isWhitespace()) {
      return this;
    }
    boolean spaced = List.of(",", ";", "|").contains(text) && find(data, from, to) < to - 1;
    for (int i = find(data, from, to); spaced && i < to - 1; i = find(data, i + 1, to)) {
      spaced = data[i + 1] == ' ' || (i > from && data[i - 1] == ' ');
    }
    return new TableDialect(text, spaced, "", joinsLines);
  }

  TableDialect joiningLines() {
    return new TableDialect(text, padded, otherSeparators, true);
  }

  /** Returns where the next separator starts, or {@code to}. Not for whitespace. */
  int find(byte[] data, int from, int to) {
    int i = Bytes.indexOf(data, from, to, separator[0]);
    while (i < to && !isAt(data, i)) {
      i = Bytes.indexOf(data, i + 1, to, separator[0]);
    }
    return i;
  }

  boolean isAt(byte[] data, int offset) {
    return data[offset] == separator[0]
        ? separator.length == 1 || Bytes.startsWith(data, offset, data.length, separator)
        : otherSeparators.indexOf(data[offset]) >= 0;
  }

  /** Returns what {@link Layout#separator} is for such a table. */
  @Nullable String between() {
    return isOneColumn() ? null : isWhitespace() ? " " : text;
  }

  /** Returns the separator as the delimiter option spells it. */
  @Override
  public String toString() {
    return isWhitespace() ? "whitespace" : text.equals("\t") ? "tab" : "'" + text + "'";
  }
}
