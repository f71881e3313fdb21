package org.bitsieve.server.resp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Pattern;
import org.bitsieve.key.ByteSlices;

/** A command's name and arguments, as slices of a buffer that the next request reuses. */
public final class RespRequest {
  private static final int MAX_TEXT = 128;
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]*");

  /** A number as C reads it in base ten. Java would also take "1d" and "NaN". */
  public static final Pattern DECIMAL =
      Pattern.compile("[+-]?([0-9]++\\.?[0-9]*+|\\.[0-9]++)([eE][+-]?[0-9]++)?");

  private final ByteSlices words;

  RespRequest(ByteSlices words) {
    this.words = words;
  }

  public int size() {
    return words.size();
  }

  public byte[] data() {
    return words.data();
  }

  public int offset(int index) {
    return words.offset(index);
  }

  public int length(int index) {
    return words.length(index);
  }

  /** Returns the bytes from the start of its first word to the end of its last. */
  public int span() {
    return offset(size() - 1) + length(size() - 1) - offset(0);
  }

  public byte[] bytes(int index) {
    return words.copy(index);
  }

  public ByteSlices from(int first) {
    ByteSlices rest = new ByteSlices(data());
    for (int i = first; i < size(); i++) {
      rest.add(offset(i), length(i));
    }
    return rest;
  }

  /** Returns the start of a word, which is all that an option, a number or a message needs. */
  public String text(int index) {
    return new String(data(), offset(index), Math.min(length(index), MAX_TEXT), UTF_8);
  }

  public String lowerCase(int index) {
    return text(index).toLowerCase(Locale.ROOT);
  }

  public boolean is(int index, String lowerCase) {
    if (length(index) != lowerCase.length()) {
      return false;
    }
    byte[] data = data();
    for (int i = 0, at = offset(index); i < lowerCase.length(); i++, at++) {
      int letter = data[at] >= 'A' && data[at] <= 'Z' ? data[at] + ('a' - 'A') : data[at];
      if (letter != lowerCase.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  public boolean is(int index, byte[] bytes) {
    return Arrays.equals(
        data(), offset(index), offset(index) + length(index), bytes, 0, bytes.length);
  }

  /** Returns where an option first stands from an index on, or -1. */
  public int indexOf(String lowerCase, int from) {
    for (int i = from; i < size(); i++) {
      if (is(i, lowerCase)) {
        return i;
      }
    }
    return -1;
  }

  public Name name(int database, int index) {
    if (length(index) > Limits.SMALL_BYTES) {
      throw new RespException("ERR a key's name may have at most 64 KiB");
    }
    return new Name(database, bytes(index));
  }

  public long integer(int index, String refusal) {
    String text = text(index);
    if (!INTEGER.matcher(text).matches() || new BigInteger(text).bitLength() >= Long.SIZE) {
      throw new RespException(refusal);
    }
    return Long.parseLong(text);
  }

  public long integer(int index, long min, long max, String refusal) {
    return integer(index, min, max, refusal, refusal);
  }

  public long integer(int index, long min, long max, String unreadable, String outOfRange) {
    long value = integer(index, unreadable);
    if (value < min || value > max) {
      throw new RespException(outOfRange);
    }
    return value;
  }

  public double decimal(int index, String refusal) {
    if (length(index) > MAX_TEXT || !DECIMAL.matcher(text(index)).matches()) {
      throw new RespException(refusal);
    }
    return Double.parseDouble(text(index));
  }
}
