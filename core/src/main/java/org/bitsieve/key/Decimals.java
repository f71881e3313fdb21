package org.bitsieve.key;

/** Decimal numbers as text. Not {@code BigDecimal}, which would allocate in every lookup. */
final class Decimals {
  private Decimals() {}

  /** Tells whether the text is an optional sign, and then digits with at most one point. */
  static boolean isDecimal(byte[] text, int from, int to) {
    int digits = 0;
    int points = 0;
    for (int i = afterSign(text, from, to); i < to; i++) {
      if (text[i] == '.') {
        points++;
      } else if (text[i] >= '0' && text[i] <= '9') {
        digits++;
      } else {
        return false;
      }
    }
    return digits > 0 && points <= 1;
  }

  private static int afterSign(byte[] text, int from, int to) {
    return from < to && (text[from] == '+' || text[from] == '-') ? from + 1 : from;
  }

  /** Writes a decimal without its plus sign and needless zeros, and returns where it ends. */
  static int copyShortest(byte[] text, int from, int to, byte[] out, int at) {
    int start = afterSign(text, from, to);
    while (start < to && text[start] == '0') {
      start++;
    }
    int point = start;
    while (point < to && text[point] != '.') {
      point++;
    }
    while (to > point && (text[to - 1] == '0' || text[to - 1] == '.')) {
      to--;
    }
    if (text[from] == '-' && to > start) {
      out[at++] = '-';
    }
    if (start == point) {
      out[at++] = '0';
    }
    System.arraycopy(text, start, out, at, to - start);
    return at + to - start;
  }
}
