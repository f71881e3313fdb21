package org.bitsieve.input.stream;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import com.github.luben.zstd.util.Native;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.bitsieve.input.batch.BadInput;

/** The compression libraries, in a class of their own so that plain files never load them. */
public final class CodecStreams {
  private static final int BUFFER = 64 << 10;

  /** Allows all that {@code zstd --long} writes. */
  private static final int ZSTD_WINDOW_BITS = 31;

  private CodecStreams() {}

  public static OutputStream compress(Codec codec, OutputStream out) throws IOException {
    load(codec);
    OutputStream compressor =
        switch (codec) {
          case GZIP -> new GZIPOutputStream(out, BUFFER);
          case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
          case BZIP2 -> new BZip2CompressorOutputStream(new BufferedOutputStream(out, BUFFER));
          case XZ -> new XZCompressorOutputStream(out);
        };
    return new BufferedOutputStream(compressor, BUFFER);
  }

  /** Decompresses all the concatenated streams in {@code in}. */
  static InputStream decompress(Codec codec, InputStream in) throws IOException {
    load(codec);
    InputStream buffered = new BufferedInputStream(in, BUFFER);
    return switch (codec) {
      case GZIP ->
          GzipCompressorInputStream.builder()
              .setDecompressConcatenated(true)
              .setInputStream(buffered)
              .get();
      case ZSTD -> new ZstdInputStreamNoFinalizer(buffered).setLongMax(ZSTD_WINDOW_BITS);
      case BZIP2 -> new BZip2CompressorInputStream(buffered, true);
      case XZ ->
          XZCompressorInputStream.builder()
              .setDecompressConcatenated(true)
              .setInputStream(buffered)
              .get();
    };
  }

  /** zstd is a native library, which unpacks itself to a file. */
  private static void load(Codec codec) throws BadInput {
    try {
      if (codec == Codec.ZSTD) {
        Native.load();
      }
    } catch (LinkageError e) {
      throw new BadInput(
          "zstd needs a temporary folder with free space, from which programs may run; set TMPDIR to one, or pipe the data through zstd",
          e);
    }
  }
}
