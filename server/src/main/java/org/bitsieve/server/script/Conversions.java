package org.bitsieve.server.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Replies;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;

/** Redis's conversions between replies and Lua's values. */
final class Conversions {
  private Conversions() {}

  static LuaTable tagged(String tag, LuaValue value) {
    return LuaValue.tableOf(new LuaValue[] {LuaValue.valueOf(tag), value});
  }

  /** Reads one of the server's own replies. */
  static LuaValue toLua(ByteBuf in) {
    byte type = in.readByte();
    String line = in.readCharSequence(in.bytesBefore((byte) '\r'), UTF_8).toString();
    in.skipBytes(2);
    Meter.require(type == '$' ? Integer.parseInt(line) : 0);
    return switch (type) {
      case '+' -> tagged("ok", LuaValue.valueOf(line));
      case '-' -> tagged("err", LuaValue.valueOf(line));
      case ':' -> LuaValue.valueOf((double) Long.parseLong(line));
      case ',' -> tagged("double", LuaValue.valueOf(Double.parseDouble(line)));
      case '#' -> LuaValue.valueOf(line.equals("t"));
      case '_' -> LuaValue.NIL;
      case '$' -> line.equals("-1") ? LuaValue.FALSE : bulk(in, Integer.parseInt(line));
      default -> {
        LuaTable table = new LuaTable();
        for (int i = 1, count = Integer.parseInt(line); i <= count; i++) {
          table.set(type == '%' ? toLua(in) : LuaValue.valueOf(i), toLua(in));
        }
        yield type == '%' ? tagged("map", table) : table;
      }
    };
  }

  private static LuaValue bulk(ByteBuf in, int length) {
    byte[] bytes = new byte[length];
    in.readBytes(bytes).skipBytes(2);
    return LuaString.valueUsing(bytes);
  }

  /** Booleans stay booleans only for a script that asked for RESP3. */
  static void reply(LuaValue value, boolean keepsBooleans, int depth, Replies out) {
    Meter.checkDepth(depth);
    Meter.require(0);
    if (value instanceof LuaString) {
      out.bulk(Strings.bytes(value));
    } else if (value.type() == LuaValue.TNUMBER) {
      out.integer((long) value.todouble());
    } else if (value instanceof LuaTable table) {
      replyTable(table, keepsBooleans, depth + 1, out);
    } else if (value.isboolean() && keepsBooleans) {
      out.bool(value.toboolean());
    } else if (value.isboolean() && value.toboolean()) {
      out.integer(1);
    } else {
      out.nothing();
    }
  }

  private static void replyTable(LuaTable table, boolean keepsBooleans, int depth, Replies out) {
    if (table.get("err") instanceof LuaString text) {
      out.error(line(text));
    } else if (table.get("ok") instanceof LuaString text) {
      out.status(Replies.oneLine(line(text)));
    } else if (table.get("double").type() == LuaValue.TNUMBER) {
      out.decimal(Numbers.text(table.get("double").todouble(), Numbers.ALL_DIGITS));
    } else if (table.get("map") instanceof LuaTable map) {
      out.map(map.keyCount());
      for (LuaValue key : map.keys()) {
        reply(key, keepsBooleans, depth, out);
        reply(map.get(key), keepsBooleans, depth, out);
      }
    } else if (table.get("set") instanceof LuaTable set) {
      out.set(set.keyCount());
      for (LuaValue key : set.keys()) {
        reply(key, keepsBooleans, depth, out);
      }
    } else {
      int count = 0;
      while (!table.get(count + 1).isnil()) {
        count++;
      }
      out.array(count);
      for (int i = 1; i <= count; i++) {
        reply(table.get(i), keepsBooleans, depth, out);
      }
    }
  }

  /** Returns as much of a script's text as a status or an error should have. */
  static String line(LuaString text) {
    return new String(
        text.m_bytes, text.m_offset, Math.min(text.m_length, Limits.SMALL_BYTES), UTF_8);
  }
}
