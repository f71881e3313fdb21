package org.bitsieve.input;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;

/** The compression libraries, in a class of their own so that plain files never load them. */
final class CodecStreams {
  private static final int BUFFER = 64 << 10;

  /** Allows all that {@code zstd --long} writes. */
  private static final int ZSTD_WINDOW_BITS = 31;

  private CodecStreams() {}

  static OutputStream compress(Codec codec, OutputStream out) throws IOException {
    OutputStream compressor =
        switch (codec) {
          case GZIP -> new GZIPOutputStream(out, BUFFER);
          case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
          case BZIP2 -> new BZip2CompressorOutputStream(new BufferedOutputStream(out, BUFFER));
          case XZ -> new XZCompressorOutputStream(out);
        };
    return new BufferedOutputStream(compressor, BUFFER);
  }

  /** Decompresses all the concatenated streams in {@code in}; damage is an InputException. */
  static InputStream decompress(Codec codec, InputStream in, String name) throws IOException {
    InputStream buffered = new BufferedInputStream(in, BUFFER);
    InputStream plain;
    try {
      buffered.mark(1);
      if (buffered.read() < 0) {
        throw new EOFException();
      }
      buffered.reset();
      plain =
          switch (codec) {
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
    } catch (IOException e) {
      throw damaged(codec, name, e);
    }
    return new BulkInputStream() {
      @Override
      public int read(byte[] buffer, int offset, int length) throws InputException {
        try {
          return plain.read(buffer, offset, length);
        } catch (IOException e) {
          throw damaged(codec, name, e);
        }
      }

      @Override
      public void close() throws IOException {
        plain.close();
      }
    };
  }

  private static InputException damaged(Codec codec, String name, IOException cause) {
    if (cause instanceof InputException unreadable) {
      return unreadable;
    }
    String detail = cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")";
    return new InputException(
            name,
            "the " + codec.title() + " data is cut off or damaged" + detail + "; get a whole copy")
        .causedBy(cause);
  }
}
