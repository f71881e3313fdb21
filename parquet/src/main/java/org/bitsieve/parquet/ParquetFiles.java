package org.bitsieve.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.ParquetSupport;

/** The service that {@code bitsieve-input} finds. */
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

  static byte[] read(FileChannel file, long position, int length) throws IOException {
    check(
        position >= 0 && length >= 0 && position <= file.size() - length,
        "a part of it lies past its end");
    byte[] bytes = new byte[length];
    // The JDK stages a heap buffer in a native one of the same size, so reads are kept small.
    for (int done = 0; done < length; ) {
      int count =
          file.read(
              ByteBuffer.wrap(bytes, done, Math.min(length - done, 1 << 18)), position + done);
      check(count >= 0, "it has shrunk");
      done += count;
    }
    return bytes;
  }
}
