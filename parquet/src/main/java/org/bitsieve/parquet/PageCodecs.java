package org.bitsieve.parquet;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.aayushatharva.brotli4j.decoder.BrotliInputStream;
import com.aayushatharva.brotli4j.encoder.Encoder;
import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.bitsieve.input.batch.BadInput;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Packs and unpacks pages. A codec's library is loaded when it is first used. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here starts where its array does.
final class PageCodecs {
  /** Hadoop unpacks each block of LZ4 in a buffer of twice this size. */
  private static final int LZ4_BLOCK = 128 << 10;

  private static final int ZSTD_LEVEL = 3;
  private static final int BROTLI_QUALITY = 5;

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
            case BROTLI -> {
              Brotli4jLoader.ensureAvailability();
              yield all(new BrotliInputStream(in), into);
            }
            case LZ4_RAW -> unpackLz4(packed, offset, length, into, 0);
            case LZ4 -> unpackHadoopLz4(packed, offset, into);
            case LZO -> throw obsolete(codec);
          };
      ParquetFiles.check(size == into.limit(), "a page has the wrong size");
    } catch (LinkageError | SnappyError e) {
      throw notLoaded(codec, e);
    }
  }

  private static int unpackLz4(ByteBuffer packed, int offset, int length, ByteBuffer into, int at) {
    Objects.checkFromIndexSize(offset, length, packed.limit());
    return LZ4Factory.safeInstance()
        .safeDecompressor()
        .decompress(packed.array(), offset, length, into.array(), at, into.limit() - at);
  }

  /** Each block has its size, and then pieces that each have their packed size. */
  private static int unpackHadoopLz4(ByteBuffer packed, int offset, ByteBuffer into) {
    ByteBuffer in = ByteBuffer.wrap(packed.array(), offset, packed.limit() - offset);
    int done = 0;
    while (in.hasRemaining()) {
      for (long end = (long) done + in.getInt(); done < end; ) {
        int length = in.getInt();
        done += unpackLz4(packed, in.position(), length, into, done);
        in.position(in.position() + length);
      }
    }
    return done;
  }

  /** Returns a buffer's bytes up to its position, packed in another from 0 to its limit. */
  static ByteBuffer pack(CompressionCodec codec, ByteBuffer plain, Buffers buffers)
      throws IOException {
    int length = plain.position();
    // More than any of the codecs adds.
    ByteBuffer packed = buffers.take(length + length / 5 + 1024);
    byte[] from = plain.array();
    byte[] to = packed.array();
    try {
      long size =
          switch (codec) {
            case UNCOMPRESSED -> packed.put(from, 0, length).position();
            case SNAPPY -> Snappy.compress(from, 0, length, to, 0);
            case ZSTD -> Zstd.compressByteArray(to, 0, packed.limit(), from, 0, length, ZSTD_LEVEL);
            case GZIP -> {
              ByteArrayOutputStream bytes = new ByteArrayOutputStream();
              try (OutputStream out = new GZIPOutputStream(bytes, 1 << 16)) {
                out.write(from, 0, length);
              }
              yield packed.put(bytes.toByteArray()).position();
            }
            case BROTLI -> {
              Brotli4jLoader.ensureAvailability();
              Encoder.Parameters quality = new Encoder.Parameters().setQuality(BROTLI_QUALITY);
              yield packed.put(Encoder.compress(from, 0, length, quality)).position();
            }
            case LZ4_RAW ->
                LZ4Factory.safeInstance().fastCompressor().compress(from, 0, length, to, 0);
            case LZ4 -> packHadoopLz4(from, length, ByteBuffer.wrap(to));
            case LZO -> throw obsolete(codec);
          };
      return packed.position(0).limit(Math.toIntExact(size));
    } catch (LinkageError | SnappyError e) {
      throw notLoaded(codec, e);
    }
  }

  private static int packHadoopLz4(byte[] from, int length, ByteBuffer to) {
    for (int done = 0; done < length; done += LZ4_BLOCK) {
      int size = Math.min(LZ4_BLOCK, length - done);
      int start = to.position() + 2 * Integer.BYTES;
      int packed =
          LZ4Factory.safeInstance().fastCompressor().compress(from, done, size, to.array(), start);
      to.putInt(size).putInt(packed).position(start + packed);
    }
    return to.position();
  }

  private static BadInput obsolete(CompressionCodec codec) {
    return new BadInput(
        "it is compressed with " + codec + ", which is obsolete; write it with Snappy or zstd");
  }

  private static BadInput notLoaded(CompressionCodec codec, Error cause) {
    return new BadInput(
        codec
            + " needs a temporary folder with free space, from which programs may run; set TMPDIR to one",
        cause);
  }

  /** Returns how many bytes there were, or one more than fit. */
  private static int all(InputStream unpacked, ByteBuffer into) throws IOException {
    try (unpacked) {
      return unpacked.readNBytes(into.array(), 0, into.limit()) + (unpacked.read() < 0 ? 0 : 1);
    }
  }
}
