package org.bitsieve.input.sheet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.batch.TableHeader;
import org.bitsieve.key.ByteSlices;

/** Rows of a {@link SheetText}, as they are printed, with keys that the workbook holds exactly. */
final class SheetBatch extends RowBatch {
  private static final String NEVER_CALCULATED =
      "a formula that was never calculated; open the workbook in Excel and save it";

  private final RowBatch text;
  private final Options options;
  private final boolean typedRows;
  private final ByteSlices rows = new ByteSlices();
  private final List<Integer> origins = new ArrayList<>();
  private boolean lacksValue;

  SheetBatch(RowBatch text, Options options, boolean typedRows) {
    this.text = text;
    this.options = options;
    this.typedRows = typedRows;
    TableHeader found = text.header;
    header =
        found == null
            ? null
            : new TableHeader(
                printed(SheetCell.split(new String(found.row(), UTF_8))), found.names(), ",");
  }

  @Override
  public void parse() throws IOException {
    try {
      text.parse();
    } finally {
      rowsWithoutKey = text.rowsWithoutKey;
      badRows = text.badRows;
      for (int i = 0; i < text.keys().size(); i++) {
        take(i);
      }
    }
  }

  private void take(int index) throws BadInput {
    String row = new String(text.rows().copy(index), UTF_8);
    boolean isOneCell = !options.columns().isEmpty() && options.columns().get(0).isRange();
    List<SheetCell> cells = isOneCell ? List.of(new SheetCell(row, true)) : SheetCell.split(row);
    byte[] key = text.keys().copy(index);
    if (options.columns().isEmpty()) {
      List<byte[]> texts =
          cells.stream()
              .map(cell -> cells.size() > 1 && cell.isError() ? cell.value() : cell.text())
              .map(part -> part.getBytes(UTF_8))
              .toList();
      key = texts.size() == 1 ? texts.get(0) : Csv.row(texts);
    }
    if (!isExact(key, index)) {
      return;
    }
    if (!row.isEmpty() && options.columns().isEmpty() && options.isEmpty(key, 0, key.length)) {
      rowsWithoutKey++;
      if (!options.keepsRowsWithoutKey()) {
        return;
      }
    }
    lacksValue |= cells.stream().anyMatch(cell -> cell.text().equals(SheetCell.UNSURE));
    byte[] shown = printed(cells);
    keys.append(key, 0, key.length);
    rows.append(shown, 0, shown.length);
    origins.add(index);
  }

  /** Tells whether a key may be used, and counts or refuses its row if not. */
  private boolean isExact(byte[] key, int index) throws BadInput {
    String all = new String(key, UTF_8);
    int at = all.indexOf(SheetCell.UNSURE);
    if (at >= 0 && options.skipsBadRows()) {
      badRows++;
    } else if (at >= 0) {
      throw new BadInput(
          text.lineOf(index),
          problem(all.substring(at + 1)) + options.named(", or leave such rows out with {skipBad}"),
          null);
    }
    return at < 0;
  }

  private static String problem(String value) {
    Matcher error = CellValues.ERROR.matcher(value);
    if (error.lookingAt()) {
      return "the key is the error " + error.group() + "; fix its formula";
    }
    String digits = value.replaceFirst("(?s)[^-0-9].*", "");
    return digits.isEmpty()
        ? "the key is " + NEVER_CALCULATED
        : digits
            + " has more than the 15 digits that Excel keeps; export the column from its source as text";
  }

  private byte[] printed(List<SheetCell> cells) {
    return typedRows
        ? cells.stream().map(SheetCell::encoded).collect(joining(",")).getBytes(UTF_8)
        : Csv.row(cells.stream().map(cell -> cell.shown().getBytes(UTF_8)).toList());
  }

  @Override
  public ByteSlices rows() {
    if (lacksValue) {
      throw new IllegalArgumentException("a row to print has " + NEVER_CALCULATED);
    }
    return rows;
  }

  @Override
  public long lineCount() {
    return text.lineCount();
  }

  @Override
  public long lineOf(int row) {
    return text.lineOf(origins.get(row));
  }
}
