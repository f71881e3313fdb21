package org.bitsieve.input.lines;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Searches in byte arrays, eight bytes at a time where it pays. */
public final class Bytes {
  /** The top bit of each byte in a word, which ASCII leaves clear. */
  public static final long HIGH_BITS = 0x8080808080808080L;

  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Bytes() {}

  public static long word(byte[] data, int offset) {
    return (long) WORD.get(data, offset);
  }

  /** Returns a word with the top bit set in just those bytes of {@code word} that are {@code b}. */
  public static long matches(long word, byte b) {
    long difference = word ^ (ONES * (b & 0xFF));
    return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
  }

  /** Returns the place in its word of the first of some {@link #matches}. */
  public static int first(long matches) {
    return Long.numberOfTrailingZeros(matches) >>> 3;
  }

  /** Returns where {@code b} first occurs, or {@code to}. */
  public static int indexOf(byte[] data, int from, int to, byte b) {
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      long matches = matches(word(data, i), b);
      if (matches != 0) {
        return i + first(matches);
      }
    }
    while (i < to && data[i] != b) {
      i++;
    }
    return i;
  }

  /** Passes over ASCII, and returns a place at most 32 bytes before its end. */
  static int skipAscii(byte[] data, int from, int to) {
    int i = from;
    while (i <= to - 32
        && ((word(data, i) | word(data, i + 8) | word(data, i + 16) | word(data, i + 24))
                & HIGH_BITS)
            == 0) {
      i += 32;
    }
    return i;
  }

  public static boolean contains(byte[] data, int from, int to, char ascii) {
    return indexOf(data, from, to, (byte) ascii) < to;
  }

  public static int count(byte[] data, int from, int to, byte b) {
    int count = 0;
    int i = from;
    for (; i <= to - Long.BYTES; i += Long.BYTES) {
      count += Long.bitCount(matches(word(data, i), b));
    }
    for (; i < to; i++) {
      count += data[i] == b ? 1 : 0;
    }
    return count;
  }

  public static boolean startsWith(byte[] data, int from, int to, byte[] prefix) {
    return to - from >= prefix.length
        && Arrays.equals(data, from, from + prefix.length, prefix, 0, prefix.length);
  }

  public static boolean isBlank(byte b) {
    return b == ' ' || b == '\t';
  }

  /**
   * Returns where the next space or tab is, or {@code to}. The array has a word to spare after
   * that.
   */
  public static int indexOfBlank(byte[] data, int from, int to) {
    for (int i = from; i < to; i += Long.BYTES) {
      long word = word(data, i);
      long blanks = matches(word, (byte) ' ') | matches(word, (byte) '\t');
      if (blanks != 0) {
        return Math.min(to, i + first(blanks));
      }
    }
    return to;
  }

  /** Returns where the spaces and tabs at {@code from} end. */
  public static int skipBlanks(byte[] data, int from, int to) {
    int i = from;
    while (i < to && isBlank(data[i])) {
      i++;
    }
    return i;
  }

  /** Returns where the text ends without its trailing run of {@code ascii}. */
  public static int stripEnd(byte[] data, int from, int to, char ascii) {
    int i = to;
    while (i > from && data[i - 1] == ascii) {
      i--;
    }
    return i;
  }
}
