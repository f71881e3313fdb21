package org.bitsieve.parquet;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.parquet.format.CompressionCodec;
import org.bitsieve.input.batch.BadInput;
import org.brotli.dec.BrotliInputStream;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Unpacks pages. A codec's library is loaded when it is first used. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class PageCodecs {
  private PageCodecs() {}

  /** Fills a buffer exactly, from the packed bytes from an offset on. */
  static void unpack(CompressionCodec codec, ByteBuffer packed, int offset, ByteBuffer into)
      throws IOException {
    int length = packed.limit() - offset;
    InputStream in = ParquetFiles.stream(packed, offset, length);
    try {
      long size =
          switch (codec) {
            case UNCOMPRESSED -> all(in, into);
            // Its native code trusts the size that the data gives.
            case SNAPPY ->
                Snappy.uncompressedLength(packed.array(), offset, length) == into.limit()
                    ? Snappy.uncompress(packed.array(), offset, length, into.array(), 0)
                    : -1;
            case ZSTD ->
                Zstd.decompressByteArray(
                    into.array(), 0, into.limit(), packed.array(), offset, length);
            case GZIP -> all(new GZIPInputStream(in, 1 << 16), into);
            case BROTLI -> all(new BrotliInputStream(in), into);
            case LZ4_RAW -> all(new BlockLZ4CompressorInputStream(in), into);
            default ->
                throw new BadInput(
                    "it is compressed with "
                        + codec
                        + ", which is obsolete; write it with Snappy or zstd");
          };
      ParquetFiles.check(size == into.limit(), "a page has the wrong size");
    } catch (LinkageError | SnappyError e) {
      throw new BadInput(
          codec
              + " needs a temporary folder with free space, from which programs may run; set TMPDIR to one",
          e);
    }
  }

  /** Returns how many bytes there were, or one more than fit. */
  private static int all(InputStream unpacked, ByteBuffer into) throws IOException {
    try (unpacked) {
      return unpacked.readNBytes(into.array(), 0, into.limit()) + (unpacked.read() < 0 ? 0 : 1);
    }
  }
}
