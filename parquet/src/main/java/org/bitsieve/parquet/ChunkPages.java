package org.bitsieve.parquet;

import static org.bitsieve.parquet.ParquetFiles.check;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Reads the pages of one column in one row group, and leaves them packed. Not thread-safe. */
final class ChunkPages {
  /**
   * A page of this size waits until no other is held, so that they do not multiply by the cores.
   */
  private static final int LARGE_PAGE = 16 << 20;

  final ColumnMetaData chunk;
  private final Footer footer;
  private final Field field;
  private final Buffers buffers;
  private final Runnable awaitOtherPages;
  private final long limit;
  private long position;
  private long unread;

  ChunkPages(Footer footer, RowGroup group, Field field, Buffers buffers, Runnable awaitOtherPages)
      throws IOException {
    this.footer = footer;
    this.field = field;
    this.buffers = buffers;
    this.awaitOtherPages = awaitOtherPages;
    chunk = footer.chunk(group, field);
    limit = footer.limitOf(chunk);
    unread = chunk.getNum_values();
    position = Footer.startOf(chunk);
  }

  boolean hasNext() {
    return unread > 0;
  }

  Page next() throws IOException {
    BoundedInputStream in =
        BoundedInputStream.builder()
            .setInputStream(
                new BufferedInputStream(ParquetFiles.streamFrom(footer.file, position), 1024))
            .get();
    PageHeader header = Util.readPageHeader(in);
    Page.checkHeader(header, chunk);
    check(
        position + in.getCount() + header.getCompressed_page_size() <= limit,
        "a page lies outside its column");
    if (header.getUncompressed_page_size() > LARGE_PAGE) {
      awaitOtherPages.run();
    }
    ByteBuffer packed =
        ParquetFiles.read(
            footer.file, position + in.getCount(), buffers.take(header.getCompressed_page_size()));
    position += in.getCount() + packed.limit();
    Page page = new Page(field, chunk.getCodec(), header, packed, buffers);
    if (!page.isDictionary()) {
      unread -= page.entries();
      check(unread >= 0, "its counts of rows differ");
      if (header.isSetCrc()) {
        checkStrictly();
      }
    }
    return page;
  }

  /** Old writers, which wrote no checksums, break these rules in files that are whole. */
  private void checkStrictly() throws IOException {
    check(!footer.isPartlyRead(field), "a column's type cannot be read");
    check(
        unread > 0 || position == Footer.startOf(chunk) + chunk.getTotal_compressed_size(),
        "a column has the wrong size");
  }
}
