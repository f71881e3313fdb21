package org.bitsieve.server.keyspace;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bitsieve.formats.RedisBloomHeader;

/** How the chunks that follow a header make a filter. Bad data is an IllegalArgumentException. */
interface DumpFormat {
  /**
   * Where a chunk belongs.
   *
   * @param dump tells chunks of different dumps apart, as far as the format can
   * @param total the bytes of all pieces together
   * @param bytes the piece, which lies at {@code offset} among them
   */
  record Piece(long dump, long total, long offset, ByteBuffer bytes) {}

  static DumpFormat of(Family family, byte[] header) {
    if (Arrays.equals(header, OwnDump.header(family))) {
      return new OwnDump();
    }
    if (family == Family.BLOOM) {
      return new RedisBloomDump(new RedisBloomHeader(header));
    }
    throw new IllegalArgumentException("this is not the header of a dump");
  }

  /**
   * Returns the size that the header gives, if it does, so that too large a one is refused early.
   */
  default long announcedBytes() {
    return 0;
  }

  Piece place(long iterator, byte[] chunk);

  /** Reads all the pieces, joined. */
  FilterEntry decode(DataInputStream in, Keyspace keys, long seed) throws IOException;
}
