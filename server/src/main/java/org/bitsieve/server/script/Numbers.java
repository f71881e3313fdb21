package org.bitsieve.server.script;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;
import org.bitsieve.server.resp.RespRequest;
import org.luaj.vm2.LuaDouble;
import org.luaj.vm2.LuaValue;

/** Writes numbers as C does. LuaJ's own text for a fraction keeps only a float's seven digits. */
final class Numbers {
  /** What Lua keeps when it turns a number into text. */
  private static final int LUA_DIGITS = 14;

  /** What Redis keeps when a number is a command's argument. */
  static final int ALL_DIGITS = 17;

  private static final Pattern HEXADECIMAL = Pattern.compile("[-+]?0[xX]\\p{XDigit}++");

  private Numbers() {}

  /** Returns the text of a number that is not a small integer, and any other value as it is. */
  static LuaValue asText(LuaValue value) {
    return value instanceof LuaDouble number
        ? LuaValue.valueOf(text(number.todouble(), LUA_DIGITS))
        : value;
  }

  /** Returns nil for a text that is not a number. */
  static LuaValue parse(String text) {
    String bare = text.strip();
    if (HEXADECIMAL.matcher(bare).matches()) {
      return LuaValue.valueOf(Double.parseDouble(bare + "p0"));
    }
    return RespRequest.DECIMAL.matcher(bare).matches()
        ? LuaValue.valueOf(Double.parseDouble(bare))
        : LuaValue.NIL;
  }

  /** As {@code %g}. */
  static String text(double value, int digits) {
    if (!Double.isFinite(value)) {
      return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    }
    BigDecimal rounded =
        BigDecimal.valueOf(value)
            .round(new MathContext(digits, RoundingMode.HALF_EVEN))
            .stripTrailingZeros();
    int exponent = rounded.precision() - rounded.scale() - 1;
    return exponent < -4 || exponent >= digits
        ? String.format(Locale.ROOT, "%." + (rounded.precision() - 1) + "e", rounded)
        : rounded.toPlainString();
  }
}
