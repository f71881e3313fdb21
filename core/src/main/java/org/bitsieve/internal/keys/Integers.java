package org.bitsieve.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;

/** Reads keys as integers: spaces around them, a plus sign and leading zeros are allowed. */
public final class Integers {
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
