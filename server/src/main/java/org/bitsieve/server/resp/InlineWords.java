package org.bitsieve.server.resp;

import java.util.HexFormat;
import org.bitsieve.key.ByteSlices;

/** Splits a typed line as Redis does: at white space, with quotes and their escapes. */
final class InlineWords {
  private static final String ESCAPES = "nrtba";
  private static final String ESCAPED = "\n\r\t\b\7";

  private InlineWords() {}

  /** Adds the words, unescaping them in place, and tells whether the quotes were balanced. */
  static boolean split(int from, int to, ByteSlices words) {
    byte[] line = words.data();
    int at = from;
    while (at < to) {
      if (isSpace(line[at])) {
        at++;
        continue;
      }
      int start = at;
      while (at < to && !isSpace(line[at]) && line[at] != '"' && line[at] != '\'') {
        at++;
      }
      if (at == to || isSpace(line[at])) {
        words.add(start, at - start);
        continue;
      }
      at = addQuoted(start, at, to, words);
      if (at < 0 || (at < to && !isSpace(line[at]))) {
        return false;
      }
    }
    return true;
  }

  /** Returns the place after the closing quote, or -1. */
  private static int addQuoted(int start, int opening, int to, ByteSlices words) {
    byte[] line = words.data();
    byte quote = line[opening];
    int out = opening;
    for (int at = opening + 1; at < to; ) {
      int next = line[at++];
      if (next == quote) {
        words.add(start, out - start);
        return at;
      }
      if (next == '\\' && at < to && (quote == '"' || line[at] == quote)) {
        next = line[at++];
        if (next == 'x'
            && at + 1 < to
            && HexFormat.isHexDigit(line[at])
            && HexFormat.isHexDigit(line[at + 1])) {
          next = 16 * HexFormat.fromHexDigit(line[at]) + HexFormat.fromHexDigit(line[at + 1]);
          at += 2;
        } else if (ESCAPES.indexOf(next) >= 0) {
          next = ESCAPED.charAt(ESCAPES.indexOf(next));
        }
      }
      line[out++] = (byte) next;
    }
    return -1;
  }

  private static boolean isSpace(byte b) {
    return b == ' ' || (b >= '\t' && b <= '\r');
  }
}
