package org.bitsieve.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/** Takes the key from columns of the rows of one source. */
final class TableParser implements RecordParser {
  private static final byte[] EXCEL_HINT = "sep=".getBytes(UTF_8);

  private final InputFormat format;
  private @Nullable Dialect dialect;
  private @Nullable TableLayout layout;

  TableParser(InputFormat format) {
    this.format = format;
    this.dialect = format.dialect;
  }

  @Override
  public boolean frame(Chunk chunk, BlockReader reader) throws IOException {
    Block block = chunk.block;
    if (layout == null) {
      layout = layOut(block, new TableTop(block, reader, format));
      if (layout == null) {
        return false;
      }
      chunk.header = layout.header();
    }
    // Without quotes, every line is a row. With them, only parsing in order shows where rows end.
    if (layout.dialect().isWhitespace()
        || !Bytes.contains(block.data, block.start, block.end, '"')) {
      return true;
    }
    parse(chunk, reader);
    return false;
  }

  @Override
  public void parse(Chunk chunk) throws IOException {
    parse(chunk, null);
  }

  private void parse(Chunk chunk, @Nullable BlockReader reader) throws IOException {
    TableLayout table = Objects.requireNonNull(layout);
    Block block = chunk.block;
    int needed = Collections.max(table.keyCells()) + 1;
    RowReader rows = new RowReader(block, table.dialect(), format, needed, table.width());
    Row row = rows.row;
    for (int from = block.start; from < block.end; from = row.next) {
      // Only the first row may wait for input. A later one starts the next block instead.
      switch (rows.read(from, from == block.start ? reader : null)) {
        case READ -> {
          if (row.usedWidth > 0) {
            check(block, row, table, needed);
            add(chunk, row, table.keyCells());
          }
        }
        case INCOMPLETE -> {
          block.end = from;
          return;
        }
        case UNCLOSED_QUOTE ->
            throw block.error(
                from, "a quote is not closed by the end of the input, or within 16 MiB; close it");
        case TEXT_AFTER_QUOTE ->
            throw block.error(
                from,
                "a quoted cell is not closed, or has text after its closing quote; close it, and"
                    + " write a quote within it as \"\"");
      }
    }
  }

  /** Returns null if the table has not yet begun in this block. */
  private @Nullable TableLayout layOut(Block block, TableTop top) throws IOException {
    int line = top.nextLine(0, false);
    if (line >= 0 && readExcelHint(block.data, line, top.lineEnd(line))) {
      line = top.nextLine(top.afterLine(line), false);
    }
    if (line < 0) {
      return null;
    }
    block.start = line;
    for (Column column : format.columns) {
      if (column.isNamed()) {
        return new HeaderSearch(top, format.columns, dialect).find(line);
      }
    }
    return new TableSurvey(top, format, dialect).find(line);
  }

  /** Reads a line such as {@code sep=;}, which names the separator unless an option has. */
  private boolean readExcelHint(byte[] data, int from, int to) {
    int at = from + EXCEL_HINT.length;
    if (at + 1 != to || !Bytes.startsWith(data, from, to, EXCEL_HINT) || data[at] == '"') {
      return false;
    }
    if (dialect == null) {
      dialect = Dialect.parse(new String(data, at, 1, UTF_8));
    }
    return true;
  }

  private void check(Block block, Row row, TableLayout table, int needed) throws InputException {
    if (!format.raw) {
      block.requireUtf8(row.from, row.to);
    }
    if (row.width < needed) {
      throw block.error(
          row.from,
          "the row "
              + Header.quote(block.data, row.from, row.to)
              + " has no column "
              + needed
              + "; mend or remove the row, or check --column and --delimiter");
    }
    // A separator too many shifts the cells, and the key would come from the wrong one.
    if (table.header() != null
        && table.dialect().isRectangular()
        && row.usedWidth > table.width()) {
      throw block.error(
          row.from,
          "the row has "
              + row.usedWidth
              + " cells but the header has "
              + table.width()
              + "; put quotes around cells that hold "
              + table.dialect()
              + ", or name every column");
    }
    if (table.separatorUnknown() && block.data[row.from] != '"') {
      for (Dialect usual : Dialect.USUAL) {
        if (usual.find(block.data, row.from, row.to) < row.to) {
          throw block.error(
              row.from,
              "the row holds "
                  + usual
                  + " but the first rows do not; say what parts the columns"
                  + " with --delimiter, or leave out --column to take whole lines");
        }
      }
    }
  }

  private static void add(Chunk chunk, Row row, List<Integer> keyCells) throws InputException {
    ByteSlices cells = row.cells();
    if (keyCells.size() == 1) {
      int cell = keyCells.get(0);
      chunk.add(row.from, row.to, cells.data(), cells.offset(cell), cells.length(cell));
      return;
    }
    Object[] fields = new Object[keyCells.size()];
    int length = 0;
    for (int i = 0; i < fields.length; i++) {
      length += cells.length(keyCells.get(i));
      if (length > Chunk.MAX_ASSEMBLED) {
        throw chunk.block.error(
            row.from, "the key's cells are longer than 16 MiB; use fewer columns");
      }
      fields[i] = cells.copy(keyCells.get(i));
    }
    byte[] key = Key.of(fields);
    chunk.add(row.from, row.to, key, 0, key.length);
  }
}
