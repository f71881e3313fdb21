package org.bitsieve.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.ParquetSupport;

/** The service that {@code bitsieve-input} finds. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
public final class ParquetFiles implements ParquetSupport {
  static final String NAME = "Parquet file";

  @Override
  public Reader open(FileChannel file, Part part, Options options, Runnable awaitEarlierBatches)
      throws IOException {
    try {
      return new ParquetReader(file, part, options, awaitEarlierBatches);
    } catch (IOException | RuntimeException e) {
      throw BadInput.damaged(NAME, e);
    }
  }

  @Override
  public Writer write(OutputStream out, Options options) {
    return new ParquetWriter(out, options);
  }

  static void check(boolean wellFormed, String otherwise) throws IOException {
    if (!wellFormed) {
      throw new IOException(otherwise);
    }
  }

  /** Fills a buffer, from 0 to its limit, and returns it. */
  static ByteBuffer read(FileChannel file, long position, ByteBuffer into) throws IOException {
    check(position >= 0, "it is too short");
    // The JDK stages a heap buffer in a native one of the same size, so reads are kept small.
    for (int done = 0; done < into.limit(); ) {
      int count =
          file.read(into.slice(done, Math.min(into.limit() - done, 1 << 18)), position + done);
      check(count >= 0, "a part of it lies past its end");
      done += count;
    }
    return into;
  }

  /** Returns a stream that leaves the file's own position alone, as threads share that. */
  static InputStream streamFrom(FileChannel file, long start) {
    return new InputStream() {
      private long position = start;

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = file.read(ByteBuffer.wrap(buffer, offset, length), position);
        position += Math.max(0, count);
        return count;
      }
    };
  }

  static InputStream stream(ByteBuffer bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.limit());
    return new ByteArrayInputStream(bytes.array(), offset, length);
  }
}
