package org.bitsieve.key;

import java.net.IDN;
import java.util.stream.IntStream;

/** Writes a folded label of a domain name in ASCII. */
final class Punycode {
  private static final int BASE = 36;
  private static final int LETTERS = 26;
  private static final int FIRST_BIAS = 72;

  private Punycode() {}

  /** Throws {@link IllegalArgumentException} for what no name may hold. */
  static String ofLabel(String label) {
    String ascii = IDN.toASCII(label, IDN.ALLOW_UNASSIGNED);
    // The JDK follows the rules of 2003, under which these two letters gave way to others.
    return label.indexOf('\u00DF') < 0 && label.indexOf(Syntax.FINAL_SIGMA) < 0
        ? ascii
        : encode(label.codePoints().toArray());
  }

  /**
   * As in RFC 3492: the ASCII letters, and then how far each other letter and its place lie from
   * the last.
   */
  private static String encode(int[] letters) {
    StringBuilder out = new StringBuilder();
    IntStream.of(letters).filter(c -> c < 0x80).forEach(out::appendCodePoint);
    int basic = out.length();
    out.append(basic > 0 ? "-" : "");
    int done = basic;
    int bias = FIRST_BIAS;
    int last = 0x80;
    int distance = 0;
    for (int letter : IntStream.of(letters).filter(c -> c >= 0x80).distinct().sorted().toArray()) {
      distance += (letter - last) * (done + 1);
      for (int c : letters) {
        distance += c < letter ? 1 : 0;
        if (c == letter) {
          appendNumber(distance, bias, out);
          bias = nextBias(distance / (done == basic ? 700 : 2), ++done);
          distance = 0;
        }
      }
      distance++;
      last = letter + 1;
    }
    return "xn--" + out;
  }

  private static void appendNumber(int number, int bias, StringBuilder out) {
    for (int place = BASE; ; place += BASE) {
      int threshold = Math.max(1, Math.min(LETTERS, place - bias));
      int digit =
          number < threshold ? number : threshold + (number - threshold) % (BASE - threshold);
      out.append((char) (digit < LETTERS ? 'a' + digit : '0' + digit - LETTERS));
      if (number < threshold) {
        return;
      }
      number = (number - threshold) / (BASE - threshold);
    }
  }

  private static int nextBias(int damped, int done) {
    int rest = damped + damped / done;
    int bias = 0;
    for (; rest > (BASE - 1) * LETTERS / 2; rest /= BASE - 1) {
      bias += BASE;
    }
    return bias + BASE * rest / (rest + 38);
  }
}
