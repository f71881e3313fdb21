package org.bitsieve.input.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.TableHeader;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.BlockReader;
import org.bitsieve.input.lines.TextFormat;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/**
 * Checks that each row fits what the flags and the top of its table say, and takes its key.
 *
 * @param keyCells the key's columns, from 0
 * @param width the number of cells that a row may have at most, or 0 for any
 * @param padded whether rows may have blank cells past that width
 * @param showsMoreColumns tells whether a cell, in a table that was taken to have one column, shows
 *     that it has more; null if that is certain
 */
record TableParser(
    Options options,
    TableDialect dialect,
    List<Integer> keyCells,
    int width,
    boolean padded,
    @Nullable TableHeader header,
    @Nullable Predicate<String> showsMoreColumns)
    implements TextFormat.Parser {
  @Override
  public void frame(Block block, BlockReader more) throws IOException {
    new RowScanner(block, dialect).frame(more);
  }

  @Override
  public void parse(Block block) throws IOException {
    int last =
        options.isRange() || options.wholeRows() ? Integer.MAX_VALUE : Collections.max(keyCells);
    Cells cells = Cells.in(block, block.start, block.end, dialect, Collections.min(keyCells), last);
    RowScanner row = new RowScanner(block, dialect);
    ByteSlices rows = new ByteSlices(block.data);
    for (int line = block.start; line < block.end; line = row.next) {
      row.scan(line, null);
      String problem = row.problem();
      if (problem != null) {
        if (!options.skipsBadRows()) {
          // The rows above it come first, and so do their errors.
          addAll(block, rows, cells);
        }
        block.reject(row.from, row.to, problem);
      } else if (block.hasContent(row.from, row.to) && !repeatsHeader(block, row, line)) {
        rows.add(row.from, row.to - row.from);
        cells.take(row);
      }
    }
    block.lines = (int) block.lineAt(block.start) - 1 + row.lines;
    addAll(block, rows, cells);
  }

  @Override
  public List<String> cells(Block block, int from, int to) {
    return Cells.texts(block, from, to, dialect);
  }

  /** Tables that were joined by {@code cat} each keep theirs. A lone name may be a key, though. */
  private boolean repeatsHeader(Block block, RowScanner row, int line) {
    return header != null
        && Arrays.equals(block.data, row.from, row.to, header.row(), 0, header.row().length)
        && (header.names().size() > 1 || row.from > line);
  }

  /** Finds a repeat of the header in another letter case, quoting or order. */
  private boolean isAnotherHeader(Block block, int from, ByteSlices key) throws IOException {
    if (header == null || width < 2 || !header.mayName(key)) {
      return false;
    }
    String line = new String(block.data, from, block.lineEnd(from) - from, UTF_8);
    List<String> found = folded(List.of(line.replace("\"", "").split("[" + dialect.text + "]")));
    if (!found.equals(folded(header.names())) && found.containsAll(folded(header.names()))) {
      throw block.error(from, "this is the header in another order; split the file there");
    }
    return found.equals(folded(header.names()));
  }

  private static List<String> folded(List<String> names) {
    return names.stream().map(name -> name.strip().toLowerCase(Locale.ROOT)).toList();
  }

  private void addAll(Block block, ByteSlices rows, Cells row) throws IOException {
    int first = Collections.min(keyCells);
    int[] fields = keyCells.stream().mapToInt(cell -> cell - first).toArray();
    int needed = options.wholeRows() ? 1 : Collections.max(keyCells) + 1;
    boolean isRange = options.isRange();

    for (int i = 0; i < rows.size(); i++) {

      int from = rows.offset(i);
      int to = from + rows.length(i);
      row.split(from, to);
      boolean usesAll = isRange || options.wholeRows();
      if (row.usedWidth == 0
          || !(usesAll ? block.isText(from, to) : block.isText(from, to, row.cells, fields))) {
        continue;
      }
      requireOneColumn(block, from, to);
      int found = padded ? row.usedWidth : row.width;
      if (row.width < needed) {
        block.reject(
            from,
            to,
            "%s has no column %d; check {columns} and {delimiter}",
            block.quote(from),
            needed);
      } else if (width > 1 && ((found > width && !isRange) || row.width == 1)) {
        // One separator too many shifts the cells. A row with none is a footer or another table's.
        block.reject(
            from,
            to,
            "%s has %d cells where the %s has %d; put quotes around cells that hold %s, or check "
                + (header == null ? "{delimiter}" : "{headerLine}"),
            block.quote(from),
            found,
            header == null ? "first row" : "header",
            width,
            dialect);
      } else if (isRange) {
        block.addEachAsItsOwnRow(from, row.cells);
      } else if (!isAnotherHeader(block, from, row.cells)) {
        if (options.wholeRows() && options.rowsAreKeys()) {
          block.addAsItsOwnKey(from, to);
        } else {
          block.add(from, to, row.cells, options.wholeRows() ? allOf(row, fields) : fields);
        }
      }
    }
  }

  /** A row's key is the same whether or not the blank cells at its end were written. */
  private static int[] allOf(Cells row, int[] usual) {
    while (row.cells.size() < usual.length) {
      row.cells.add(0, 0);
    }
    return row.usedWidth > usual.length ? IntStream.range(0, row.usedWidth).toArray() : usual;
  }

  /** Refuses a row which shows that what was taken for a table of one column has more. */
  private void requireOneColumn(Block block, int from, int to) throws IOException {
    if (showsMoreColumns != null && block.data[from] != '"') {
      String[] cells =
          new String(block.data, from, to - from, UTF_8)
              .replace('\t', ',')
              .replace(';', ',')
              .split(",", -1);
      if (cells.length > 1 && Stream.of(cells).anyMatch(showsMoreColumns)) {
        throw block.error(
            from,
            "%s holds a separator but the first row does not; give {delimiter}, or {headerLine}, or leave out {columns} to take whole lines",
            block.quote(from));
      }
    }
  }
}
