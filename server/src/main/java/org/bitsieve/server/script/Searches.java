package org.bitsieve.server.script;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Varargs;

/** The string functions that take a pattern. */
final class Searches {
  private Searches() {}

  private static int startOf(Varargs given, String text) {
    int start = given.optint(3, 1);
    return Math.min(text.length(), Math.max(0, start < 0 ? text.length() + start : start - 1));
  }

  static Varargs find(Varargs given) {
    String text = Strings.latin(given.arg(1));
    String wanted = Strings.latin(given.arg(2));
    // A bare literal would make Pattern build a table, in time that is quadratic in its length.
    LuaPattern pattern =
        given.arg(4).toboolean() ? null : new LuaPattern(wanted, /* mayAnchor= */ true);
    Matcher match =
        pattern != null
            ? pattern.matcher(text)
            : Pattern.compile("(?:" + Pattern.quote(wanted) + "){1}")
                .matcher(LuaPattern.metered(text));
    if (!match.find(startOf(given, text))) {
      return LuaValue.NIL;
    }
    return LuaValue.varargsOf(
        LuaValue.valueOf(match.start() + 1),
        LuaValue.valueOf(match.end()),
        pattern == null || match.groupCount() == 0 ? LuaValue.NONE : pattern.captures(match));
  }

  static Varargs match(Varargs given) {
    String text = Strings.latin(given.arg(1));
    LuaPattern pattern = new LuaPattern(Strings.latin(given.arg(2)), /* mayAnchor= */ true);
    Matcher match = pattern.matcher(text);
    return match.find(startOf(given, text)) ? pattern.captures(match) : LuaValue.NIL;
  }

  static Varargs eachMatch(Varargs given) {
    LuaPattern pattern = new LuaPattern(Strings.latin(given.arg(2)), /* mayAnchor= */ false);
    Matcher match = pattern.matcher(Strings.latin(given.arg(1)));
    return Library.function(none -> match.find() ? pattern.captures(match) : LuaValue.NIL);
  }

  static Varargs substitute(Varargs given) {
    String text = Strings.latin(given.arg(1));
    LuaPattern pattern = new LuaPattern(Strings.latin(given.arg(2)), /* mayAnchor= */ true);
    int most =
        Math.min(given.optint(4, Integer.MAX_VALUE), pattern.anchored ? 1 : Integer.MAX_VALUE);
    LuaValue with = given.arg(3);
    String template = with.isstring() ? Strings.latin(with) : null;
    Matcher match = pattern.matcher(text);
    StringBuilder result = new StringBuilder();
    int count = 0;
    int done = 0;
    for (; count < most && match.find(); count++, done = match.end()) {
      result.append(text, done, match.start());
      Varargs captures = pattern.captures(match);
      if (template != null) {
        fill(template, match, captures, result);
      } else {
        LuaValue value =
            with.istable()
                ? with.get(captures.arg1())
                : Meter.callBack(given.checkfunction(3), captures).arg1();
        result.append(value.toboolean() ? Strings.latin(value) : match.group());
      }
      Meter.require(result.length());
    }
    return LuaValue.varargsOf(
        Strings.fromLatin(result.append(text, done, text.length()).toString()),
        LuaValue.valueOf(count));
  }

  private static void fill(String template, Matcher match, Varargs captures, StringBuilder result) {
    for (int i = 0; i < template.length(); i++) {
      boolean escapes = template.charAt(i) == '%' && i + 1 < template.length();
      char next = template.charAt(escapes ? ++i : i);
      if (escapes && next >= '0' && next <= '9') {
        result.append(next == '0' ? match.group() : Strings.latin(captures.checkvalue(next - '0')));
        Meter.require(result.length());
      } else {
        result.append(next);
      }
    }
  }
}
