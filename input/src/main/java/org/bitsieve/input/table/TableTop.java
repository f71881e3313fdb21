package org.bitsieve.input.table;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.BlockReader;
import org.jspecify.annotations.Nullable;

/** Reads single rows at the top of a table. It waits for them, so how they arrive cannot matter. */
record TableTop(Block block, BlockReader more, List<TableDialect> dialects) {
  /**
   * One reading of a row.
   *
   * @param usedWidth the number of cells up to the last that is not blank
   */
  record Row(int from, int to, int next, TableDialect dialect, List<String> cells, int usedWidth) {
    int width() {
      return cells.size();
    }
  }

  /** Returns the row that starts here, or null if it is malformed in this dialect. */
  @Nullable Row read(int from, TableDialect dialect) throws IOException {
    RowScanner row = new RowScanner(block, dialect);
    row.scan(from, more);
    if (row.problem() != null) {
      return null;
    }
    Cells found = Cells.of(block, row, dialect);
    return new Row(row.from, row.to, row.next, dialect, found.names(), found.usedWidth);
  }

  /** Returns the well-formed readings of a row, each with the padding that the row shows. */
  List<Row> readings(int from) throws IOException {
    List<Row> rows = new ArrayList<>();
    for (TableDialect dialect : dialects) {
      Row row = read(from, dialect.fittedTo(block.data, from, block.lineEnd(from)));
      if (row != null) {
        rows.add(row);
      }
    }
    return rows;
  }

  /** Returns the readings in which the row has several cells. */
  List<Row> wideReadings(int from) throws IOException {
    return readings(from).stream().filter(row -> row.width() > 1).toList();
  }

  /** Returns a row as its one separator divides it. Commas are common in tab-separated text. */
  Row onlyReading(int line) throws IOException {
    boolean given = dialects.size() == 1;
    List<Row> rows = given ? readings(line) : wideReadings(line);
    if (rows.size() > 1 && !rows.get(0).dialect().text.equals("\t")) {
      throw block.error(
          line, "both ';' and ',' could separate %s; give {delimiter}", block.quote(line));
    }
    Row row = !rows.isEmpty() ? rows.get(0) : given ? null : read(line, TableDialect.ONE_COLUMN);
    if (row == null) {
      throw block.error(line, "a quoted cell is not closed, or the row is longer than 16 MiB");
    }
    return row;
  }

  /** Returns where the next line with a cell that is not blank starts, or -1. */
  int nextLine(int from) throws IOException {
    int line = more.nextContent(block, from);
    while (line >= 0 && isOnlySeparators(line)) {
      line = more.nextContent(block, block.lineFeed(line) + 1);
    }
    return line;
  }

  private boolean isOnlySeparators(int line) throws IOException {
    // A shortcut: every other line would be parsed once more for each separator.
    return !Character.isLetterOrDigit(block.data[line])
        && readings(line).stream().anyMatch(row -> row.usedWidth == 0);
  }

  int lineAfter(int line) throws IOException {
    return nextLine(block.lineFeed(line) + 1);
  }

  /** Tells whether something blank lies between a row's end and a later line. */
  boolean hasGap(int next, int line) {
    return line > block.afterMark(next);
  }
}
