package org.bitsieve.server;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;

/** Stored byte strings: a length, then the bytes. */
final class Blobs {
  private Blobs() {}

  static void write(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Allocates only for bytes that are there. */
  static byte[] read(DataInputStream in, int limit) throws IOException {
    int length = count(in, limit);
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return bytes;
  }

  static int count(DataInputStream in, int limit) throws IOException {
    int count = in.readInt();
    if (count < 0 || count > limit) {
      throw new IllegalArgumentException("a length is impossible");
    }
    return count;
  }
}
