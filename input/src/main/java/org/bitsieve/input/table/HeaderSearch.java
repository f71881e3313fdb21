package org.bitsieve.input.table;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.bitsieve.input.batch.Column;
import org.bitsieve.input.table.TableTop.Row;
import org.jspecify.annotations.Nullable;

/** Finds a table's header: a row as wide as the table, with only titles and notes above it. */
record HeaderSearch(TableTop top, List<Column> columns, int firstLine, boolean mayBeList) {
  static final int MAX_LINES = 100;

  /** Returns the first row that holds the columns' names, whatever lies above it. */
  @Nullable Row byNames() throws IOException {
    int line = firstLine;
    for (int seen = 0; line >= 0 && seen < MAX_LINES; seen++, line = top.lineAfter(line)) {
      Row match = holdingNames(line);
      if (match != null && match.usedWidth() == 1) {
        // A name alone on its line may be a title, with the real header next.
        int next = top.nextLine(match.next());
        Row below = next < 0 ? null : holdingNames(next);
        return below != null && below.usedWidth() > 1 ? below : match;
      } else if (match != null) {
        return match;
      }
    }
    return null;
  }

  @Nullable Row holdingNames(int line) throws IOException {
    return Stream.concat(
            top.readings(line).stream(), Stream.ofNullable(top.read(line, TableDialect.ONE_COLUMN)))
        .filter(row -> row.width() > 1 || row.dialect().isOneColumn() || top.dialects().size() == 1)
        .filter(row -> columns.stream().noneMatch(column -> column.placesIn(row.cells()).isEmpty()))
        .max(Comparator.comparingInt(Row::width))
        .orElse(null);
  }

  /** Tells whether all that lies above a row are titles and notes, so that it is no data row. */
  boolean hasOnlyNotesAbove(Row header) throws IOException {
    boolean setOff = false;
    int rows = 0;
    // Of the rows since the last blank one, whether all would pass even with no blank one below.
    boolean titles = true;
    for (int line = firstLine; line < header.from(); rows++) {
      Row row = top.read(line, header.dialect());
      int next = row == null ? top.block().lineFeed(line) + 1 : row.next();
      if (next > header.from()
          || (row != null && row.usedWidth() >= Math.max(2, header.usedWidth()))) {
        return false;
      }
      boolean padded = row != null && row.width() > 1 && row.usedWidth() == 1;
      titles &= padded || top.readings(line).stream().allMatch(r -> r.width() < header.width());
      line = top.nextLine(next);
      setOff = top.hasGap(next, line);
      titles |= setOff;
    }
    // In one column, nothing but a blank line tells a title from a key.
    return header.width() > 1 ? titles : rows == 0 || (rows == 1 && setOff && !mayBeList);
  }

  /**
   * Returns the first line with several filled cells, unless a blank line sets it off from a wider
   * one. Returns -1 if there is none.
   *
   * @param mayBeOneColumn whether two lines in a row with one cell each settle that there is none
   */
  int byShape(boolean mayBeOneColumn) throws IOException {
    int line = firstLine;
    for (int seen = 0; line >= 0 && seen < MAX_LINES; seen++) {
      List<Row> wide = top.wideReadings(line);
      int end = wide.isEmpty() ? top.block().lineFeed(line) + 1 : wide.get(0).next();
      int next = top.nextLine(end);
      boolean gap = next >= 0 && top.hasGap(end, next);
      int filled = filledCells(line);
      if (filled > 1 && !(gap && filledCells(next) > filled)) {
        return line;
      }
      if (mayBeOneColumn
          && wide.isEmpty()
          && next >= 0
          && !gap
          && top.wideReadings(next).isEmpty()) {
        return -1;
      }
      line = next;
    }
    return -1;
  }

  private int filledCells(int line) throws IOException {
    return top.readings(line).stream().mapToInt(Row::usedWidth).max().orElse(0);
  }

  /** Tells whether there are rows below, and the first hundred all have such a width. */
  boolean allRowsBelow(Row header, IntPredicate width) throws IOException {
    int line = top.nextLine(header.next());
    boolean anyRow = false;
    byte[] data = top.block().data;
    // Some logs describe their columns in several such lines, each with a word of its own in front.
    while (line >= 0 && data[header.from()] == '#' && top.block().data[line] == '#') {
      line = top.lineAfter(line);
    }
    for (int seen = 0; line >= 0 && seen < MAX_LINES; seen++) {
      Row row = top.read(line, header.dialect());
      // A malformed row is left for the parser to report.
      if (row == null || !width.test(row.width())) {
        return false;
      }
      anyRow = true;
      line = top.nextLine(row.next());
    }
    return anyRow;
  }
}
