package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.bitsieve.store.InvalidFileException;

/**
 * The start of a file of parts, and the only bytes in it that ever change. It lies within one
 * sector, so a disk writes all of it or none.
 *
 * @param top where the gap before the top part begins
 * @param end where the top part ends
 */
record Head(long top, long end) {
  static final int BYTES = Header.BYTES;
  private static final int VERSION = 2;
  private static final int ALIGNMENT = 64;

  /** Returns where a part starts. Its gap is never empty, so an append begins with a zero. */
  static long afterGap(long gap) {
    return (gap + ALIGNMENT) & -ALIGNMENT;
  }

  static boolean starts(byte[] first) {
    return first.length == BYTES
        && Header.hasMagic(first)
        && ByteBuffer.wrap(first).order(LITTLE_ENDIAN).getInt(Long.BYTES) == VERSION;
  }

  static Head parse(String source, byte[] first) throws InvalidFileException {
    ByteBuffer in = ByteBuffer.wrap(first).order(LITTLE_ENDIAN);
    Head head = new Head(in.getLong(16), in.getLong(24));
    if (!Arrays.equals(first, head.toBytes())) {
      throw Chunks.damaged(source, "its header fails its checksum");
    }
    if (head.top < BYTES || head.end <= head.top) {
      throw Chunks.damaged(source, "its header gives impossible lengths");
    }
    return head;
  }

  byte[] toBytes() {
    ByteBuffer out = ByteBuffer.allocate(BYTES).order(LITTLE_ENDIAN);
    out.put(Header.MAGIC).putLong(VERSION).putLong(top).putLong(end);
    return out.putInt(Header.CHECKSUM, Chunks.checksum(out.slice(0, Header.CHECKSUM))).array();
  }
}
