package org.bitsieve.parquet;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.bitsieve.spi.Disk;
import org.jspecify.annotations.Nullable;

/** The pages of one new column chunk, until their turn comes. Past a few MiB they wait on disk. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class ChunkOutput implements Closeable {
  private static final int MAX_HELD = 8 << 20;
  private static final int STEP = 1 << 18;

  private final Path tempDir;
  private final Buffers buffers;
  private final List<ByteBuffer> held = new ArrayList<>();
  private @Nullable FileChannel spilled;
  long packedBytes;
  long plainBytes;
  long dictionaryBytes;

  ChunkOutput(Path tempDir, Buffers buffers) {
    this.tempDir = tempDir;
    this.buffers = buffers;
  }

  /** Packs and adds a page, whose bytes lie before the buffer's position. It takes the buffer. */
  void addPlain(PageHeader header, ByteBuffer plain, CompressionCodec codec) throws IOException {
    ByteBuffer packed = PageCodecs.pack(codec, plain, buffers);
    CRC32 checksum = new CRC32();
    checksum.update(packed.array(), 0, packed.limit());
    header
        .setUncompressed_page_size(plain.position())
        .setCompressed_page_size(packed.limit())
        .setCrc((int) checksum.getValue());
    buffers.give(plain);
    add(header, packed);
  }

  /** Adds a page as it is stored. It takes the buffer. */
  void add(PageHeader header, ByteBuffer packed) throws IOException {
    ByteArrayOutputStream head = new ByteArrayOutputStream();
    Util.writePageHeader(header, head);
    packedBytes += head.size() + packed.limit();
    plainBytes += head.size() + header.getUncompressed_page_size();
    dictionaryBytes = header.isSetDictionary_page_header() ? packedBytes : dictionaryBytes;
    held.add(ByteBuffer.wrap(head.toByteArray()));
    held.add(packed);
    if (packedBytes > MAX_HELD) {
      spilled = spilled != null ? spilled : Disk.scratchFile(tempDir);
      writeHeld(Channels.newOutputStream(spilled));
    }
  }

  private void writeHeld(OutputStream out) throws IOException {
    for (int i = 0; i < held.size(); i++) {
      ByteBuffer bytes = held.get(i);
      // The JDK stages a heap buffer in a native one of the same size, so writes are kept small.
      for (int done = 0; done < bytes.limit(); done += STEP) {
        out.write(bytes.array(), done, Math.min(STEP, bytes.limit() - done));
      }
      if (i % 2 == 1) {
        buffers.give(bytes);
      }
    }
    held.clear();
  }

  void writeTo(OutputStream out) throws IOException {
    if (spilled != null) {
      Channels.newInputStream(spilled.position(0)).transferTo(out);
    }
    writeHeld(out);
  }

  @Override
  public void close() throws IOException {
    writeHeld(OutputStream.nullOutputStream());
    if (spilled != null) {
      spilled.close();
    }
  }
}
