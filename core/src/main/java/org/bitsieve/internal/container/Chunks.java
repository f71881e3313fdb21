package org.bitsieve.internal.container;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Locale;
import java.util.zip.CRC32C;
import org.bitsieve.store.InvalidFileException;

/** A file's body is cut into chunks, and a checksum of each follows the body. */
final class Chunks {
  static final int CHUNK_BYTES = 1 << 16;
  static final int CHUNK_WORDS = CHUNK_BYTES / Long.BYTES;

  private Chunks() {}

  static int count(long bodyBytes) {
    return Math.toIntExact((bodyBytes + CHUNK_BYTES - 1) / CHUNK_BYTES);
  }

  static long fileBytes(long bodyBytes) {
    return bodyBytes + (long) Integer.BYTES * count(bodyBytes);
  }

  /** Fills an empty buffer from a place in a file, and flips it. */
  static ByteBuffer fill(String source, FileChannel file, ByteBuffer bytes, long position)
      throws IOException {
    while (bytes.hasRemaining()) {
      if (file.read(bytes, position + bytes.position()) < 0) {
        throw damaged(source, "it is cut short");
      }
    }
    return bytes.flip();
  }

  static int checksum(ByteBuffer bytes) {
    CRC32C crc = new CRC32C();
    crc.update(bytes);
    return (int) crc.getValue();
  }

  static InvalidFileException mismatch(String source, int chunk) {
    return damaged(
        source,
        String.format(
            Locale.ROOT, "the chunk at byte %,d fails its checksum", (long) chunk * CHUNK_BYTES));
  }

  static InvalidFileException damaged(String source, String how) {
    return new InvalidFileException(
        source, "the file is damaged (" + how + "); restore it or build it again");
  }
}
