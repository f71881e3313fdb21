package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** A table's header row. */
final class Header {
  private final byte[] row;
  private final List<String> names;
  private final Dialect dialect;
  private final String source;

  Header(byte[] row, List<String> names, Dialect dialect, String source) {
    this.row = row;
    this.names = names;
    this.dialect = dialect;
    this.source = source;
  }

  /** Returns the row as it was in the input. */
  byte[] row() {
    return row;
  }

  /** Checks that this table's rows can go under the {@code first} header. */
  void requireSameAs(Header first) throws InputException {
    boolean same = dialect.hasSeparatorOf(first.dialect) && names.size() == first.names.size();
    for (int i = 0; same && i < names.size(); i++) {
      same = names.get(i).equalsIgnoreCase(first.names.get(i));
    }
    if (!same) {
      throw new InputException(
          source,
          "the header "
              + quote(row, 0, row.length)
              + " differs from "
              + quote(first.row, 0, first.row.length)
              + " in "
              + first.source
              + ", so their rows cannot be mixed; run the command on each file");
    }
  }

  /** Returns the start of a row, in quotes, for a message. */
  static String quote(byte[] data, int from, int to) {
    int shown = Math.min(to - from, 300);
    return '"' + new String(data, from, shown, UTF_8) + (from + shown < to ? "...\"" : "\"");
  }
}
