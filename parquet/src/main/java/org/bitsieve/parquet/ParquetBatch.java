package org.bitsieve.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;
import org.jspecify.annotations.Nullable;

/** Some rows of a Parquet file. Their text is made only if it is asked for. */
final class ParquetBatch extends RowBatch {
  private final List<KeyColumn.Rows> parts;
  private final int count;

  /** Negative if its rows are text. */
  private final long firstPlace;

  private final Options options;
  private final List<KeyColumn.Cells> columns = new ArrayList<>();

  /** The row of each key. */
  private int[] origins = {};

  private @Nullable ByteSlices rows;

  ParquetBatch(List<KeyColumn.Rows> parts, int count, long firstPlace, Options options) {
    this.firstPlace = firstPlace;
    this.parts = new ArrayList<>(parts);
    this.count = count;
    this.options = options;
  }

  @Override
  public void parse() throws IOException {
    try {
      for (KeyColumn.Rows part : parts) {
        columns.add(part.keys().get());
      }
    } catch (IOException | RuntimeException e) {
      throw BadInput.damaged(ParquetFiles.NAME, e);
    }
    if (columns.size() == 1) {
      takeValues(columns.get(0), parts.get(0).first());
    } else {
      takeCompoundKeys();
    }
  }

  private void takeValues(KeyColumn.Cells values, int first) {
    int words = values.values().count;
    int[] indexes = options.mayDropRepeats() && words < count ? values.indexes() : null;
    origins = new int[indexes == null ? count : words];
    keys = new ByteSlices(values.values().data, origins.length);
    if (indexes == null) {
      for (int row = 0; row < count; row++) {
        takeValue(values, first, row);
      }
      return;
    }
    boolean[] isTaken = new boolean[words];
    for (int row = 0, left = words; row < count && left > 0; row++) {
      int word = indexes[first + row];
      if (word >= 0 && !isTaken[word]) {
        isTaken[word] = true;
        left--;
        takeValue(values, first, row);
      }
    }
  }

  private void takeValue(KeyColumn.Cells values, int first, int row) {
    int offset = values.offset(first + row);
    int length = values.length(first + row);
    boolean empty = options.isEmpty(values.values().data, offset, length);
    if (keeps(row, empty)) {
      keys.add(offset, empty ? 0 : length);
    }
  }

  private void takeCompoundKeys() {
    origins = new int[count];
    int[] all = IntStream.range(0, columns.size()).toArray();
    ByteSlices cells = new ByteSlices();
    for (int row = 0; row < count; row++) {
      cells.clear();
      boolean empty = true;
      for (int i = 0; i < all.length; i++) {
        KeyColumn.Cells values = columns.get(i);
        int at = parts.get(i).first() + row;
        cells.append(values.values().data, values.offset(at), values.length(at));
        empty =
            empty && options.isEmpty(values.values().data, values.offset(at), values.length(at));
      }
      if (keeps(row, empty) && empty) {
        keys.appendSpace(0);
      } else if (!empty) {
        Key.append(keys, cells, all);
      }
    }
  }

  private boolean keeps(int row, boolean hasNoKey) {
    origins[keys.size()] = row;
    rowsWithoutKey += hasNoKey ? 1 : 0;
    return !hasNoKey || options.keepsRowsWithoutKey();
  }

  private List<byte[]> cells(int row) {
    List<byte[]> cells = new ArrayList<>(columns.size());
    for (int i = 0; i < columns.size(); i++) {
      KeyColumn.Cells column = columns.get(i);
      int offset = column.offset(parts.get(i).first() + row);
      cells.add(
          Arrays.copyOfRange(
              column.values().data, offset, offset + column.length(parts.get(i).first() + row)));
    }
    return cells;
  }

  @Override
  public ByteSlices rows() {
    if (rows == null) {
      rows = firstPlace >= 0 ? places() : keysAreRows() ? keys : asCsv();
    }
    return rows;
  }

  @SuppressWarnings("ByteBufferBackingArray") // It starts where its array does.
  private ByteSlices places() {
    ByteBuffer bytes = ByteBuffer.allocate(Long.BYTES * keys.size());
    ByteSlices places = new ByteSlices(bytes.array(), keys.size());
    for (int i = 0; i < keys.size(); i++) {
      places.add(bytes.position(), Long.BYTES);
      bytes.putLong(firstPlace + origins[i]);
    }
    return places;
  }

  private boolean keysAreRows() {
    boolean plain = columns.size() == 1;
    for (int i = 0; plain && i < keys.size(); i++) {
      plain = !Csv.needsQuotes(keys.data(), keys.offset(i), keys.length(i));
    }
    return plain;
  }

  private ByteSlices asCsv() {
    ByteSlices text = new ByteSlices();
    for (int i = 0; i < keys.size(); i++) {
      byte[] row = Csv.row(cells(origins[i]));
      text.append(row, 0, row.length);
    }
    return text;
  }

  @Override
  public long lineCount() {
    return count;
  }

  @Override
  public long lineOf(int row) {
    return origins[row] + 1L;
  }

  /** It is never used again, but may be kept for a while. */
  @Override
  public void clear() {
    parts.forEach(part -> part.keys().release(count));
    parts.clear();
    columns.clear();
    keys = new ByteSlices();
    rows = null;
  }
}
