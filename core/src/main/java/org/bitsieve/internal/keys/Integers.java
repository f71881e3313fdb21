package org.bitsieve.internal.keys;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;

/** Reads keys as integers: spaces around them, a plus sign and leading zeros are allowed. */
public final class Integers {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private Integers() {}

  public static long[] parse(ByteSlices keys) {
    long[] values = new long[keys.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = parse(keys.data(), keys.offset(i), keys.length(i), i);
    }
    return values;
  }

  /** Not {@code Long.parseLong}, which needs a string and takes the digits of every script. */
  public static long parse(byte[] key, int offset, int length, int index) {
    Objects.checkFromIndexSize(offset, length, key.length);
    if (length > 0 && length <= 2 * Long.BYTES && offset <= key.length - 2 * Long.BYTES) {
      int high = Math.max(0, length - Long.BYTES);
      long upper = high == 0 ? 0 : digits(key, offset, high);
      long lower = digits(key, offset + high, length - high);
      if ((upper | lower) >= 0) {
        return upper * 100_000_000 + lower;
      }
    }
    return parseAnyForm(key, offset, length, index);
  }

  /** Returns the value of one to eight bytes, or -1 unless all are digits. */
  private static long digits(byte[] key, int offset, int count) {
    long word = ((long) WORD.get(key, offset) ^ 0x3030303030303030L) << -(Byte.SIZE * count);
    if (((word | (word + 0x0606060606060606L)) & 0xF0F0F0F0F0F0F0F0L) != 0) {
      return -1;
    }
    // Each step joins neighbours: first digits, then pairs, then groups of four.
    word = (10 * word + (word >>> 8)) & 0x00FF00FF00FF00FFL;
    word = (100 * word + (word >>> 16)) & 0x0000FFFF0000FFFFL;
    return (10_000 * word + (word >>> 32)) & 0xFFFFFFFFL;
  }

  private static long parseAnyForm(byte[] key, int offset, int length, int index) {
    int from = offset;
    int to = offset + length;
    while (from < to && isSpace(key[from])) {
      from++;
    }
    while (from < to && isSpace(key[to - 1])) {
      to--;
    }
    boolean negative = from < to && key[from] == '-';
    from += negative || (from < to && key[from] == '+') ? 1 : 0;
    boolean digits = from < to;
    boolean fits = true;
    long negated = 0;
    for (; digits && from < to; from++) {
      int digit = key[from] - '0';
      digits = digit >= 0 && digit <= 9;
      fits &= negated >= Long.MIN_VALUE / 10 && negated * 10 - digit <= 0;
      negated = negated * 10 - digit;
    }
    if (digits && fits && (negative || negated != Long.MIN_VALUE)) {
      return negative ? negated : -negated;
    }
    String shown =
        new String(key, offset, Math.min(length, 40), UTF_8) + (length > 40 ? "..." : "");
    throw new InvalidKeyException(
        digits
            ? "\"" + shown + "\" does not fit a signed 64-bit integer; treat the keys as text"
            : "\"" + shown + "\" is not an integer; export the column as plain digits",
        index);
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || b == '\t';
  }
}
