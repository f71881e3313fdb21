package org.bitsieve.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.ParquetSupport;
import org.bitsieve.input.batch.ParquetSupport.Selection;
import org.bitsieve.spi.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Makes a file of some rows of others. Its column chunks are made side by side, and written in
 * their order. It has the first file's schema and metadata, and no page index or Bloom filter.
 */
final class ParquetWriter implements ParquetSupport.Writer {
  private record Chunk(ColumnMetaData about, ChunkOutput pages) {}

  private record Pending(RowGroup group, Future<Chunk> chunk) {}

  private final CountingOutputStream out;
  private final Options options;
  private final Buffers buffers = new Buffers();
  private final ExecutorService threads = Executors.newFixedThreadPool(Threads.cores());
  private final Queue<Pending> pending = new ArrayDeque<>();
  private final List<RowGroup> groups = new ArrayList<>();
  private @Nullable FileMetaData first;

  ParquetWriter(OutputStream out, Options options) {
    this.out = new CountingOutputStream(new BufferedOutputStream(out, 1 << 16));
    this.options = options;
  }

  @Override
  public void append(FileChannel file, Selection rows) throws IOException {
    Footer footer = new Footer(file, options);
    if (first == null) {
      first = footer.content;
      out.write(Footer.MAGIC.getBytes(US_ASCII));
    }
    requireSameColumns(first.getSchema(), footer.content.getSchema());
    long firstRow = 0;
    for (RowGroup group : footer.groups()) {
      if (group.getNum_rows() > Integer.MAX_VALUE - Long.SIZE) {
        throw new BadInput("a row group has over 2 billion rows; write the file with smaller ones");
      }
      append(footer, group, rows.among(firstRow, (int) group.getNum_rows()));
      firstRow += group.getNum_rows();
    }
    while (!pending.isEmpty()) {
      writeOldest();
    }
  }

  private static void requireSameColumns(List<SchemaElement> wanted, List<SchemaElement> found)
      throws BadInput {
    // The first is the root, whose name says nothing.
    for (int i = 1; i < Math.max(wanted.size(), found.size()); i++) {
      if (i >= Math.min(wanted.size(), found.size()) || !wanted.get(i).equals(found.get(i))) {
        throw new BadInput(
            "its columns differ from the first file's at \"%s\", in name, type or whether nulls are allowed; run the command on each file"
                .formatted((i < found.size() ? found : wanted).get(i).getName()));
      }
    }
  }

  private void append(Footer footer, RowGroup old, BitSet kept) throws IOException {
    if (kept.isEmpty()) {
      return;
    }
    RowGroup group =
        new RowGroup(new ArrayList<>(), 0, kept.cardinality())
            .setSorting_columns(old.getSorting_columns());
    groups.add(group);
    long[] bits =
        group.getNum_rows() == old.getNum_rows()
            ? null
            : Arrays.copyOf(kept.toLongArray(), (int) (old.getNum_rows() / Long.SIZE + 1));
    for (Field field : footer.fields) {
      if (pending.size() >= 4 * Threads.cores()) {
        writeOldest();
      }
      pending.add(new Pending(group, threads.submit(() -> copy(footer, old, field, bits))));
    }
  }

  /** With no bits, all rows are kept, and the pages are not even unpacked. */
  private Chunk copy(Footer footer, RowGroup old, Field field, long @Nullable [] kept)
      throws IOException {
    for (int[] newIndexes = null; ; ) {
      ChunkOutput output = new ChunkOutput(options.tempDir(), buffers);
      ColumnMetaData about = null;
      try {
        ChunkPages pages = new ChunkPages(footer, old, field, buffers, () -> {});
        if (kept == null) {
          about = copyAll(pages, output);
        } else {
          ChunkFilter filter =
              new ChunkFilter(field, kept, old.getNum_rows(), buffers, output, newIndexes);
          about = filter.run(pages);
          newIndexes = filter.newIndexes();
        }
        if (about != null) {
          return new Chunk(about, output);
        }
      } catch (FileSystemException e) {
        throw e;
      } catch (IOException | RuntimeException e) {
        throw BadInput.damaged(ParquetFiles.NAME, e);
      } finally {
        if (about == null) {
          output.close();
        }
      }
    }
  }

  private static ColumnMetaData copyAll(ChunkPages pages, ChunkOutput output) throws IOException {
    while (pages.hasNext()) {
      Page page = pages.next();
      page.verify();
      output.add(page.header, page.bytes);
    }
    ColumnMetaData about = pages.chunk.deepCopy();
    about.unsetDictionary_page_offset();
    about.unsetIndex_page_offset();
    about.unsetBloom_filter_offset();
    about.unsetBloom_filter_length();
    return about;
  }

  private void writeOldest() throws IOException {
    Pending oldest = pending.remove();
    Chunk chunk = await(oldest.chunk);
    long start = out.getByteCount();
    try (ChunkOutput pages = chunk.pages) {
      pages.writeTo(out);
      chunk
          .about
          .setData_page_offset(start + pages.dictionaryBytes)
          .setTotal_compressed_size(pages.packedBytes)
          .setTotal_uncompressed_size(pages.plainBytes);
      if (pages.dictionaryBytes > 0) {
        chunk.about.setDictionary_page_offset(start);
      }
      RowGroup group = oldest.group;
      if (group.getColumns().isEmpty()) {
        group.setFile_offset(start);
      }
      group
          .setTotal_byte_size(group.getTotal_byte_size() + pages.plainBytes)
          .setTotal_compressed_size(group.getTotal_compressed_size() + pages.packedBytes);
      group.addToColumns(new ColumnChunk(0).setMeta_data(chunk.about));
    }
  }

  @SuppressWarnings("UnusedException") // Its cause is what failed.
  private static Chunk await(Future<Chunk> chunk) throws IOException {
    try {
      return chunk.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while copying rows");
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (IOException) Objects.requireNonNull(e.getCause());
    }
  }

  @Override
  public void finish() throws IOException {
    FileMetaData content =
        Objects.requireNonNull(first)
            .setRow_groups(groups)
            .setNum_rows(groups.stream().mapToLong(RowGroup::getNum_rows).sum());
    content.unsetEncryption_algorithm();
    content.unsetFooter_signing_key_metadata();
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    Util.writeFileMetaData(content, footer);
    footer.writeTo(out);
    out.write(
        ByteBuffer.allocate(Integer.BYTES).order(LITTLE_ENDIAN).putInt(footer.size()).array());
    out.write(Footer.MAGIC.getBytes(US_ASCII));
    out.flush();
  }

  @Override
  public void close() {
    threads.shutdown();
    for (Pending left : pending) {
      try {
        await(left.chunk).pages.close();
      } catch (IOException e) {
        // An earlier failure is being reported.
      }
    }
  }
}
