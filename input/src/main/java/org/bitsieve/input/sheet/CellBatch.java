package org.bitsieve.input.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.batch.TableHeader;
import org.bitsieve.input.lines.Block;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/**
 * A block of text whose rows are printed from their cells. That is done only if it is asked for.
 */
abstract class CellBatch extends RowBatch {
  final Block text;
  final Options options;
  private @Nullable ByteSlices rows;

  CellBatch(Block text, Options options) {
    this.text = text;
    this.options = options;
    layout = text.layout;
  }

  /** Returns the cells of the row that lies there in the text. */
  abstract List<SheetCell> cellsAt(int from, int to);

  abstract byte[] print(List<SheetCell> cells);

  /** Takes its keys from those of the text. */
  abstract void takeKeys() throws IOException;

  /** Returns which of the text's rows one of its own is. */
  abstract int originOf(int row);

  @Override
  public void parse() throws IOException {
    TableHeader header = layout == null ? null : layout.header;
    if (layout != null && header != null) {
      int from = layout.headerOffset;
      // If it cannot be printed, none is.
      layout.header = null;
      List<String> names =
          header.names().stream().map(name -> name.replace(SheetText.LINE_FEED, '\n')).toList();
      layout.header = new TableHeader(print(cellsAt(from, from + header.row().length)), names, ",");
    }
    try {
      text.parse();
    } finally {
      rowsWithoutKey = text.rowsWithoutKey;
      badRows = text.badRows;
      takeKeys();
    }
  }

  @Override
  public ByteSlices rows() {
    if (rows == null) {
      ByteSlices printed = new ByteSlices();
      for (int i = 0; i < keys.size(); i++) {
        append(printed, text.rows(), originOf(i));
      }
      rows = printed;
    }
    return rows;
  }

  @Override
  public ByteSlices allRows() {
    if (badRows == 0) {
      return rows();
    }
    ByteSlices all = text.allRows();
    ByteSlices printed = new ByteSlices();
    for (int i = 0; i < all.size(); i++) {
      append(printed, all, i);
    }
    return printed;
  }

  private void append(ByteSlices printed, ByteSlices all, int i) {
    byte[] row =
        print(
            options.isRange() && text.keys().size() > 0
                ? List.of(
                    SheetCell.text(
                        new String(all.copy(i), UTF_8).replace(SheetText.LINE_FEED, '\n')))
                : cellsAt(all.offset(i), all.offset(i) + all.length(i)));
    printed.append(row, 0, row.length);
  }

  @Override
  public long lineCount() {
    return text.lineCount();
  }

  @Override
  public long lineOf(int row) {
    return text.lineOf(originOf(row));
  }
}
