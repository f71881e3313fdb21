package org.bitsieve.server.resp;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Stored byte strings: a length, then the bytes. */
public final class Blobs {
  private Blobs() {}

  public static void write(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Allocates only for bytes that are there. */
  public static byte[] read(DataInputStream in, int limit) throws IOException {
    int length = count(in, limit);
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  public static int count(DataInputStream in, int limit) throws IOException {
    int count = in.readInt();
    if (count < 0 || count > limit) {
      throw new IllegalArgumentException("a length is impossible");
    }
    return count;
  }

  /** Returns the length in the high half, and the CRC32C in the low. */
  public static long lengthAndChecksum(ByteBuffer payload) {
    long length = payload.remaining();
    CRC32C checksum = new CRC32C();
    checksum.update(payload);
    return (length << 32) | checksum.getValue();
  }
}
