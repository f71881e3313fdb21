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
  private static final Pattern CONVERSION =
      Pattern.compile("(?s)%([-+ #0]{0,5})([0-9]{0,2})(?:\\.([0-9]{1,2}))?(.?)");

  private Strings() {}

  static LuaTable library() {
    LuaValue own = Library.load(new StringLib()).get("string");
    LuaTable string = new LuaTable();
    string.set("char", own.get("char"));
    for (String name : List.of("len", "reverse", "sub")) {
      Library.define(
          string,
          name,
          given -> own.get(name).invoke(Numbers.asText(given.arg1()), given.subargs(2)));
    }
    Library.define(string, "find", Searches::find);
    Library.define(string, "match", Searches::match);
    Library.define(string, "gmatch", Searches::eachMatch);
    Library.define(string, "gsub", Searches::substitute);
    Library.define(
        string,
        "byte",
        given -> {
          Library.requireList(given.isnil(3) ? 1 : given.checkstring(1).length());
          return own.get("byte").invoke(given);
        });
    Library.define(string, "rep", Strings::repeat);
    // LuaJ's own versions of these ignore widths, or corrupt bytes that are not UTF-8.
    Library.define(string, "format", Strings::format);
    string.set("lower", mapping(c -> c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c));
    string.set("upper", mapping(c -> c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c));
    return string;
  }

  static byte[] bytes(LuaValue value) {
    LuaString text = Numbers.asText(value).checkstring();
    return Arrays.copyOfRange(text.m_bytes, text.m_offset, text.m_offset + text.m_length);
  }

  /** One character for each byte. */
  static String latin(LuaValue value) {
    return new String(bytes(value), ISO_8859_1);
  }

  static LuaValue fromLatin(String text) {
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
    String padded = "%" + (width.isEmpty() ? "" : flags.replaceAll("[^-]", "") + width) + "s";
    if (letter.matches("[eEfg]") && !Double.isFinite(value.checkdouble())) {
      return String.format(padded, Numbers.text(value.checkdouble(), 1));
    }
    return switch (letter) {
      case "d", "i", "u", "o", "x", "X" -> {
        String type = letter.matches("[iu]") ? "d" : letter;
        long number = value.checklong();
        // Java has no least number of digits, only a width that counts the sign.
        int digits = precision == null ? 0 : Integer.parseInt(precision) + (number < 0 ? 1 : 0);
        yield digits == 0
            ? String.format(Locale.ROOT, start + type, number)
            : String.format(padded, String.format(Locale.ROOT, "%0" + digits + type, number));
      }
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
              padded,
              Numbers.text(
                  value.checkdouble(),
                  precision == null ? 6 : Math.max(1, Integer.parseInt(precision))));
      case "c" -> String.format(start + "c", value.checkint() & 0xFF);
      case "s" -> String.format(start + dotted + "s", latin(value));
      default -> throw new LuaError("invalid option '%" + letter + "' to 'format'");
    };
  }
}
