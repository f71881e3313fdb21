package org.bitsieve.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.function.Function;

/**
 * Bitcoin's way of writing lengths and byte strings. Running out of bytes is for callers to catch.
 */
final class Wire {
  private static final int TWO_BYTES = 0xFD;
  private static final int FOUR_BYTES = 0xFE;

  private Wire() {}

  /** Reads a CompactSize that counts things of at least one byte each, which must follow it. */
  static int readCount(ByteBuffer in) {
    int first = Byte.toUnsignedInt(in.get());
    long count =
        switch (first) {
          case TWO_BYTES -> Short.toUnsignedInt(in.getShort());
          case FOUR_BYTES -> Integer.toUnsignedLong(in.getInt());
          case 0xFF -> in.getLong();
          default -> first;
        };
    if (count < 0 || count > in.remaining()) {
      throw new BufferUnderflowException();
    }
    return (int) count;
  }

  static void writeCount(int count, ByteBuffer out) {
    if (count < TWO_BYTES) {
      out.put((byte) count);
    } else if (count <= 0xFFFF) {
      out.put((byte) TWO_BYTES).putShort((short) count);
    } else {
      out.put((byte) FOUR_BYTES).putInt(count);
    }
  }

  static byte[] readBytes(ByteBuffer in) {
    byte[] bytes = new byte[readCount(in)];
    in.get(bytes);
    return bytes;
  }

  /** Reads all of some bytes with a reader, and names them in what it throws. */
  static <T> T parse(String what, byte[] bytes, Function<ByteBuffer, T> reader) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN);
    try {
      T parsed = reader.apply(in);
      if (in.hasRemaining()) {
        throw new IllegalArgumentException("this is not a " + what + ": more bytes follow its end");
      }
      return parsed;
    } catch (BufferUnderflowException e) {
      throw new IllegalArgumentException("this is not a whole " + what + ": it is cut short", e);
    }
  }

  /** Returns what was written to a buffer. */
  static byte[] written(ByteBuffer out) {
    byte[] bytes = new byte[out.position()];
    out.get(0, bytes);
    return bytes;
  }
}
