package org.bitsieve.server.resp;

/** A pattern as KEYS takes it: {@code * ? [a-z] [^a] \x}. Time is at most pattern times text. */
public final class Glob {
  private final byte[] pattern;

  public Glob(byte[] pattern) {
    if (pattern.length > Limits.PATTERN_BYTES) {
      throw new RespException("ERR a pattern may have at most " + Limits.PATTERN_BYTES + " bytes");
    }
    this.pattern = pattern;
  }

  public boolean matches(byte[] text) {
    int at = 0;
    // Only the last star ever needs to take more.
    int afterStar = -1;
    int starEnd = 0;
    for (int i = 0; i < text.length; ) {
      if (at < pattern.length && pattern[at] == '*') {
        afterStar = ++at;
        starEnd = i;
        continue;
      }
      at = at < pattern.length ? step(at, text[i++]) : -1;
      if (at < 0) {
        if (afterStar < 0) {
          return false;
        }
        at = afterStar;
        i = ++starEnd;
      }
    }
    while (at < pattern.length && pattern[at] == '*') {
      at++;
    }
    return at == pattern.length;
  }

  /** Returns where the next element starts if this one takes the byte, else -1. */
  private int step(int at, byte b) {
    if (pattern[at] == '[') {
      return stepClass(at + 1, b);
    }
    if (pattern[at] == '\\' && at + 1 < pattern.length) {
      return pattern[at + 1] == b ? at + 2 : -1;
    }
    return pattern[at] == '?' || pattern[at] == b ? at + 1 : -1;
  }

  private int stepClass(int from, byte b) {
    boolean negated = from < pattern.length && pattern[from] == '^';
    boolean found = false;
    int at = negated ? from + 1 : from;
    for (; at < pattern.length && pattern[at] != ']'; at++) {
      if (pattern[at] == '\\' && at + 1 < pattern.length) {
        found |= pattern[++at] == b;
      } else if (at + 2 < pattern.length && pattern[at + 1] == '-') {
        found |=
            Byte.compareUnsigned(b, pattern[at]) * Byte.compareUnsigned(b, pattern[at + 2]) <= 0;
        at += 2;
      } else {
        found |= pattern[at] == b;
      }
    }
    return found != negated ? Math.min(at + 1, pattern.length) : -1;
  }
}
