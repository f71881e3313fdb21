package org.bitsieve.server.script;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import org.luaj.vm2.Buffer;
import org.luaj.vm2.Globals;
import org.luaj.vm2.LuaError;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Varargs;
import org.luaj.vm2.lib.BaseLib;
import org.luaj.vm2.lib.TableLib;
import org.luaj.vm2.lib.VarArgFunction;

/**
 * The globals that all scripts share, none of which can be changed. There are no metatables, so a
 * script runs code only by calls, which the {@link Meter} sees.
 */
final class Library {
  private static final String READ_ONLY = "Attempt to modify a readonly table";
  private static final int REFERENCE_BYTES = 8;

  static final LuaTable GLOBALS = globals();

  private Library() {}

  /** Returns what one of LuaJ's libraries defines. */
  static LuaValue load(LuaValue library) {
    Globals scratch = new Globals();
    scratch.set(
        "package", LuaValue.tableOf(new LuaValue[] {LuaValue.valueOf("loaded"), new LuaTable()}));
    scratch.load(library);
    return scratch;
  }

  static LuaValue function(UnaryOperator<Varargs> body) {
    return new VarArgFunction() {
      @Override
      public Varargs invoke(Varargs arguments) {
        return body.apply(arguments);
      }
    };
  }

  static void define(LuaValue table, String name, UnaryOperator<Varargs> body) {
    table.set(name, function(body));
  }

  static LuaError readOnly() {
    return new LuaError(READ_ONLY);
  }

  private static LuaTable frozen(LuaTable table) {
    LuaTable frozen =
        new LuaTable() {
          @Override
          public void rawset(int key, LuaValue value) {
            throw readOnly();
          }

          @Override
          public void rawset(LuaValue key, LuaValue value) {
            throw readOnly();
          }
        };
    for (LuaValue key : table.keys()) {
      frozen.hashset(key, table.get(key));
    }
    return frozen;
  }

  private static LuaTable globals() {
    LuaValue base = load(new BaseLib());
    LuaTable globals = new LuaTable();
    for (String name :
        List.of("assert", "ipairs", "next", "pairs", "rawequal", "rawget", "select", "type")) {
      globals.set(name, base.get(name));
    }
    define(
        globals,
        "tostring",
        given -> base.get("tostring").call(Numbers.asText(given.checkvalue(1))));
    define(
        globals,
        "tonumber",
        given ->
            given.isnil(2) && given.arg1() instanceof LuaString text
                ? Numbers.parse(Strings.latin(text))
                : base.get("tonumber").invoke(given));
    define(
        globals,
        "error",
        given -> {
          // Only a message that is given as text gets its place.
          throw given.arg1() instanceof LuaString text && given.optint(2, 1) > 0
              ? new LuaError(text.tojstring())
              : new LuaError(given.arg1());
        });
    define(globals, "pcall", Library::protectedCall);
    LuaTable table = tables();
    globals.set("unpack", table.get("unpack"));
    globals.set("table", frozen(table));
    LuaTable string = frozen(Strings.library());
    globals.set("string", string);
    LuaString.s_metatable = LuaValue.tableOf(new LuaValue[] {LuaValue.INDEX, string});
    return globals;
  }

  /** As in Redis, the error of a command is caught as its text. */
  private static Varargs protectedCall(Varargs given) {
    try {
      return LuaValue.varargsOf(
          LuaValue.TRUE, Meter.callBack(given.checkvalue(1), given.subargs(2)));
    } catch (LuaError e) {
      LuaValue thrown = thrown(e);
      boolean ofCommand = thrown.istable() && thrown.get("err").isstring();
      return LuaValue.varargsOf(LuaValue.FALSE, ofCommand ? thrown.get("err") : thrown);
    }
  }

  /** LuaJ ends a message with a line break, for the traceback. */
  static LuaValue thrown(LuaError error) {
    LuaValue value = error.getMessageObject();
    if (value instanceof LuaString text) {
      return LuaValue.valueOf(text.tojstring().stripTrailing());
    }
    return value == null ? LuaValue.NIL : value;
  }

  private static LuaTable tables() {
    LuaTable table = load(new TableLib()).get("table").checktable();
    LuaValue sort = table.get("sort");
    define(table, "getn", given -> LuaValue.valueOf(given.checktable(1).length()));
    define(table, "concat", Library::concat);
    define(table, "unpack", Library::unpack);
    define(table, "sort", given -> sort(given, sort));
    define(
        table,
        "maxn",
        given ->
            LuaValue.valueOf(
                Arrays.stream(given.checktable(1).keys())
                    .filter(key -> key.type() == LuaValue.TNUMBER)
                    .mapToDouble(LuaValue::todouble)
                    .reduce(0, Math::max)));
    return table;
  }

  /** LuaJ sorts only the values that happen to lie in a table's array. */
  private static Varargs sort(Varargs given, LuaValue sortArray) {
    LuaTable list = given.checktable(1);
    int count = list.length();
    requireList(count);
    LuaTable array = new LuaTable(count, 0);
    for (int i = 1; i <= count; i++) {
      array.set(i, list.get(i));
    }
    LuaValue less =
        given.isnil(2) ? function(pair -> pair.arg(1).lt(pair.arg(2))) : given.checkfunction(2);
    sortArray.call(array, function(pair -> Meter.callBack(less, pair)));
    for (int i = 1; i <= count; i++) {
      list.set(i, array.get(i));
    }
    return LuaValue.NONE;
  }

  private static Varargs unpack(Varargs given) {
    LuaTable list = given.checktable(1);
    int first = given.optint(2, 1);
    int last = given.optint(3, list.length());
    requireList((double) last - first + 1);
    return last < first ? LuaValue.NONE : list.unpack(first, last);
  }

  static void requireList(double values) {
    Meter.require(REFERENCE_BYTES * values);
  }

  private static Varargs concat(Varargs given) {
    LuaTable list = given.checktable(1);
    LuaString separator = given.optstring(2, LuaValue.EMPTYSTRING);
    int last = given.optint(4, list.length());
    Buffer joined = new Buffer();
    double bytes = 0;
    for (long i = given.optint(3, 1); i <= last; i++) {
      LuaString part = Numbers.asText(list.get((int) i)).checkstring();
      bytes += (double) part.length() + separator.length();
      Meter.require(bytes);
      joined.append(part).append(i < last ? separator : LuaValue.EMPTYSTRING);
    }
    return joined.tostring();
  }
}
