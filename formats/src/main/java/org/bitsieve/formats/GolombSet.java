package org.bitsieve.formats;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;

/** BIP 158's coding of sorted values: a count, then each gap as a unary high part and 19 bits. */
final class GolombSet {
  /** The values lie below this times their count, which makes it the inverse of the error rate. */
  static final long SPREAD = 784_931;

  private static final int LOW_BITS = 19;

  private final ByteBuffer bytes;
  private int current;
  private int bits;

  private GolombSet(ByteBuffer bytes) {
    this.bytes = bytes;
  }

  static byte[] encode(long[] sorted) {
    // The high parts sum to less than 1.5 bits per value.
    ByteBuffer out = ByteBuffer.allocate(6 + 3 * sorted.length).order(LITTLE_ENDIAN);
    Wire.writeCount(sorted.length, out);
    GolombSet set = new GolombSet(out);
    long last = 0;
    for (long value : sorted) {
      long gap = value - last;
      for (long high = gap >>> LOW_BITS; high > 0; high--) {
        set.writeBit(1);
      }
      set.writeBit(0);
      for (int bit = LOW_BITS - 1; bit >= 0; bit--) {
        set.writeBit((int) (gap >>> bit) & 1);
      }
      last = value;
    }
    while (set.bits > 0) {
      set.writeBit(0);
    }
    return Wire.written(out);
  }

  static long[] decode(ByteBuffer in) {
    int count = Wire.readCount(in);
    if ((LOW_BITS + 1L) * count > (long) Byte.SIZE * in.remaining()) {
      throw new BufferUnderflowException();
    }
    GolombSet set = new GolombSet(in);
    long[] values = new long[count];
    long last = 0;
    for (int i = 0; i < count; i++) {
      long gap = 0;
      while (set.readBit() == 1) {
        gap++;
      }
      for (int bit = 0; bit < LOW_BITS; bit++) {
        gap = 2 * gap + set.readBit();
      }
      last += gap;
      values[i] = last;
    }
    if (count > 0 && last >= SPREAD * count) {
      throw new IllegalArgumentException("this is not a BIP 158 filter: a value is out of range");
    }
    return values;
  }

  private void writeBit(int bit) {
    current = 2 * current + bit;
    if (++bits == Byte.SIZE) {
      bytes.put((byte) current);
      current = bits = 0;
    }
  }

  private int readBit() {
    if (bits == 0) {
      current = bytes.get();
      bits = Byte.SIZE;
    }
    return (current >>> --bits) & 1;
  }
}
