package org.bitsieve.server.keyspace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.bitsieve.server.resp.Blobs;

/** The dump that this server makes: an entry's stored form, cut into checksummed chunks. */
public final class OwnDump implements DumpFormat {
  private static final int PREFIX_BYTES = 4 * Long.BYTES;

  public static byte[] header(Family family) {
    return ("Bitsieve dump 1 " + (char) family.code).getBytes(US_ASCII);
  }

  public static byte[] chunk(long dump, long offset, long total, byte[] piece) {
    ByteBuffer chunk = ByteBuffer.allocate(PREFIX_BYTES + piece.length);
    chunk.putLong(0).putLong(dump).putLong(total).putLong(offset).put(piece);
    return chunk
        .putLong(0, Blobs.lengthAndChecksum(chunk.duplicate().position(Long.BYTES)))
        .array();
  }

  @Override
  public Piece place(long iterator, byte[] chunk) {
    ByteBuffer in = ByteBuffer.wrap(chunk);
    if (chunk.length < PREFIX_BYTES || in.getLong() != Blobs.lengthAndChecksum(in.duplicate())) {
      throw new IllegalArgumentException("the chunk fails its checksum");
    }
    return new Piece(in.getLong(), in.getLong(), in.getLong(), in);
  }

  @Override
  public FilterEntry decode(DataInputStream in, Keyspace keys, long seed) throws IOException {
    return FilterEntry.read(in, keys);
  }
}
