package org.bitsieve.input.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.BlockReader;
import org.bitsieve.input.lines.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * Finds where rows end, which the CSV library does not tell. That lets blocks be parsed side by
 * side, and rows be printed as they were written. Not thread-safe.
 */
final class RowScanner {
  private static final int NOT_CLOSED = -1;

  // The last row: its text without a byte-order mark or line end, and where the next one starts.
  int from;
  int to;
  int next;

  /** The last row's quotes that begin a cell but do not make a well-formed quoted one. */
  final List<Integer> innerQuotes = new ArrayList<>();

  /** Whether the last row had a quote that was still open where the block ended. */
  boolean ranOut;

  /** The lines of all the rows so far. */
  int lines;

  // The last search for a quote, which serves many rows if they have none. It looks further the
  // more rows there were.
  private int noQuoteFrom = Integer.MAX_VALUE;
  private int noQuoteTo;

  private final Block block;
  private final TableDialect dialect;

  RowScanner(Block block, TableDialect dialect) {
    this.block = block;
    this.dialect = dialect;
  }

  /** Makes the block end between two rows. Only its first row may wait for more input. */
  void frame(BlockReader more) throws IOException {
    if (dialect.isWhitespace() || endsOutsideQuotes()) {
      return;
    }
    for (int row = block.start; row < block.end; row = next) {
      scan(row, row == block.start ? more : null);
      if (ranOut && row > block.start) {
        block.end = row;
      }
    }
  }

  /** An odd run of quotes after a letter or digit either closes a cell or is text. */
  private boolean endsOutsideQuotes() {
    int end = quote(block.start, block.end) < block.end ? block.end : block.start;
    while (end > block.start && block.data[end - 1] != '"') {
      end--;
    }
    int run = Bytes.stripEnd(block.data, block.start, end, '"');
    return end == block.start
        || ((end - run) % 2 == 1
            && run > block.start
            && Character.isLetterOrDigit(block.data[run - 1])
            && !dialect.isAt(block.data, run - 1));
  }

  /** Scans the row that starts on a line. With a reader, it extends the block to close a quote. */
  void scan(int line, @Nullable BlockReader more) throws IOException {
    from = block.afterMark(line);
    innerQuotes.clear();
    ranOut = false;
    int lineFeed = block.lineFeed(from);
    boolean mayQuote = !dialect.isWhitespace() && !block.isComment(from, lineFeed);
    for (int i = mayQuote ? quote(from, lineFeed) : lineFeed;
        i < lineFeed;
        i = quote(i + 1, lineFeed)) {
      if (startsCell(i)) {
        int close = closingQuote(i, lineFeed, more);
        if (close == NOT_CLOSED) {
          innerQuotes.add(i);
        } else {
          i = close;
          for (; lineFeed < close; lines++) {
            lineFeed = block.lineFeed(lineFeed + 1);
          }
        }
      }
    }
    to = Bytes.stripEnd(block.data, from, lineFeed, '\r');
    next = lineFeed + 1;
    lines++;
  }

  /** Returns what is wrong with the last row, if anything. */
  @Nullable String problem() {
    if (to - from > Block.MAX_ROW) {
      return "the row is longer than 16 MiB";
    }
    // Most writers of tab-separated text never quote, so there a quote inside a cell is text.
    return !innerQuotes.isEmpty() && dialect.quotesStrictly()
        ? "a quoted cell is not closed, or has text after its closing quote; close it, and write a quote within it as \"\""
        : null;
  }

  private int quote(int start, int end) {
    if (start < noQuoteFrom
        || start > noQuoteTo
        || (end > noQuoteTo && block.data[noQuoteTo] != '"')) {
      noQuoteFrom = start;
      int ahead = Math.min(block.end - end, Math.min(lines, 1 << 10) << 6);
      noQuoteTo = Bytes.indexOf(block.data, start, end + ahead, (byte) '"');
    }
    return Math.min(end, noQuoteTo);
  }

  private boolean startsCell(int quote) {
    int start = dialect.padded ? Bytes.stripEnd(block.data, from, quote, ' ') : quote;
    int before = start - dialect.separator.length;
    return start == from
        || (before >= from && !dialect.isOneColumn() && dialect.isAt(block.data, before));
  }

  private int closingQuote(int open, int firstLineFeed, @Nullable BlockReader more)
      throws IOException {
    for (int i = open + 1, lineFeed = firstLineFeed; i - open <= Block.MAX_ROW; ) {
      int quote = quote(i, lineFeed);
      // Where quotes may be text, a separator on a later line shows that it is another row.
      if (i > firstLineFeed
          && !dialect.quotesStrictly()
          && !dialect.joinsLines
          && dialect.find(block.data, i, quote) < quote) {
        return NOT_CLOSED;
      }
      if (quote < lineFeed && block.data[quote + 1] != '"') {
        return endsCell(quote + 1, lineFeed) ? quote : NOT_CLOSED;
      } else if (quote < lineFeed) {
        i = quote + 2;
      } else if (lineFeed + 1 < block.end || (more != null && more.extend(block))) {
        i = lineFeed + 1;
        lineFeed = block.lineFeed(i);
      } else {
        ranOut = true;
        return NOT_CLOSED;
      }
    }
    return NOT_CLOSED;
  }

  private boolean endsCell(int offset, int lineFeed) {
    int end = dialect.padded ? Bytes.skipBlanks(block.data, offset, lineFeed) : offset;
    return dialect.isAt(block.data, offset)
        || dialect.isAt(block.data, end)
        || Bytes.stripEnd(block.data, end, lineFeed, '\r') == end;
  }
}
