package org.bitsieve.formats;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.spark.util.sketch.BloomFilter;

/**
 * Reads what Spark's {@code BloomFilter.writeTo} wrote, in version 1 or 2, onto the heap. A file
 * that is cut short or implausible is an {@link org.bitsieve.store.InvalidFileException}; the
 * format has no checksum to show other damage.
 */
public final class SparkFormat {
  private SparkFormat() {}

  /** Reads a file. Spark stores all integers alike, and has no UTF-16 keys. */
  public static ForeignFilter read(Path file, KeyType type) throws IOException {
    return read(Stored.of(file), type);
  }

  /** Reads a blob. */
  public static ForeignFilter read(byte[] blob, KeyType type) throws IOException {
    return read(Stored.of("blob", blob), type);
  }

  private static ForeignFilter read(Stored stored, KeyType type) throws IOException {
    try (stored) {
      if (type == KeyType.UTF16) {
        throw new IllegalArgumentException("Spark has no utf16 keys; its strings are utf8");
      }
      ByteBuffer header = stored.header();
      int version = header.getInt();
      int hashes = header.getInt();
      int words = header.getInt(version == 2 ? 12 : 8);
      boolean plausible =
          (version == 1 || version == 2) && hashes > 0 && hashes <= (long) Long.SIZE * words;
      stored.check("Spark", plausible, version == 2 ? 16 : 12, words);
      return wrap(BloomFilter.readFrom(stored.in()), hashes, stored.length(), type);
    }
  }

  private static ForeignFilter wrap(BloomFilter filter, int hashes, long bytes, KeyType type) {
    double bits = (double) filter.bitSize();
    double fill = Math.min((double) filter.cardinality(), bits - 0.5) / bits;
    long keys = Math.round(-Math.log1p(-fill) * bits / hashes);
    return new ForeignFilter("spark", keys, bytes, filter.expectedFpp()) {
      @Override
      public boolean mightContain(byte[] key, int offset, int length) {
        return type == KeyType.UTF8
            ? filter.mightContainBinary(Arrays.copyOfRange(key, offset, offset + length))
            : filter.mightContainLong(type.parse(key, offset, length));
      }

      @Override
      public void writeTo(OutputStream out) throws IOException {
        BufferedOutputStream buffered = new BufferedOutputStream(out);
        filter.writeTo(buffered);
        buffered.flush();
      }
    };
  }
}
