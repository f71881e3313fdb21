package org.bitsieve.input;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of one block. A row with no quoted cell is cut at its separators, in place; any
 * other goes to the CSV library. Not thread-safe.
 */
final class RowReader {
  /** What came of reading a row. */
  enum Outcome {
    READ,
    /** A quoted cell runs on past the block's end. */
    INCOMPLETE,
    UNCLOSED_QUOTE,
    TEXT_AFTER_QUOTE
  }

  final Row row;

  private final Block block;
  private final Dialect dialect;
  private final InputFormat format;
  private final int usualWidth;
  private @Nullable QuotedRowReader quoted;

  /**
   * Makes a reader of {@code block}.
   *
   * @param kept how many cells of each row are wanted
   * @param usualWidth the number of cells in the table's first row, or 0
   */
  RowReader(Block block, Dialect dialect, InputFormat format, int kept, int usualWidth) {
    this.block = block;
    this.dialect = dialect;
    this.format = format;
    this.usualWidth = usualWidth;
    this.row = new Row(kept);
  }

  /**
   * Reads the row that starts at {@code from} into {@link #row}.
   *
   * @param more extends the block when a quoted cell runs past its end; null if it must not grow
   */
  Outcome read(int from, @Nullable BlockReader more) throws IOException {
    if (split(from, true)) {
      return Outcome.READ;
    }
    if (quoted == null) {
      quoted = new QuotedRowReader(block, dialect, row);
    }
    Outcome outcome = quoted.read(from, more);
    if (dialect.quotesStrictly() || outcome == Outcome.INCOMPLETE) {
      return outcome;
    }
    // Most writers of tab-separated text never quote, so a quote that makes no sense is text.
    if (outcome == Outcome.READ && (usualWidth == 0 || row.width == usualWidth)) {
      return outcome;
    }
    split(from, false);
    return outcome == Outcome.READ && row.width != usualWidth
        ? quoted.read(from, more)
        : Outcome.READ;
  }

  /** Cuts one line at its separators; gives up at a quoted cell if {@code heedQuotes}. */
  private boolean split(int from, boolean heedQuotes) {
    byte[] data = block.data;
    int lineFeed = block.lineFeed(from);
    int to = Bytes.stripEnd(data, from, lineFeed, '\r');
    row.clear(data);
    row.from = from;
    row.to = to;
    row.next = lineFeed + 1;
    if (format.isComment(data, from, to)) {
      return true;
    }
    if (dialect.isWhitespace()) {
      splitWords(data, from, to);
      return true;
    }
    for (int cell = from; cell <= to; ) {
      int separator = dialect.find(data, cell, to);
      int start = dialect.padded ? Bytes.skipBlanks(data, cell, separator) : cell;
      if (heedQuotes && data[start] == '"') {
        return false;
      }
      row.add(start, dialect.padded ? Bytes.stripEnd(data, start, separator, ' ') : separator);
      cell = separator + dialect.separator.length;
    }
    return true;
  }

  private void splitWords(byte[] data, int from, int to) {
    int word = Bytes.skipBlanks(data, from, to);
    while (word < to && !format.isComment(data, word, to)) {
      int end = dialect.find(data, word, to);
      row.add(word, end);
      word = Bytes.skipBlanks(data, end, to);
    }
  }
}
