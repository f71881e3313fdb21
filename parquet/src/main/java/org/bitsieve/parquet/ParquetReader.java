package org.bitsieve.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.RowGroup;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.batch.TableHeader;
import org.jspecify.annotations.Nullable;

/** Cuts a file's rows into batches that lie within one page of each column that is read. */
final class ParquetReader implements Format.Reader {
  private static final int MAX_BATCH_ROWS = 1 << 17;

  /** Bounds a batch's values, since a dictionary can repeat a long one any number of times. */
  private static final int MAX_BATCH_BYTES = 16 << 20;

  // Shared by the columns.
  final FileChannel file;
  final Footer footer;
  final Runnable awaitEarlierBatches;
  final Buffers buffers = new Buffers();

  private final Options options;
  private final Iterator<RowGroup> groups;
  private final List<ColumnPages> columns = new ArrayList<>();
  private long rowsLeft;
  private boolean begun;

  ParquetReader(FileChannel file, Options options, Runnable awaitEarlierBatches)
      throws IOException {
    this.file = file;
    this.options = options;
    this.awaitEarlierBatches = awaitEarlierBatches;
    footer = new Footer(file, options);
    groups = footer.groups().stream().filter(group -> group.getNum_rows() != 0).iterator();
  }

  @Override
  public @Nullable RowBatch next(@Nullable RowBatch spare) throws IOException {
    try {
      while (rowsLeft == 0 && groups.hasNext()) {
        begin(groups.next());
      }
      if (rowsLeft == 0 && begun) {
        return null;
      }
      RowBatch batch = rowsLeft == 0 ? new ParquetBatch(List.of(), 0, options) : take();
      batch.header = begun ? null : header();
      begun = true;
      return batch;
    } catch (IOException | RuntimeException e) {
      throw BadInput.damaged(ParquetFiles.NAME, e);
    }
  }

  private void begin(RowGroup group) throws IOException {
    rowsLeft = group.getNum_rows();
    columns.clear();
    for (Field field : footer.fields()) {
      columns.add(new ColumnPages(this, group, field));
    }
  }

  private RowBatch take() throws IOException {
    int rows = MAX_BATCH_ROWS;
    for (ColumnPages column : columns) {
      rows = Math.min(rows, column.rowsInPage());
      rows = Math.min(rows, 1 + MAX_BATCH_BYTES / (1 + column.longestInDictionary()));
    }
    List<ColumnPages.Rows> parts = new ArrayList<>();
    for (ColumnPages column : columns) {
      parts.add(column.take(rows));
    }
    rowsLeft -= rows;
    return new ParquetBatch(parts, rows, options);
  }

  private TableHeader header() {
    List<String> names = footer.fields().stream().map(Field::name).toList();
    return new TableHeader(
        Csv.row(names.stream().map(name -> name.getBytes(UTF_8)).toList()), names, ",");
  }
}
