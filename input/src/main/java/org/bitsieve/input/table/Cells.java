package org.bitsieve.input.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.CharArrayReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.Column;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.Bytes;
import org.bitsieve.key.ByteSlices;

/** Splits a block's rows into cells, with the CSV library, and holds those of one row. */
final class Cells extends AbstractBaseCsvCallbackHandler<Cells> {
  /*
   * The library reads chars, so each byte is given as one char, and any bytes pass through. A byte
   * that must count as mere text gets a high bit, which is lost again when a cell is narrowed.
   */
  private static final char TEXT = 0x100;

  /** The number of cells in the row. */
  int width;

  /** The number of cells up to the last that is not blank. */
  int usedWidth;

  /** The cells that were kept. */
  final ByteSlices cells = new ByteSlices();

  private final Block block;
  private final TableDialect dialect;
  private final int firstKept;
  private final int lastKept;
  private final int start;
  private final char[] text;
  private final boolean hasCr;
  private int end;

  /**
   * Starts to take rows from {@code block.data[start, limit)}. It keeps the cells from one place to
   * another.
   */
  Cells(Block block, int start, int limit, TableDialect dialect, int firstKept, int lastKept) {
    this.block = block;
    this.start = start;
    this.dialect = dialect;
    this.firstKept = firstKept;
    this.lastKept = lastKept;
    text = block.chars(limit - start);
    new String(block.data, start, limit - start, ISO_8859_1).getChars(0, limit - start, text, 0);
    hasCr = Bytes.contains(block.data, start, limit, '\r');
  }

  /** Returns all the cells of the row that was just scanned. */
  static Cells of(Block block, RowScanner row, TableDialect dialect) {
    Cells cells = new Cells(block, row.from, row.next, dialect, 0, Column.LIMIT);
    cells.take(row);
    Iterator<Cells> rows = cells.rows();
    return rows.hasNext() ? rows.next() : cells;
  }

  /** Returns the cells of the row at an offset. One that is malformed is a single cell. */
  static List<String> texts(Block block, int from, int to, TableDialect dialect) {
    RowScanner row = new RowScanner(block, dialect);
    try {
      row.scan(from, null);
    } catch (IOException e) {
      throw new AssertionError("nothing is read", e);
    }
    if (row.problem() != null || row.to > to) {
      return List.of(new String(block.data, from, to - from, UTF_8));
    }
    ByteSlices cells = of(block, row, dialect).cells;
    return IntStream.range(0, cells.size())
        .mapToObj(i -> new String(cells.copy(i), UTF_8))
        .toList();
  }

  /** Takes the row that was just scanned. What lies between it and the last becomes empty lines. */
  void take(RowScanner row) {
    Arrays.fill(text, end, row.from - start, '\n');
    end = row.to - start;
    for (int i = 0; i < row.innerQuotes.size(); i++) {
      text[row.innerQuotes.get(i) - start] |= TEXT;
    }
    for (int i = hasCr ? cr(row.from, row.to) : row.to; i < row.to; i = cr(i + 1, row.to)) {
      text[i - start] |= TEXT;
    }
    if (dialect.isWhitespace()) {
      joinWords(row.from, row.to);
    }
  }

  private int cr(int from, int to) {
    return Bytes.indexOf(block.data, from, to, (byte) '\r');
  }

  /** Leaves one tab between words, and drops a comment. */
  private void joinWords(int from, int to) {
    int out = from - start;
    for (int i = Bytes.skipBlanks(block.data, from, to); i < to && !block.isComment(i, to); ) {
      boolean blank = Bytes.isBlank(block.data[i]);
      text[out++] = blank ? '\t' : (char) (text[i - start] | TEXT);
      i = blank ? Bytes.skipBlanks(block.data, i, to) : i + 1;
    }
    out -= text[out - 1] == '\t' ? 1 : 0;
    end = out;
  }

  /** Returns the rows that were taken; each is this object, with other cells. */
  Iterator<Cells> rows() {
    return CsvReader.builder()
        .fieldSeparator(
            dialect.isOneColumn()
                ? "\uFFFF"
                : dialect.isWhitespace() ? "\t" : new String(dialect.separator, ISO_8859_1))
        .trimWhitespacesAroundQuotes(dialect.padded)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .maxBufferSize(2 * Block.MAX_ROW)
        .build(this, new CharArrayReader(text, 0, end))
        .iterator();
  }

  @Override
  protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
    width = index + 1;
    if ((length > 0 && chars[offset] > ' ')
        || skipBlanks(chars, offset, offset + length) < offset + length) {
      usedWidth = width;
    }
    if (index >= firstKept && index <= lastKept) {
      boolean trims = dialect.padded && !quoted;
      int from = trims ? skipBlanks(chars, offset, offset + length) : offset;
      int to = offset + length;
      while (trims && from < to && chars[to - 1] == ' ') {
        to--;
      }
      keep(chars, from, to);
    }
  }

  @Override
  protected void handleBegin(long line) {
    cells.clear();
    usedWidth = 0;
  }

  private static int skipBlanks(char[] chars, int from, int to) {
    while (from < to && Bytes.isBlank((byte) chars[from])) {
      from++;
    }
    return from;
  }

  private void keep(char[] chars, int from, int to) {
    // A line break within a cell is LF, whatever the system that wrote the file.
    int kept = hasCr ? dropCrBeforeLf(chars, from, to) : to;
    int at = cells.appendSpace(kept - from);
    byte[] data = cells.data();
    for (int i = from; i < kept; i++) {
      data[at++] = (byte) chars[i];
    }
  }

  private static int dropCrBeforeLf(char[] chars, int from, int to) {
    int out = from;
    for (int i = from; i < to; i++) {
      while (chars[i] == '\n' && out > from && chars[out - 1] == (TEXT | '\r')) {
        out--;
      }
      chars[out++] = chars[i];
    }
    return out;
  }

  @Override
  protected Cells buildRecord() {
    return this;
  }

  /** Returns the cells as a header's names: text without space around it. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    for (int i = 0; i < cells.size(); i++) {
      // Longer than any name; spares decoding a huge cell.
      int length = Math.min(cells.length(i), 4096);
      names.add(
          new String(cells.data(), cells.offset(i), length, UTF_8).replace('\u00a0', ' ').strip());
    }
    return names;
  }
}
