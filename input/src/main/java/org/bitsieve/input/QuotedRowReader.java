package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Reads rows with quoted cells through the CSV library. Not thread-safe. */
final class QuotedRowReader {
  /*
   * The library reports neither where a row lies nor a quote that is never closed. So it is fed
   * one line at a time: the row is the lines it took, and to ask for another line before the row is
   * done means that a quote is open. Each byte is fed as one char, so any bytes pass through.
   */

  /** Stands for a carriage return, which would end the row; narrowing it gives the byte back. */
  private static final char INNER_CR = 0x100 | '\r';

  /** Is no byte, and so separates nothing. */
  private static final String NO_SEPARATOR = "\u0100";

  private final Block block;
  private final Dialect dialect;
  private final Row row;
  private @Nullable Iterator<Row> parser;
  private @Nullable BlockReader more;
  private RowReader.Outcome outcome = RowReader.Outcome.READ;
  private int position;

  QuotedRowReader(Block block, Dialect dialect, Row row) {
    this.block = block;
    this.dialect = dialect;
    this.row = row;
  }

  /** As {@link RowReader#read}, taking every quote that opens a cell for a CSV quote. */
  RowReader.Outcome read(int from, @Nullable BlockReader more) throws IOException {
    this.more = more;
    outcome = RowReader.Outcome.READ;
    row.clear(block.data);
    row.from = from;
    beginLine(from);
    if (parser == null) {
      parser = newParser();
    }
    try {
      parser.next();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    } catch (CsvParseException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      outcome = RowReader.Outcome.TEXT_AFTER_QUOTE;
    }
    if (outcome != RowReader.Outcome.READ) {
      parser = null;
    }
    return outcome;
  }

  private Iterator<Row> newParser() {
    return CsvReader.builder()
        .fieldSeparator(
            dialect.isOneColumn() ? NO_SEPARATOR : new String(dialect.separator, ISO_8859_1))
        .trimWhitespacesAroundQuotes(dialect.padded)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .maxBufferSize(Chunk.MAX_ASSEMBLED + Block.SIZE)
        .build(new Cells(), new Lines())
        .iterator();
  }

  private void beginLine(int from) {
    int lineFeed = block.lineFeed(from);
    position = from;
    row.to = Bytes.stripEnd(block.data, from, lineFeed, '\r');
    row.next = lineFeed + 1;
  }

  /** Moves to the next line of a quoted cell, or sets the outcome and returns false. */
  private boolean continueCell() throws IOException {
    if (position == block.end && more == null) {
      outcome = RowReader.Outcome.INCOMPLETE;
    } else if (position == block.end && more != null && !more.extend(block)) {
      outcome = RowReader.Outcome.UNCLOSED_QUOTE;
    } else {
      beginLine(position);
      if (row.to - row.from > Chunk.MAX_ASSEMBLED || looksLikeAnotherRow()) {
        outcome = RowReader.Outcome.UNCLOSED_QUOTE;
      }
    }
    return outcome == RowReader.Outcome.READ;
  }

  /** Where quotes may be mere text, a separator within them on a later line shows that they are. */
  private boolean looksLikeAnotherRow() {
    int quote = Bytes.indexOf(block.data, position, row.to, (byte) '"');
    return !dialect.quotesStrictly() && dialect.find(block.data, position, quote) < quote;
  }

  private final class Lines extends Reader {
    @Override
    public int read(char[] chars, int offset, int length) throws IOException {
      if (outcome != RowReader.Outcome.READ || (position == row.next && !continueCell())) {
        return -1;
      }
      if (row.to - row.from > Chunk.MAX_ASSEMBLED) {
        throw block.error(row.from, "a row with quoted cells is longer than 16 MiB; shorten it");
      }
      byte[] data = block.data;
      int count = Math.min(length, row.next - position);
      for (int i = 0; i < count; i++) {
        chars[offset + i] = (char) (data[position + i] & 0xFF);
      }
      int end = Math.min(position + count, row.to);
      for (int i = Bytes.indexOf(data, position, end, (byte) '\r');
          i < end;
          i = Bytes.indexOf(data, i + 1, end, (byte) '\r')) {
        chars[offset + i - position] = INNER_CR;
      }
      if (position + count < row.to) {
        position += count;
        return count;
      }
      // Every line end is fed as a line feed, so a cell's line breaks are the same from any system.
      int text = row.to - position;
      if (text == length) {
        position = row.to;
        return text;
      }
      chars[offset + text] = '\n';
      position = row.next;
      return text + 1;
    }

    @Override
    public void close() {}
  }

  private final class Cells extends AbstractBaseCsvCallbackHandler<Row> {
    @Override
    protected void handleField(int index, char[] chars, int offset, int length, boolean quoted) {
      int from = offset;
      int to = offset + length;
      if (dialect.padded && !quoted) {
        while (from < to && Bytes.isBlank((byte) chars[from])) {
          from++;
        }
        while (from < to && chars[to - 1] == ' ') {
          to--;
        }
      }
      row.addUnquoted(chars, from, to);
    }

    @Override
    protected Row buildRecord() {
      return row;
    }
  }
}
