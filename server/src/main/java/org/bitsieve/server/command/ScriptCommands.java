package org.bitsieve.server.command;

import java.util.Set;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.context.RespCommand;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.bitsieve.server.script.Script;
import org.bitsieve.server.script.Scripts;

/** EVAL, its other forms, and SCRIPT. */
final class ScriptCommands {
  private static final Set<String> NOT_IN_SCRIPTS =
      Set.of("bgsave", "client", "config", "module", "save", "script", "unwatch");

  private ScriptCommands() {}

  static void eval(Context context, RespRequest request, Replies out) {
    String form = request.lowerCase(0);
    long keyCount = request.integer(2, RespException.NOT_AN_INTEGER);
    if (keyCount < 0) {
      throw new RespException("ERR Number of keys can't be negative");
    } else if (keyCount > request.size() - 3) {
      throw new RespException("ERR Number of keys can't be greater than number of args");
    }
    Scripts scripts = context.services.scripts();
    Script script =
        form.startsWith("evalsha")
            ? scripts.find(request.lowerCase(1))
            : scripts.load(request.bytes(1));
    if (script == null) {
      throw new RespException("NOSCRIPT No matching script. Please use EVAL.");
    }
    boolean readOnly = form.endsWith("_ro") || script.isReadOnly();
    int database = context.client.database;
    try {
      script.run(
          request,
          (int) keyCount,
          context.allowance(),
          (call, reply) -> context.runNested(admit(call, readOnly), call, reply),
          out);
    } finally {
      context.client.database = database;
    }
  }

  private static RespCommand admit(RespRequest call, boolean readOnly) {
    RespCommand command = Commands.named(call.lowerCase(0));
    if (command == null) {
      throw new RespException("ERR Unknown Redis command called from script");
    } else if (!command.takes(call.size())) {
      throw new RespException("ERR Wrong number of args calling Redis command from script");
    } else if (command.effect() == RespCommand.Effect.HANDSHAKE
        || command.effect() == RespCommand.Effect.TRANSACTION
        || command.effect() == RespCommand.Effect.SCRIPT
        || NOT_IN_SCRIPTS.contains(command.name())) {
      throw new RespException("ERR This Redis command is not allowed from script");
    } else if (readOnly && command.effect().writes()) {
      throw new RespException("ERR Write commands are not allowed from read-only scripts.");
    }
    return command;
  }

  static void script(Context context, RespRequest request, Replies out) {
    Scripts scripts = context.services.scripts();
    if (request.is(1, "load") && request.size() == 3) {
      out.bulk(scripts.load(request.bytes(2)).sha());
    } else if (request.is(1, "exists") && request.size() > 2) {
      out.array(request.size() - 2);
      for (int i = 2; i < request.size(); i++) {
        out.integer(scripts.find(request.lowerCase(i)) == null ? 0 : 1);
      }
    } else if (request.is(1, "flush") && request.size() <= 3) {
      scripts.clear();
      out.ok();
    } else if (request.is(1, "kill")) {
      // This runs on the thread that runs scripts, so it has waited for any to end.
      throw new RespException("NOTBUSY No scripts in execution right now.");
    } else {
      throw RespException.unknownSubcommand(request);
    }
  }
}
