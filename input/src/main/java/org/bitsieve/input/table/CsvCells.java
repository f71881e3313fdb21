package org.bitsieve.input.table;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.CharArrayReader;
import java.util.Arrays;
import java.util.Iterator;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.Bytes;
import org.jspecify.annotations.Nullable;

/** Cells that the CSV library splits. */
final class CsvCells extends Cells {
  /*
   * The library reads chars, so each byte is given as one char, and any bytes pass through. A byte
   * that must count as mere text gets a high bit, which is lost again when a cell is narrowed.
   */
  private static final char TEXT = 0x100;

  private final Block block;
  private final TableDialect dialect;
  private final int firstKept;
  private final int lastKept;
  private final int start;
  private final String bytes;
  private final char[] text;
  private final boolean hasCr;
  private int end;

  private @Nullable Iterator<Cells> rows;

  CsvCells(Block block, int start, int limit, TableDialect dialect, int firstKept, int lastKept) {
    this.block = block;
    this.start = start;
    this.dialect = dialect;
    this.firstKept = firstKept;
    this.lastKept = lastKept;
    text = block.chars(limit - start);
    bytes = new String(block.data, start, limit - start, ISO_8859_1);
    hasCr = Bytes.contains(block.data, start, limit, '\r');
  }

  /** What lies between it and the last becomes empty lines. */
  @Override
  void take(RowScanner row) {
    Arrays.fill(text, end, row.from - start, '\n');
    end = row.to - start;
    // Only in a call as frequent as this one does the JIT widen the bytes with vector instructions.
    bytes.getChars(row.from - start, end, text, row.from - start);
    for (int i = 0; i < row.innerQuotes.size(); i++) {
      text[row.innerQuotes.get(i) - start] |= TEXT;
    }
    for (int i = hasCr ? cr(row.from, row.to) : row.to; i < row.to; i = cr(i + 1, row.to)) {
      text[i - start] |= TEXT;
    }
  }

  private int cr(int from, int to) {
    return Bytes.indexOf(block.data, from, to, (byte) '\r');
  }

  @Override
  void split(int from, int to) {
    rows =
        rows != null
            ? rows
            : CsvReader.builder()
                .fieldSeparator(
                    dialect.isOneColumn() ? "\uFFFF" : new String(dialect.separator, ISO_8859_1))
                .trimWhitespacesAroundQuotes(dialect.padded)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .maxBufferSize(2 * Block.MAX_ROW)
                .build(new Handler(), new CharArrayReader(text, 0, end))
                .iterator();
    if (rows.hasNext()) {
      rows.next();
    }
  }

  private final class Handler extends AbstractBaseCsvCallbackHandler<Cells> {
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

    @Override
    protected Cells buildRecord() {
      return CsvCells.this;
    }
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
}
