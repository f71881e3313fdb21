package org.bitsieve.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.filter.MutableFilter;

/**
 * Reads what Guava's {@code BloomFilter.writeTo} wrote, onto the heap. A file that is cut short or
 * implausible is an {@link org.bitsieve.store.InvalidFileException}; the format has no checksum to
 * show other damage.
 */
public final class GuavaFormat {
  private static final int HEADER_BYTES = 6;

  private GuavaFormat() {}

  /** Reads a file that was written with one of Guava's own funnels. */
  public static ForeignFilter read(Path file, KeyType type) throws IOException {
    return read(Stored.of(file), type);
  }

  /** Reads a blob that was written with one of Guava's own funnels. */
  public static ForeignFilter read(byte[] blob, KeyType type) throws IOException {
    return read(Stored.of("blob", blob), type);
  }

  /** Reads a file that was written with this funnel. */
  public static <T> BloomFilter<T> read(Path file, Funnel<? super T> funnel) throws IOException {
    return load(Stored.of(file), funnel);
  }

  /**
   * Reads a filter that was written with this funnel, and pairs it with a new filter for later
   * keys. The new filter's key is the 128-bit Murmur3 hash of what the funnel writes, so use that
   * filter only through such a migration.
   */
  public static <T> Migration<T> migrate(Path file, Funnel<? super T> funnel, MutableFilter recent)
      throws IOException {
    BloomFilter<T> old = read(file, funnel);
    return new Migration<>(
        old::mightContain,
        old.expectedFpp(),
        key -> Hashing.murmur3_128().hashObject(key, funnel).asBytes(),
        recent);
  }

  private static <T> BloomFilter<T> load(Stored stored, Funnel<? super T> funnel)
      throws IOException {
    try (stored) {
      ByteBuffer header = stored.header();
      boolean plausible = (header.get(0) == 0 || header.get(0) == 1) && header.get(1) != 0;
      stored.check("Guava", plausible, HEADER_BYTES, header.getInt(2));
      return BloomFilter.readFrom(stored.in(), funnel);
    }
  }

  /** Each of Guava's funnels comes down to some bytes, so one filter of bytes serves them all. */
  private static ForeignFilter read(Stored stored, KeyType type) throws IOException {
    BloomFilter<byte[]> filter = load(stored, Funnels.byteArrayFunnel());
    double fpp = filter.expectedFpp();
    long keys = fpp < 1 ? filter.approximateElementCount() : Byte.SIZE * stored.length();
    return new ForeignFilter("guava", keys, stored.length(), fpp) {
      @Override
      public boolean mightContain(byte[] key, int offset, int length) {
        return filter.mightContain(
            switch (type) {
              case UTF8 -> Arrays.copyOfRange(key, offset, offset + length);
              case UTF16 -> codeUnits(new String(key, offset, length, UTF_8));
              case INT ->
                  Ints.toByteArray(Integer.reverseBytes((int) type.parse(key, offset, length)));
              case LONG -> Longs.toByteArray(Long.reverseBytes(type.parse(key, offset, length)));
            });
      }

      /** A lone surrogate would not survive UTF-8. */
      @Override
      public boolean mightContain(CharSequence key) {
        return type == KeyType.UTF16
            ? filter.mightContain(codeUnits(key))
            : super.mightContain(key);
      }

      @Override
      public void writeTo(OutputStream out) throws IOException {
        BufferedOutputStream buffered = new BufferedOutputStream(out);
        filter.writeTo(buffered);
        buffered.flush();
      }
    };
  }

  private static byte[] codeUnits(CharSequence text) {
    ByteBuffer bytes = ByteBuffer.allocate(2 * text.length()).order(LITTLE_ENDIAN);
    bytes.asCharBuffer().append(text);
    return bytes.array();
  }
}
