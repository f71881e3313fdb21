package org.bitsieve.input;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads ahead in a table's first block, as far as is needed to make out its layout. */
final class TableTop {
  private final Block block;
  private final BlockReader reader;
  private final InputFormat format;

  TableTop(Block block, BlockReader reader, InputFormat format) {
    this.block = block;
    this.reader = reader;
    this.format = format;
  }

  /**
   * Returns where the first line with content starts, from {@code from} on, or -1.
   *
   * @param wait whether to read more input if the block holds no such line
   */
  int nextLine(int from, boolean wait) throws IOException {
    for (int line = from;
        line < block.end || (wait && line < Chunk.MAX_ASSEMBLED && reader.extend(block));
        line = block.lineFeed(line) + 1) {
      int to = lineEnd(line);
      if (Bytes.skipBlanks(block.data, line, to) < to && !format.isComment(block.data, line, to)) {
        return line;
      }
    }
    return -1;
  }

  boolean mayBeList() {
    return format.orList;
  }

  int afterLine(int line) {
    return block.lineFeed(line) + 1;
  }

  int lineEnd(int line) {
    return Bytes.stripEnd(block.data, line, block.lineFeed(line), '\r');
  }

  /** Returns the row at {@code line}, or null if it is malformed in this dialect. */
  @Nullable Row row(int line, Dialect dialect) throws IOException {
    RowReader rows = new RowReader(block, dialect, format, Column.LIMIT, 0);
    return rows.read(line, reader) == RowReader.Outcome.READ ? rows.row : null;
  }

  /** Returns the dialect with the padding that the line shows. */
  Dialect fit(Dialect dialect, int line) {
    return dialect.fittedTo(block.data, line, lineEnd(line));
  }

  /** Takes the row as the header, so that the block's records start after it. */
  Header takeHeader(Row row, Dialect dialect) throws InputException {
    requireText(row.from, row.to);
    block.start = row.next;
    return new Header(
        Arrays.copyOfRange(block.data, row.from, row.to), row.names(), dialect, block.source());
  }

  void requireText(int from, int to) throws InputException {
    if (!format.raw) {
      block.requireUtf8(from, to);
    }
  }

  String quote(int line) {
    return Header.quote(block.data, line, lineEnd(line));
  }

  InputException error(int line, String problem) {
    return block.error(line, problem);
  }
}
