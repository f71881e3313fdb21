package org.bitsieve.server.script;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.BiConsumer;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RequestReader;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.luaj.vm2.Globals;
import org.luaj.vm2.LuaError;
import org.luaj.vm2.LuaString;
import org.luaj.vm2.LuaTable;
import org.luaj.vm2.LuaValue;
import org.luaj.vm2.Varargs;
import org.luaj.vm2.lib.jse.JseMathLib;

/**
 * The globals of one run: its arguments, the table {@code redis}, and the shared {@link Library}.
 */
final class Environment extends Globals {
  private static final List<String> LOG_LEVELS =
      List.of("LOG_DEBUG", "LOG_VERBOSE", "LOG_NOTICE", "LOG_WARNING");

  private final LuaTable own = new LuaTable();
  private final Allowance allowance;
  private final BiConsumer<RespRequest, Replies> server;
  private int protocol = 2;

  Environment(
      RespRequest request,
      int keyCount,
      Allowance allowance,
      BiConsumer<RespRequest, Replies> server) {
    this.allowance = allowance;
    this.server = server;
    own.set("KEYS", words(request, 3, 3 + keyCount));
    own.set("ARGV", words(request, 3 + keyCount, request.size()));
    own.set("redis", redis());
  }

  private static LuaTable words(RespRequest request, int from, int to) {
    LuaTable words = new LuaTable(to - from, 0);
    for (int i = from; i < to; i++) {
      words.set(i - from + 1, LuaString.valueUsing(request.bytes(i)));
    }
    return words;
  }

  boolean keepsBooleans() {
    return protocol == 3;
  }

  @Override
  public LuaValue get(LuaValue name) {
    if (name.tojstring().equals("math") && own.get(name).isnil()) {
      // It holds the state of its random numbers, so each run has its own.
      own.set(name, Library.load(new JseMathLib()).get(name));
      Library.define(own.get(name), "log10", given -> valueOf(Math.log10(given.checkdouble(1))));
    }
    LuaValue value = own.get(name).isnil() ? Library.GLOBALS.get(name) : own.get(name);
    if (value.isnil()) {
      throw new LuaError("Script attempted to access nonexistent global variable '" + name + "'");
    }
    return value;
  }

  @Override
  public void set(LuaValue name, LuaValue value) {
    throw Library.readOnly();
  }

  private LuaTable redis() {
    LuaTable redis = new LuaTable();
    Library.define(redis, "pcall", this::send);
    Library.define(
        redis,
        "call",
        given -> {
          LuaValue reply = send(given);
          if (reply.istable() && !reply.get("err").isnil()) {
            throw new LuaError(reply);
          }
          return reply;
        });
    Library.define(redis, "status_reply", given -> Conversions.tagged("ok", given.checkstring(1)));
    Library.define(
        redis, "error_reply", given -> errorReply(Conversions.line(given.checkstring(1))));
    Library.define(redis, "sha1hex", given -> valueOf(Scripts.sha1(Strings.bytes(given.arg1()))));
    Library.define(redis, "setresp", this::useProtocol);
    Library.define(redis, "replicate_commands", given -> TRUE);
    // A client may not write to the operator's log.
    Library.define(redis, "log", given -> NONE);
    LOG_LEVELS.forEach(level -> redis.set(level, LOG_LEVELS.indexOf(level)));
    return redis;
  }

  /** As in Redis, a single word is not taken for the error's code. */
  private static LuaValue errorReply(String text) {
    String bare = text.startsWith("-") ? text.substring(1) : text;
    return Conversions.tagged("err", valueOf(bare.contains(" ") ? bare : "ERR " + bare));
  }

  private Varargs useProtocol(Varargs given) {
    int version = given.checkint(1);
    if (version != 2 && version != 3) {
      throw new LuaError("RESP version must be 2 or 3.");
    }
    protocol = version;
    return NONE;
  }

  /**
   * A command's record is smaller than its request, so the allowance bounds the journal's group
   * too.
   */
  private LuaValue send(Varargs given) {
    Replies reply = new Replies();
    reply.useProtocol(protocol);
    try {
      RespRequest request = request(given);
      allowance.pause();
      try {
        server.accept(request, reply);
      } finally {
        allowance.resume();
      }
    } catch (RespException refusal) {
      reply.error(refusal.reply());
    }
    return Conversions.toLua(reply.view());
  }

  private RespRequest request(Varargs given) {
    if (given.narg() == 0) {
      throw new RespException("ERR Please specify at least one argument for this redis lib call");
    }
    Replies encoded = new Replies();
    encoded.array(given.narg());
    for (int i = 1; i <= given.narg(); i++) {
      LuaValue word = given.arg(i);
      if (word instanceof LuaString text) {
        encoded.bulk(text.m_bytes, text.m_offset, text.m_length);
      } else if (word.type() == TNUMBER) {
        encoded.bulk(Numbers.text(word.todouble(), Numbers.ALL_DIGITS));
      } else {
        throw new RespException("ERR Lua redis lib command arguments must be strings or integers");
      }
      allowance.check(encoded.size());
    }
    RequestReader reader = new RequestReader();
    reader.append(encoded.view());
    return requireNonNull(reader.next(Limits.BYTES));
  }
}
