package org.bitsieve.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.bitsieve.input.batch.BadInput;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Unpacks pages. A codec's library is loaded when it is first used. */
final class PageCodecs {
  private PageCodecs() {}

  /** Returns exactly {@code size} bytes, from those of the array from an offset on. */
  static byte[] unpack(CompressionCodec codec, byte[] packed, int offset, int size)
      throws IOException {
    int length = packed.length - offset;
    try {
      byte[] bytes =
          switch (size == 0 ? CompressionCodec.UNCOMPRESSED : codec) {
            case UNCOMPRESSED ->
                offset == 0 && size > 0
                    ? packed
                    : Arrays.copyOfRange(packed, offset, size == 0 ? offset : packed.length);
            case SNAPPY -> snappy(packed, offset, size);
            case ZSTD -> Zstd.decompressFrame(packed, offset, length, size);
            case GZIP -> all(new GZIPInputStream(stream(packed, offset), 1 << 16), size);
            case BROTLI -> all(new BrotliInputStream(stream(packed, offset)), size);
            case LZ4_RAW -> all(new BlockLZ4CompressorInputStream(stream(packed, offset)), size);
            default ->
                throw new BadInput(
                    0,
                    "it is compressed with "
                        + codec
                        + ", which is obsolete; write it with Snappy or zstd",
                    null);
          };
      ParquetFiles.check(bytes.length == size, "a page has the wrong size");
      return bytes;
    } catch (LinkageError | SnappyError e) {
      throw new BadInput(
          0,
          codec
              + " needs a temporary folder with free space, from which programs may run; set TMPDIR to one",
          e);
    }
  }

  /** The native code believes the size that the data gives. */
  private static byte[] snappy(byte[] packed, int offset, int size) throws IOException {
    int length = packed.length - offset;
    ParquetFiles.check(
        Snappy.uncompressedLength(packed, offset, length) == size, "a page has the wrong size");
    byte[] bytes = new byte[size];
    Snappy.uncompress(packed, offset, length, bytes, 0);
    return bytes;
  }

  private static InputStream stream(byte[] packed, int offset) {
    return new ByteArrayInputStream(packed, offset, packed.length - offset);
  }

  private static byte[] all(InputStream unpacked, int size) throws IOException {
    try (unpacked) {
      byte[] bytes = new byte[size];
      ParquetFiles.check(
          unpacked.readNBytes(bytes, 0, size) == size && unpacked.read() < 0,
          "a page has the wrong size");
      return bytes;
    }
  }
}
