package org.bitsieve.input.sheet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.lines.Block;
import org.bitsieve.input.lines.BlockReader;
import org.bitsieve.input.lines.TextFormat;
import org.jspecify.annotations.Nullable;

/** Rows of a sheet, with the keys that the workbook holds exactly. */
public final class SheetBatch extends CellBatch {
  private static final String NEVER_CALCULATED =
      "a formula that was never calculated; recalculate the workbook in Excel, and save it";
  private static final String OR_SKIP = ", or leave such rows out with {skipBad}";
  private static final String UNSURE = asBytes(SheetText.UNSURE);
  private static final String LINE_FEED = asBytes(SheetText.LINE_FEED);

  private final List<List<SheetCell>> lines;
  private final int rowsBefore;
  private final int width;
  private final boolean forWorkbook;
  private final List<Integer> origins = new ArrayList<>();

  private SheetBatch(Block text, SheetText sheet, Options options, boolean forWorkbook)
      throws BadInput {
    super(text, options);
    this.forWorkbook = forWorkbook;
    width = options.readsCells() ? sheet.width() : 0;
    rowsBefore = sheet.rowsTaken();
    lines = new ArrayList<>();
    for (long left = text.lineAt(text.end) - 1; left > 0; left--) {
      lines.add(sheet.rows.remove());
    }
    if (layout != null) {
      if (layout.header != null) {
        refuseMergedHeader((int) text.lineAt(layout.headerOffset));
      }
      layout.hasByteOrderMark = false;
      layout.mayHaveHeader = !options.readsCells();
      layout.separator = sheet.width() > 1 && !options.isRange() ? "," : null;
      layout.widths = options.isRange() ? List.of() : sheet.widths;
    }
  }

  @SuppressWarnings("ReferenceEquality") // Merged cells are one object.
  private void refuseMergedHeader(int line) throws BadInput {
    for (SheetCell cell : line < lines.size() ? lines.get(line) : List.<SheetCell>of()) {
      if (!cell.isBlank() && lines.get(line - 1).stream().anyMatch(name -> name == cell)) {
        throw new BadInput(
            line,
            options.named("the header has several rows; give the last, as in {headerLine} ")
                + (line + 1),
            null);
      }
    }
  }

  /**
   * Starts to read a sheet.
   *
   * @param format that of its CSV
   * @param forWorkbook whether rows are for a {@link SheetWriter}, and not CSV
   */
  public static Format.Reader open(
      Workbook book, Workbook.Sheet chosen, TextFormat format, Options options, boolean forWorkbook)
      throws IOException {
    SheetText sheet = new SheetText(book, Objects.requireNonNull(chosen.part()), options);
    BlockReader blocks = format.open("", sheet, () -> {});
    return new Format.Reader() {
      @Override
      public @Nullable RowBatch next(@Nullable RowBatch spare) throws IOException {
        Block block = blocks.next(null);
        return block == null ? null : new SheetBatch(block, sheet, options, forWorkbook);
      }

      @Override
      public void close() throws IOException {
        sheet.close();
      }
    };
  }

  /** A compound key is not UTF-8, so it is searched with a char for each byte. */
  private static String asBytes(char mark) {
    return new String(String.valueOf(mark).getBytes(UTF_8), ISO_8859_1);
  }

  @Override
  void takeKeys() throws BadInput {
    for (int i = 0; i < text.keys().size(); i++) {
      String key = new String(text.keys().copy(i), ISO_8859_1);
      int unsure = key.indexOf(UNSURE);
      if (unsure < 0) {
        byte[] bytes = key.replace(LINE_FEED, "\n").getBytes(ISO_8859_1);
        keys.append(bytes, 0, bytes.length);
        origins.add(i);
      } else if (options.skipsBadRows()) {
        badRows++;
      } else {
        throw new BadInput(
            text.lineOf(i), options.named(problem(key.substring(unsure + UNSURE.length()))), null);
      }
    }
  }

  private static String problem(String start) {
    String value = start.replaceFirst("(?s)[^-#/!?_A-Z0-9].*", "");
    return value.isEmpty()
        ? "the key is " + NEVER_CALCULATED
        : value.startsWith("#")
            ? "the key is the error " + value + "; fix its formula" + OR_SKIP
            : value
                + " has more than the 15 digits that Excel keeps; export the column from its source as text"
                + OR_SKIP;
  }

  @Override
  int originOf(int row) {
    return origins.get(row);
  }

  @Override
  List<SheetCell> cellsAt(int from, int to) {
    List<SheetCell> cells = lines.get((int) text.lineAt(from) - 1);
    for (int i = 0; i < cells.size(); i++) {
      if (cells.get(i).type() == SheetCell.Type.UNCALCULATED) {
        throw new IllegalArgumentException(
            "row %d of a sheet to print has, in column %d, %s"
                .formatted(rowsBefore + text.lineAt(from), i + 1, NEVER_CALCULATED));
      }
    }
    return cells;
  }

  @Override
  byte[] print(List<SheetCell> cells) {
    if (forWorkbook) {
      return SheetCell.encode(cells);
    }
    List<byte[]> texts = new ArrayList<>();
    cells.forEach(cell -> texts.add(cell.shown().getBytes(UTF_8)));
    while (!options.isRange() && texts.size() < width) {
      texts.add(new byte[0]);
    }
    return Csv.row(texts);
  }
}
