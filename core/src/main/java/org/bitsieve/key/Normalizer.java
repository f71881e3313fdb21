package org.bitsieve.key;

/**
 * Applies a hasher's options to a key's bytes, field by field. Bytes that are not UTF-8 pass
 * unchanged.
 */
final class Normalizer {
  private Normalizer() {}

  /** Folding turns a two-byte letter into a three-byte one at worst, and ".5" becomes "0.5". */
  static int maxLength(int length) {
    return Math.addExact(length, length / 2);
  }

  /** Writes the normal form of {@code key[from, to)} to {@code out}, and returns its length. */
  static int normalize(byte[] key, int from, int to, KeyHasher options, byte[] out) {
    boolean fold = options.ignoresCase();
    if (!options.trims() && !options.isNumeric()) {
      return copy(key, from, to, fold, out, 0);
    }
    int length = 0;
    while (true) {
      int fieldEnd = from;
      while (fieldEnd < to && key[fieldEnd] != Key.SEPARATOR) {
        fieldEnd++;
      }
      int start = from;
      int end = fieldEnd;
      for (int n; (n = spaceAt(key, start, end)) > 0; ) {
        start += n;
      }
      for (int n; (n = spaceBefore(key, start, end)) > 0; ) {
        end -= n;
      }
      if (options.isNumeric() && Decimals.isDecimal(key, start, end)) {
        length = Decimals.copyShortest(key, start, end, out, length);
      } else if (options.trims()) {
        length = copy(key, start, end, fold, out, length);
      } else {
        length = copy(key, from, fieldEnd, fold, out, length);
      }
      if (fieldEnd == to) {
        return length;
      }
      out[length++] = Key.SEPARATOR;
      from = fieldEnd + 1;
    }
  }

  private static int copy(byte[] key, int from, int to, boolean fold, byte[] out, int at) {
    if (!fold) {
      System.arraycopy(key, from, out, at, to - from);
      return at + to - from;
    }
    while (from < to) {
      byte b = key[from];
      int c = b >= 0 ? -1 : decode(key, from, to);
      if (c < 0) {
        out[at++] = b >= 'A' && b <= 'Z' ? (byte) (b + ('a' - 'A')) : b;
        from++;
      } else {
        at = encode(CaseFolding.fold(c), out, at);
        from += width(c);
      }
    }
    return at;
  }

  private static int spaceAt(byte[] key, int from, int to) {
    int c = from < to ? decode(key, from, to) : -1;
    return isSpace(c) ? width(c) : 0;
  }

  private static int spaceBefore(byte[] key, int from, int to) {
    for (int n = 1; n <= 3 && n <= to - from; n++) {
      if (spaceAt(key, to - n, to) == n) {
        return n;
      }
    }
    return 0;
  }

  /** Unicode 15's White_Space property. */
  private static boolean isSpace(int c) {
    return switch (c) {
      case 0x20, 0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000 -> true;
      default -> (c >= 0x09 && c <= 0x0D) || (c >= 0x2000 && c <= 0x200A);
    };
  }

  /**
   * Returns the code point at {@code from}, or -1. The JDK's decoder would allocate in a lookup.
   */
  private static int decode(byte[] key, int from, int to) {
    int lead = key[from];
    if (lead >= 0) {
      return lead;
    }
    int width = Integer.numberOfLeadingZeros(~lead) - 24;
    if (width < 2 || width > 4 || width > to - from) {
      return -1;
    }
    int c = lead & (0x7F >> width);
    for (int i = 1; i < width; i++) {
      if ((key[from + i] & 0xC0) != 0x80) {
        return -1;
      }
      c = c << 6 | (key[from + i] & 0x3F);
    }
    return width(c) == width ? c : -1;
  }

  private static int encode(int c, byte[] out, int at) {
    int width = width(c);
    for (int i = width - 1; i > 0; i--, c >>= 6) {
      out[at + i] = (byte) (0x80 | (c & 0x3F));
    }
    out[at] = (byte) (width == 1 ? c : 0xFF00 >> width | c);
    return at + width;
  }

  private static int width(int c) {
    return c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
  }
}
