package org.bitsieve.server.script;

import java.util.BitSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.luaj.vm2.LuaError;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Varargs;

/**
 * A Lua pattern, translated to a regular expression. LuaJ's own matcher cannot be stopped, and
 * loops on an empty match.
 */
final class LuaPattern {
  private static final int MAX_BYTES = 1024;
  private static final int READS_PER_CHECK = 1 << 12;

  private static final Map<Character, String> CLASSES =
      Map.of(
          'a', "Alpha", 'c', "Cntrl", 'd', "Digit", 'g', "Graph", 'l', "Lower", 'p', "Punct", 's',
          "Space", 'u', "Upper", 'w', "Alnum", 'x', "XDigit");

  /** Whether it matches only where the search starts. */
  final boolean anchored;

  private final String source;
  private final BitSet positionCaptures = new BitSet();
  private final Pattern regex;
  private int at;
  private int captures;

  LuaPattern(String source, boolean mayAnchor) {
    if (source.length() > MAX_BYTES) {
      throw new LuaError("a pattern may have at most 1 KiB");
    }
    this.source = source;
    anchored = mayAnchor && skip("^");
    StringBuilder translated = new StringBuilder(anchored ? "\\G" : "");
    while (at < source.length()) {
      translated.append(item());
    }
    try {
      regex = Pattern.compile(translated.toString(), Pattern.DOTALL);
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static LuaError malformed() {
    return new LuaError("malformed pattern");
  }

  private boolean skip(String text) {
    boolean found = source.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private char next() {
    if (at == source.length()) {
      throw malformed();
    }
    return source.charAt(at++);
  }

  private String item() {
    if (skip("(")) {
      positionCaptures.set(++captures, source.startsWith(")", at));
      return "(";
    } else if (skip(")")) {
      return ")";
    } else if (at == source.length() - 1 && skip("$")) {
      return "\\z";
    } else if (skip("%b")) {
      throw new LuaError("a pattern may not have a balanced match");
    } else if (skip("%f[")) {
      // Both ends of the text count as a zero byte.
      String set = set();
      return "\0".matches(set)
          ? "(?<!^|" + set + ")(?=" + set + "|\\z)"
          : "(?<!" + set + ")(?=" + set + ")";
    }
    char first = next();
    char escaped = first == '%' ? next() : 0;
    if (escaped >= '1' && escaped <= '9') {
      return "(?:\\" + escaped + ")";
    }
    String one =
        first == '%' ? escape(escaped) : first == '[' ? set() : first == '.' ? "." : literal(first);
    return one + (skip("*") ? "*" : skip("+") ? "+" : skip("?") ? "?" : skip("-") ? "*?" : "");
  }

  private String set() {
    StringBuilder set = new StringBuilder(skip("^") ? "[^" : "[");
    do {
      char low = next();
      if (low == '%') {
        set.append(escape(next()));
      } else if (!source.startsWith("-]", at) && skip("-")) {
        set.append(literal(low)).append('-').append(literal(next()));
      } else {
        set.append(literal(low));
      }
    } while (!skip("]"));
    return set + "]";
  }

  private static String escape(char letter) {
    String name = letter < 128 ? CLASSES.get(Character.toLowerCase(letter)) : null;
    if (name != null) {
      return (Character.isUpperCase(letter) ? "\\P{" : "\\p{") + name + "}";
    }
    return letter == 'z' ? "\\x00" : letter == 'Z' ? "[^\\x00]" : literal(letter);
  }

  private static String literal(char one) {
    return "\\x" + HexFormat.of().toHexDigits((byte) one);
  }

  Matcher matcher(String text) {
    return regex.matcher(metered(text));
  }

  /** Returns the captures; or the whole match, if the pattern has none. */
  Varargs captures(MatchResult match) {
    LuaValue[] values = new LuaValue[Math.max(1, captures)];
    for (int i = 0; i < values.length; i++) {
      int group = captures == 0 ? 0 : i + 1;
      Meter.require(match.end(group) - match.start(group));
      values[i] =
          positionCaptures.get(group)
              ? LuaValue.valueOf(match.start(group) + 1)
              : Strings.fromLatin(match.group(group));
    }
    return LuaValue.varargsOf(values);
  }

  /** Returns a text that stops the script, once its time is up, from within a search. */
  static CharSequence metered(String text) {
    return new CharSequence() {
      private int reads;

      @Override
      public char charAt(int index) {
        if (++reads % READS_PER_CHECK == 0) {
          Meter.require(0);
        }
        return text.charAt(index);
      }

      @Override
      public int length() {
        return text.length();
      }

      @Override
      public CharSequence subSequence(int start, int end) {
        return text.substring(start, end);
      }

      @Override
      public String toString() {
        return text;
      }
    };
  }
}
