package org.bitsieve.key;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.stream.LongStream;

/** Writes an integer's decimal text into a key, eight digits at a time and without a string. */
final class IntegerText {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
  private static final long EIGHT_DIGITS = 100_000_000;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> 10 * power).limit(19).toArray();

  private IntegerText() {}

  static int length(long value) {
    long size = Math.abs(value == Long.MIN_VALUE ? value + 1 : value) | 1;
    // 1233 / 4096 is just above log10(2), so this is the length or one less.
    int digits = ((Long.SIZE - Long.numberOfLeadingZeros(size)) * 1233) >>> 12;
    return digits + (int) ((POWERS[digits] - 1 - size) >>> 63) + (int) (value >>> 63);
  }

  /** Writes the text, whose place must fit its length. It may overwrite the seven bytes before. */
  static void write(long value, byte[] key, int start, int end) {
    // A negative number has the wider range.
    long rest = -Math.abs(value);
    long middle = rest / EIGHT_DIGITS;
    put(digits(middle * EIGHT_DIGITS - rest), key, end);
    if (middle != 0) {
      long top = middle / EIGHT_DIGITS;
      put(digits(top * EIGHT_DIGITS - middle), key, end - Long.BYTES);
      if (top != 0) {
        put(digits(-top), key, end - 2 * Long.BYTES);
      }
    }
    if (value < 0) {
      key[start] = '-';
    }
  }

  private static void put(long digits, byte[] key, int end) {
    if (end >= Long.BYTES) {
      LONGS.set(key, end - Long.BYTES, digits);
    } else if (key.length >= Long.BYTES) {
      LONGS.set(key, 0, ((long) LONGS.get(key, 0) & (-1L << (8 * end))) | digits >>> (-8 * end));
    } else {
      for (int i = 0; i < end; i++) {
        key[i] = (byte) (digits >>> (8 * (i - end)));
      }
    }
  }

  /** Returns eight digits, the first in the lowest byte. Each step halves its lanes. */
  private static long digits(long number) {
    long high = (number * 109_951_163) >>> 40;
    long fours = high | (number - high * 10_000) << 32;
    high = ((fours * 10_486) >>> 20) & 0x7F0000007FL;
    long twos = high | (fours - high * 100) << 16;
    high = ((twos * 103) >>> 10) & 0x000F000F000F000FL;
    return high | (twos - high * 10) << 8 | 0x3030303030303030L;
  }
}
