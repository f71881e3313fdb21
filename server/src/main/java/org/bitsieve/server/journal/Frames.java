package org.bitsieve.server.journal;

import com.dynatrace.hash4j.hashing.Hashing;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import org.bitsieve.server.resp.Blobs;
import org.bitsieve.store.InvalidFileException;

/**
 * The framing of a journal, which docs/format.md describes. A frame's seal depends on its place and
 * on a random salt, so neither a client's bytes nor an older file's can pass for a frame.
 */
record Frames(long version, long salt) {
  static final int HEADER_BYTES = 40;
  static final int PREFIX_BYTES = 16;
  static final long MAGIC = 0x894A524E4C0D0A00L;
  static final long FIRST_VERSION = 1;
  static final long VERSION = 2;

  static InvalidFileException damaged(String source, String how) {
    return new InvalidFileException(
        source, "the file is damaged (" + how + "); restore it from a copy");
  }

  ByteBuffer header(long settled) {
    ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES).putLong(MAGIC).putLong(version);
    return out.putLong(salt).putLong(settled).putLong(seal(version, settled)).flip();
  }

  long seal(long position, long lengthAndChecksum) {
    return Hashing.xxh3_64().hashLongLongLongToLong(salt, position, lengthAndChecksum);
  }

  /** Empties a buffer and skips the prefix, so that a payload can be written. */
  static ByteBuf open(ByteBuf frame) {
    return frame.clear().writerIndex(PREFIX_BYTES);
  }

  /** Finishes a frame that will lie at this position. */
  ByteBuf close(ByteBuf frame, long position) {
    int length = frame.writerIndex() - PREFIX_BYTES;
    long word = Blobs.lengthAndChecksum(frame.nioBuffer(PREFIX_BYTES, length));
    return frame
        .setLong(0, word)
        .setLong(Long.BYTES, seal(position, word))
        .writeZero(padding(length));
  }

  static int padding(long length) {
    return (int) (-length & (Long.BYTES - 1));
  }
}
