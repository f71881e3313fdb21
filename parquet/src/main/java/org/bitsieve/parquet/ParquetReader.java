package org.bitsieve.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Batch;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Header;
import org.bitsieve.input.batch.Options;
import org.jspecify.annotations.Nullable;

/** Cuts a file's rows into batches that lie within one page of each column that is read. */
final class ParquetReader implements Format.Reader {
  private static final String MAGIC = "PAR1";
  private static final int MAX_FOOTER = 64 << 20;
  private static final int MAX_BATCH_ROWS = 1 << 17;

  /** Bounds a batch's values, since a dictionary can repeat a long one any number of times. */
  private static final int MAX_BATCH_BYTES = 16 << 20;

  private final FileChannel file;
  private final Options options;
  private final Runnable awaitEarlierBatches;
  private final List<Field> fields;
  private final Iterator<RowGroup> groups;
  private final List<ColumnPages> columns = new ArrayList<>();
  private final Buffers buffers = new Buffers();
  private long rowsLeft;
  private boolean begun;

  ParquetReader(FileChannel file, Options options, Runnable awaitEarlierBatches)
      throws IOException {
    this.file = file;
    this.options = options;
    this.awaitEarlierBatches = awaitEarlierBatches;
    FileMetaData footer = footer(file);
    fields = Field.choose(footer.getSchema(), options);
    List<RowGroup> all = footer.getRow_groups();
    check(
        all.stream().mapToLong(RowGroup::getNum_rows).sum() == footer.getNum_rows(),
        "its counts of rows differ");
    groups = all.iterator();
  }

  private static FileMetaData footer(FileChannel file) throws IOException {
    long end = file.size() - Long.BYTES;
    ByteBuffer tail =
        ParquetFiles.read(file, end, ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN));
    int length = tail.getInt();
    check(
        new String(tail.array(), ISO_8859_1).endsWith(MAGIC) && length <= end, "it has no footer");
    check(length <= MAX_FOOTER, "its footer is over 64 MiB");
    ByteBuffer footer = ParquetFiles.read(file, end - length, ByteBuffer.allocate(length));
    FileMetaData read = Util.readFileMetaData(ParquetFiles.stream(footer, 0, length), length);
    refuseJoined(file, end - length - endOfData(read));
    return read;
  }

  /** The last of several files begins after as many bytes as its footer does not account for. */
  private static void refuseJoined(FileChannel file, long unaccounted) throws IOException {
    if (unaccounted >= MAGIC.length() && unaccounted < file.size()) {
      ByteBuffer seam = ByteBuffer.allocate(2 * MAGIC.length());
      file.read(seam, unaccounted - MAGIC.length());
      if (new String(seam.array(), ISO_8859_1).equals(MAGIC + MAGIC)) {
        throw BadInput.joined(ParquetFiles.NAME);
      }
    }
  }

  private static long endOfData(FileMetaData footer) {
    long end = MAGIC.length();
    for (RowGroup group : footer.getRow_groups()) {
      for (ColumnChunk chunk : group.getColumns()) {
        end = Math.max(end, chunk.getColumn_index_offset() + chunk.getColumn_index_length());
        end = Math.max(end, chunk.getOffset_index_offset() + chunk.getOffset_index_length());
        if (chunk.isSetMeta_data()) {
          ColumnMetaData pages = chunk.getMeta_data();
          end = Math.max(end, ColumnPages.startOf(pages) + pages.getTotal_compressed_size());
          end = Math.max(end, pages.getBloom_filter_offset() + pages.getBloom_filter_length());
        }
      }
    }
    return end;
  }

  @Override
  public @Nullable Batch next(@Nullable Batch spare) throws IOException {
    try {
      while (rowsLeft == 0 && groups.hasNext()) {
        begin(groups.next());
      }
      if (rowsLeft == 0 && begun) {
        return null;
      }
      Batch batch = rowsLeft == 0 ? new ParquetBatch(List.of(), 0, options) : take();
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
    for (Field field : fields) {
      ColumnChunk chunk = group.getColumns().get(field.index());
      if (chunk.isSetCrypto_metadata() || chunk.isSetFile_path()) {
        throw new BadInput(
            0, "column \"" + field.name() + "\" is encrypted, or lies in another file", null);
      }
      check(
          rowsLeft >= 0 && chunk.getMeta_data().getNum_values() == rowsLeft,
          "its counts of rows differ");
      columns.add(new ColumnPages(file, field, chunk.getMeta_data(), buffers, awaitEarlierBatches));
    }
  }

  private Batch take() throws IOException {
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

  private Header header() {
    List<String> names = fields.stream().map(Field::name).toList();
    return new Header(
        Csv.row(names.stream().map(name -> name.getBytes(UTF_8)).toList()), names, ",");
  }

  @Override
  public void close() {}
}
