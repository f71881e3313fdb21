package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/** Reads the pages of one column in one row group, and leaves them packed. Not thread-safe. */
final class ColumnPages {
  /**
   * A page of this size waits until no other is held, so that they do not multiply by the cores.
   */
  private static final int LARGE_PAGE = 16 << 20;

  /** The rows of a page from {@code first} on. */
  record Rows(Page page, int first) {}

  private final ParquetReader reader;
  private final Field field;
  private final ColumnMetaData chunk;
  private final long limit;
  private long position;
  private long unreadRows;
  private @Nullable ByteSlices dictionary;
  private int longest;
  private @Nullable Page page;
  private int taken;

  ColumnPages(ParquetReader reader, RowGroup group, Field field) throws IOException {
    this.reader = reader;
    this.field = field;
    chunk = reader.footer.chunk(group, field);
    limit = reader.footer.limitOf(chunk);
    unreadRows = chunk.getNum_values();
    position = Footer.startOf(chunk);
  }

  /** Returns how many rows are left in the present page, which it reads if there are none. */
  int rowsInPage() throws IOException {
    while (page == null || taken == page.rows()) {
      page = null;
      taken = 0;
      readPage();
    }
    return page.rows() - taken;
  }

  int longestInDictionary() {
    return longest;
  }

  Rows take(int count) {
    taken += count;
    return new Rows(Objects.requireNonNull(page), taken - count);
  }

  private void readPage() throws IOException {
    FileChannel file = reader.file;
    BoundedInputStream in =
        BoundedInputStream.builder()
            .setInputStream(
                new BufferedInputStream(Channels.newInputStream(file.position(position)), 1024))
            .get();
    PageHeader header = Util.readPageHeader(in);
    Page.checkHeader(header, chunk);
    check(
        position + in.getCount() + header.getCompressed_page_size() <= limit,
        "a page lies outside its column");
    if (header.getUncompressed_page_size() > LARGE_PAGE) {
      reader.awaitEarlierBatches.run();
    }
    ByteBuffer packed =
        ParquetFiles.read(
            file, position + in.getCount(), reader.buffers.take(header.getCompressed_page_size()));
    position += in.getCount() + packed.limit();
    Page read = new Page(field, chunk.getCodec(), header, packed, dictionary, reader.buffers);
    if (header.isSetDictionary_page_header()) {
      ByteSlices words = read.values();
      dictionary = words;
      longest = IntStream.range(0, words.size()).map(words::length).max().orElse(0);
    } else {
      page = read;
      unreadRows -= read.rows();
      check(unreadRows >= 0, "its counts of rows differ");
      if (header.isSetCrc()) {
        checkStrictly();
      }
    }
  }

  /** Old writers, which wrote no checksums, break these rules in files that are whole. */
  private void checkStrictly() throws IOException {
    check(!reader.footer.isPartlyRead(field), "a column's type cannot be read");
    check(
        unreadRows > 0 || position == Footer.startOf(chunk) + chunk.getTotal_compressed_size(),
        "a column has the wrong size");
  }
}
