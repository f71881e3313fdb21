package org.bitsieve.server.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.luaj.vm2.LuaError;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Varargs;
import org.luaj.vm2.lib.StringLib;

/** Lua's string library, with each call's cost checked first, as LuaJ has no hook within one. */
final class Strings {
  /** About a second of matching. */
  private static final double MAX_MATCH_STEPS = 1e9;

  /** An item of a pattern that can match in many lengths, or that scans the text as if it did. */
  private static final Pattern ITEM =
      Pattern.compile(
          "(?s)(%b..|%[1-9])|(?:%f)?(?:\\[\\^?+\\]?+(?:%.|[^\\]])*+\\]|%.|[^()])([-*+?])?");

  private static final int MAX_PATTERN_BYTES = 1024;

  private static final Pattern CONVERSION =
      Pattern.compile("(?s)%([-+ #0]{0,5})([0-9]{0,2})(?:\\.([0-9]{1,2}))?(.?)");

  private Strings() {}

  static LuaTable library() {
    LuaValue own = Library.load(new StringLib()).get("string");
    LuaTable string = new LuaTable();
    for (String name : List.of("char", "len", "reverse", "sub")) {
      string.set(name, own.get(name));
    }
    for (String name : List.of("find", "gmatch", "match")) {
      string.set(
          name,
          Library.function(
              given -> {
                checkMatch(given, name.equals("find") && given.arg(4).toboolean());
                return own.get(name).invoke(given);
              }));
    }
    string.set(
        "gsub", Library.function(given -> own.get("gsub").invoke(checkedSubstitution(given))));
    string.set(
        "byte",
        Library.function(
            given -> {
              Library.requireList(given.isnil(3) ? 1 : given.checkstring(1).length());
              return own.get("byte").invoke(given);
            }));
    string.set("rep", Library.function(Strings::repeat));
    // LuaJ's own versions of these ignore widths, or spoil bytes that are not UTF-8.
    string.set("format", Library.function(Strings::format));
    string.set("lower", mapping(c -> c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c));
    string.set("upper", mapping(c -> c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c));
    return string;
  }

  static byte[] bytes(LuaValue value) {
    LuaString text = Numbers.asText(value).checkstring();
    return Arrays.copyOfRange(text.m_bytes, text.m_offset, text.m_offset + text.m_length);
  }

  /** One character for each byte. */
  private static String latin(LuaValue value) {
    return new String(bytes(value), ISO_8859_1);
  }

  private static LuaValue fromLatin(String text) {
    return LuaString.valueUsing(text.getBytes(ISO_8859_1));
  }

  private static LuaValue mapping(IntUnaryOperator ofByte) {
    return Library.function(
        given -> {
          byte[] bytes = bytes(given.arg1());
          for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) ofByte.applyAsInt(bytes[i]);
          }
          return LuaString.valueUsing(bytes);
        });
  }

  private static Varargs repeat(Varargs given) {
    String text = latin(given.arg1());
    long times = Math.max(0, given.checklong(2));
    Meter.require((double) text.length() * times);
    return fromLatin(text.isEmpty() ? "" : text.repeat((int) times));
  }

  /**
   * Bounds the ways in which a pattern's start and its repeated items can share the text. A last
   * repeated item never goes back, so it does not count.
   */
  private static void checkMatch(Varargs given, boolean plain) {
    double length = given.checkstring(1).length();
    int patternBytes = given.checkstring(2).length();
    double steps = (length + 1) * patternBytes;
    if (!plain && patternBytes > MAX_PATTERN_BYTES) {
      throw new LuaError("a pattern may have at most 1 KiB");
    } else if (!plain) {
      String pattern = latin(given.arg(2));
      int choices = pattern.startsWith("^") ? 0 : 1;
      double ways = choices == 0 ? 1 : length + 1;
      for (Matcher item = ITEM.matcher(pattern); item.find(); ) {
        boolean last = pattern.substring(item.end()).replace(")", "").isEmpty();
        if ("?".equals(item.group(2))) {
          ways *= 2;
        } else if (item.group(1) != null || (item.group(2) != null && !last)) {
          choices++;
          ways *= (length + choices) / choices;
        }
      }
      steps = ways * patternBytes;
    }
    if (steps > MAX_MATCH_STEPS) {
      throw new LuaError("the pattern could take over 10^9 steps on a text this long");
    }
  }

  private static Varargs checkedSubstitution(Varargs given) {
    checkMatch(given, /* plain= */ false);
    LuaValue replacement = Numbers.asText(given.arg(3));
    if (replacement.isstring()) {
      // Every match may be empty, and every other byte may repeat a capture.
      Meter.require(
          (given.checkstring(1).length() + 1.0) * (replacement.checkstring().length() + 1));
    } else {
      LuaValue source =
          replacement.istable()
              ? Library.function(found -> given.arg(3).get(found.arg1()))
              : given.checkfunction(3);
      replacement = Library.function(found -> Numbers.asText(Meter.callBack(source, found).arg1()));
    }
    return LuaValue.varargsOf(
        new LuaValue[] {given.arg(1), given.arg(2), replacement}, given.subargs(4));
  }

  private static Varargs format(Varargs given) {
    StringBuilder text = new StringBuilder();
    Matcher conversion = CONVERSION.matcher(latin(given.arg1()));
    for (int next = 2; conversion.find(); ) {
      conversion.appendReplacement(text, "");
      text.append(
          conversion.group(4).equals("%") ? "%" : convert(conversion, given.checkvalue(next++)));
      Meter.require(text.length());
    }
    return fromLatin(conversion.appendTail(text).toString());
  }

  private static String convert(Matcher conversion, LuaValue value) {
    String flags = conversion.group(1);
    String width = conversion.group(2);
    String precision = conversion.group(3);
    String letter = conversion.group(4);
    String start = "%" + (width.isEmpty() ? flags.replaceAll("[-0]", "") : flags + width);
    String dotted = precision == null ? "" : "." + precision;
    return switch (letter) {
      case "d", "i" -> String.format(Locale.ROOT, start + dotted + "d", value.checklong());
      case "o", "x", "X" -> String.format(Locale.ROOT, start + dotted + letter, value.checklong());
      // A double's own digits, so that a half is rounded as C rounds it.
      case "f" ->
          String.format(
              Locale.ROOT,
              start + dotted + letter,
              new BigDecimal(value.checkdouble())
                  .setScale(
                      precision == null ? 6 : Integer.parseInt(precision), RoundingMode.HALF_EVEN));
      case "e", "E" -> String.format(Locale.ROOT, start + dotted + letter, value.checkdouble());
      case "g" ->
          String.format(
              start + "s",
              Numbers.text(
                  value.checkdouble(),
                  precision == null ? 6 : Math.max(1, Integer.parseInt(precision))));
      case "c" -> String.format(start + "c", value.checkint() & 0xFF);
      case "s" -> String.format(start + dotted + "s", latin(value));
      default -> throw new LuaError("invalid option '%" + letter + "' to 'format'");
    };
  }
}
