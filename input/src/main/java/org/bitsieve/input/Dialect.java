package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** How a table parts its cells. Immutable. */
final class Dialect {
  static final Dialect WHITESPACE = new Dialect("", false);
  static final Dialect TAB = new Dialect("\t", false);
  static final Dialect SEMICOLON = new Dialect(";", false);
  static final Dialect COMMA = new Dialect(",", false);

  /** The separators that a table's first rows may settle, the least likely in a cell first. */
  static final List<Dialect> USUAL = List.of(TAB, SEMICOLON, COMMA);

  /** For a list with one column, whose cells may be quoted: no line holds a line feed. */
  static final Dialect ONE_COLUMN = new Dialect("\n", false);

  /** The separator in UTF-8. */
  final byte[] separator;

  /** Whether spaces around a separator are layout, as in {@code id, name}. */
  final boolean padded;

  private final String text;

  private Dialect(String text, boolean padded) {
    this.text = text;
    this.separator = text.getBytes(UTF_8);
    this.padded = padded;
  }

  /** Reads a {@code --delimiter} option. */
  static Dialect parse(String option) {
    if (option.equalsIgnoreCase("whitespace")) {
      return WHITESPACE;
    }
    if (option.equalsIgnoreCase("tab") || option.equals("\\t")) {
      return TAB;
    }
    if (option.codePointCount(0, option.length()) != 1 || "\"\r\n".contains(option)) {
      throw new IllegalArgumentException(
          "--delimiter takes tab, whitespace, or one character other than a quote or a line end");
    }
    return new Dialect(option, false);
  }

  boolean isWhitespace() {
    return text.isEmpty();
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

  boolean hasSeparatorOf(Dialect other) {
    return text.equals(other.text);
  }

  /** Returns this dialect with padding, where its separator is one that people pad. */
  private Dialect withPadding() {
    return text.equals(",") || text.equals(";") || text.equals("|")
        ? new Dialect(text, true)
        : this;
  }

  /** Returns this dialect, with padding if each separator in the row has a space beside it. */
  Dialect fittedTo(byte[] data, int from, int to) {
    boolean spaced = false;
    for (int i = find(data, from, to); i < to - 1; i = find(data, i + 1, to)) {
      if (data[i + 1] != ' ' && (i == from || data[i - 1] != ' ')) {
        return this;
      }
      spaced = true;
    }
    return spaced ? withPadding() : this;
  }

  /** Returns where the next separator starts, or {@code to}. */
  int find(byte[] data, int from, int to) {
    if (isWhitespace()) {
      int i = from;
      while (i < to && !Bytes.isBlank(data[i])) {
        i++;
      }
      return i;
    }
    int i = Bytes.indexOf(data, from, to, separator[0]);
    while (separator.length > 1 && i < to && !Bytes.startsWith(data, i, to, separator)) {
      i = Bytes.indexOf(data, i + 1, to, separator[0]);
    }
    return i;
  }

  /** Returns the separator as it is typed after {@code --delimiter}. */
  @Override
  public String toString() {
    return isWhitespace() ? "whitespace" : text.equals("\t") ? "tab" : "'" + text + "'";
  }
}
