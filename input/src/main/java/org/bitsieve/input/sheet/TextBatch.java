package org.bitsieve.input.sheet;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.BlockReader;
import org.jspecify.annotations.Nullable;

/** Rows of a list or a table, as a {@link SheetWriter} takes them. */
public final class TextBatch extends CellBatch {
  private final Layout ofFile;

  private TextBatch(Block text, Layout ofFile, Options options) {
    super(text, options);
    this.ofFile = ofFile;
  }

  public static Format.Reader open(BlockReader blocks, Options options) {
    return new Format.Reader() {
      private Layout layout = new Layout();

      @Override
      public @Nullable RowBatch next(@Nullable RowBatch spare) throws IOException {
        Block block = blocks.next(null);
        if (block == null) {
          return null;
        }
        layout = block.layout != null ? block.layout : layout;
        if (layout.isJson) {
          throw new BadInput("JSON cannot be written to a workbook; name the output .jsonl");
        }
        return new TextBatch(block, layout, options);
      }

      @Override
      public void close() throws IOException {
        blocks.close();
      }
    };
  }

  @Override
  void takeKeys() {
    keys = text.keys();
  }

  @Override
  int originOf(int row) {
    return row;
  }

  @Override
  List<SheetCell> cellsAt(int from, int to) {
    if (!text.isUtf8Throughout(from, to)) {
      throw new IllegalArgumentException(
          ofFile.source
              + options.named(
                  " is not UTF-8, so a workbook cannot show it; name its charset with {encoding}"));
    }
    List<String> cells = text.cells(from, to);
    return IntStream.range(0, cells.size())
        .mapToObj(
            i -> SheetCell.ofCsv(cells.get(i), cells.size() == 1 || ofFile.keyCells.contains(i)))
        .toList();
  }

  @Override
  byte[] print(List<SheetCell> cells) {
    return SheetCell.encode(cells);
  }
}
