package org.bitsieve.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Objects;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.ParquetSupport;

/** The service that {@code bitsieve-input} finds. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
public final class ParquetFiles implements ParquetSupport {
  static final String NAME = "Parquet file";

  @Override
  public Format.Reader open(FileChannel file, Options options, Runnable awaitEarlierBatches)
      throws IOException {
    try {
      return new ParquetReader(file, options, awaitEarlierBatches);
    } catch (IOException | RuntimeException e) {
      throw BadInput.damaged(NAME, e);
    }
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

  /**
   * Returns a stream that throws at its end, where the library's RLE decoder would loop for ever.
   */
  static InputStream runs(ByteBuffer bytes, int offset, int length) {
    return ByteBufferInputStream.wrap(bytes.slice(offset, length));
  }

  static InputStream stream(ByteBuffer bytes, int offset, int length) {
    Objects.checkFromIndexSize(offset, length, bytes.limit());
    return new ByteArrayInputStream(bytes.array(), offset, length);
  }
}
