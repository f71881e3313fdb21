package org.bitsieve.server.command;

import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Set;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.context.RespCommand;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.jspecify.annotations.Nullable;

/** The commands about the server as a whole. */
final class ServerCommands {
  static final int REDISBLOOM_VERSION = 20800;

  private ServerCommands() {}

  static void save(Context context, RespRequest request, Replies out) {
    try {
      context.writer.snapshot();
    } catch (IOException e) {
      throw new RespException("ERR " + e.getMessage());
    }
    out.ok();
  }

  static void saveSoon(Context context, RespRequest request, Replies out) {
    if (request.size() > 2 || (request.size() == 2 && !request.is(1, "schedule"))) {
      throw new RespException(RespException.SYNTAX);
    }
    context.writer.requestSnapshot();
    out.status("Background saving started");
  }

  static void command(Context context, RespRequest request, Replies out) {
    switch (request.size() == 1 ? "info" : request.lowerCase(1)) {
      case "count" -> out.integer(Commands.all().size());
      case "docs" -> out.map(0);
      case "list" -> {
        out.array(Commands.all().size());
        Commands.all().forEach(command -> out.bulk(command.name()));
      }
      case "info" -> {
        out.array(request.size() > 2 ? request.size() - 2 : Commands.all().size());
        if (request.size() <= 2) {
          Commands.all().forEach(command -> describe(command, out));
        }
        for (int i = 2; i < request.size(); i++) {
          describe(Commands.named(request.lowerCase(i)), out);
        }
      }
      default -> throw RespException.unknownSubcommand(request);
    }
  }

  private static void describe(@Nullable RespCommand command, Replies out) {
    if (command == null) {
      out.nothing();
      return;
    }
    RespCommand.Effect effect = command.effect();
    boolean hasKey =
        Math.abs(command.arity()) > 1
            && !Set.of("memory", "script").contains(command.name())
            && (effect.writes()
                || command.name().equals("watch")
                || effect == RespCommand.Effect.READS
                || effect == RespCommand.Effect.EXCLUSIVE_READ);
    out.array(10);
    out.bulk(command.name());
    out.integer(command.arity());
    out.array(1);
    out.status(
        effect == RespCommand.Effect.SCRIPT
            ? "movablekeys"
            : effect.writes() ? "write" : "readonly");
    out.integer(hasKey ? 1 : 0);
    out.integer(
        switch (command.name()) {
          case "del", "unlink", "exists", "touch", "watch", "bf.merge" -> -1;
          case "rename", "renamenx", "copy" -> 2;
          default -> hasKey ? 1 : 0;
        });
    out.integer(hasKey ? 1 : 0);
    // Categories, tips, key specifications and subcommands.
    for (int i = 0; i < 4; i++) {
      out.array(0);
    }
  }

  static void module(Context context, RespRequest request, Replies out) {
    if (!request.is(1, "list") || request.size() > 2) {
      throw RespException.unknownSubcommand(request);
    }
    listModules(out);
  }

  static void listModules(Replies out) {
    out.array(1);
    out.map(4);
    List.of("name", "bf", "ver").forEach(out::bulk);
    out.integer(REDISBLOOM_VERSION);
    List.of("path", "", "args").forEach(out::bulk);
    out.array(0);
  }

  static void time(Context context, RespRequest request, Replies out) {
    Instant now = Instant.now();
    out.array(2);
    out.bulk(Long.toString(now.getEpochSecond()));
    out.bulk(Long.toString(now.getLong(ChronoField.MICRO_OF_SECOND)));
  }
}
