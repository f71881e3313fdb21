package org.bitsieve.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.Column;
import org.bitsieve.input.lines.Block;
import org.bitsieve.key.ByteSlices;

/** Splits a block's rows into cells, and holds those of one row. */
abstract class Cells {
  /**
   * The number of cells in the row. If they are words, those past the last that is kept do not
   * count.
   */
  int width;

  /** The same, up to the last that is not blank. */
  int usedWidth;

  /** The cells that were kept. */
  final ByteSlices cells = new ByteSlices();

  /**
   * Starts to take rows from {@code block.data[start, limit)}. It keeps the cells from one place to
   * another.
   */
  static Cells in(
      Block block, int start, int limit, TableDialect dialect, int firstKept, int lastKept) {
    return dialect.isWhitespace()
        ? new WordCells(block, firstKept, lastKept)
        : new CsvCells(block, start, limit, dialect, firstKept, lastKept);
  }

  /** Returns all the cells of the row that was just scanned. */
  static Cells of(Block block, RowScanner row, TableDialect dialect) {
    Cells cells = in(block, row.from, row.next, dialect, 0, Column.LIMIT);
    cells.take(row);
    cells.split(row.from, row.to);
    return cells;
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

  /** Takes the row that was just scanned. */
  void take(RowScanner row) {}

  /** Moves to the next of the rows that were taken, which lies here. No row is taken after that. */
  abstract void split(int from, int to);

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
