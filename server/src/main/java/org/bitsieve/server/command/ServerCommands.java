package org.bitsieve.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.server.keyspace.Budget;
import org.bitsieve.server.resp.Glob;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.Request;
import org.bitsieve.server.resp.RespException;
import org.jspecify.annotations.Nullable;

/** The commands about the server as a whole. */
final class ServerCommands {
  private ServerCommands() {}

  static void save(Context context, Request request, Replies out) {
    try {
      context.writer.snapshot();
    } catch (IOException e) {
      throw new RespException("ERR " + e.getMessage());
    }
    out.ok();
  }

  static void command(Context context, Request request, Replies out) {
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

  private static void describe(@Nullable Command command, Replies out) {
    if (command == null) {
      out.nothing();
      return;
    }
    Command.Effect effect = command.effect();
    boolean hasKey =
        Math.abs(command.arity()) > 1
            && (effect.writes()
                || effect == Command.Effect.READS
                || effect == Command.Effect.EXCLUSIVE_READ);
    out.array(10);
    out.bulk(command.name());
    out.integer(command.arity());
    out.array(1);
    out.status(effect.writes() ? "write" : "readonly");
    out.integer(hasKey ? 1 : 0);
    out.integer(
        switch (command.name()) {
          case "del", "unlink", "exists", "bf.merge" -> -1;
          case "rename" -> 2;
          default -> hasKey ? 1 : 0;
        });
    out.integer(hasKey ? 1 : 0);
    // Categories, tips, key specifications and subcommands.
    for (int i = 0; i < 4; i++) {
      out.array(0);
    }
  }

  static void config(Context context, Request request, Replies out) {
    if (!request.is(1, "get")) {
      throw RespException.unknownSubcommand(request);
    }
    if (request.size() < 3) {
      throw RespException.arity("config|get");
    }
    ServerSettings settings = context.services.settings();
    Map<String, String> all =
        Map.of(
            "appendfsync", "always",
            "appendonly", settings.readOnly() ? "no" : "yes",
            "databases", "1",
            "maxclients", Integer.toString(settings.maxConnections()),
            "maxmemory", Long.toString(context.keys.budget.limit()),
            "maxmemory-policy", "noeviction",
            "proto-max-bulk-len", Integer.toString(Limits.BYTES),
            "save", "",
            "timeout", "0");
    Set<String> chosen = new TreeSet<>();
    for (int i = 2; i < request.size(); i++) {
      Glob pattern = new Glob(request.lowerCase(i).getBytes(UTF_8));
      all.keySet().stream()
          .filter(name -> pattern.matches(name.getBytes(UTF_8)))
          .forEach(chosen::add);
    }
    out.map(chosen.size());
    for (String name : chosen) {
      out.bulk(name);
      out.bulk(requireNonNull(all.get(name)));
    }
  }

  static void info(Context context, Request request, Replies out) {
    Budget budget = context.keys.budget;
    long keys = ScanCommands.count(context);
    List<List<String>> sections =
        List.of(
            List.of(
                "Server",
                "redis_version:" + ClientCommands.REDIS_VERSION,
                "redis_mode:standalone",
                "server_name:bitsieve",
                "process_id:" + ProcessHandle.current().pid(),
                "uptime_in_seconds:" + context.services.uptime().toSeconds()),
            List.of(
                "Clients",
                "connected_clients:" + context.services.clients().all().size(),
                "maxclients:" + context.services.settings().maxConnections()),
            List.of(
                "Memory",
                "used_memory:" + budget.used(),
                "maxmemory:" + budget.limit(),
                "maxmemory_policy:noeviction"),
            List.of(
                "Persistence",
                "loading:0",
                "aof_enabled:" + (context.services.settings().readOnly() ? 0 : 1),
                "aof_last_write_status:" + (context.writer.isRefusing() ? "err" : "ok")),
            List.of("Replication", "role:master", "connected_slaves:0"),
            List.of("Cluster", "cluster_enabled:0"),
            keys == 0
                ? List.of("Keyspace")
                : List.of("Keyspace", "db0:keys=" + keys + ",expires=" + context.keys.expiring()));
    boolean all =
        request.size() == 1
            || Stream.of("all", "default", "everything").anyMatch(w -> request.indexOf(w, 1) > 0);
    out.bulk(
        sections.stream()
            .filter(lines -> all || request.indexOf(lines.get(0).toLowerCase(Locale.ROOT), 1) > 0)
            .map(lines -> "# " + String.join("\r\n", lines) + "\r\n")
            .collect(Collectors.joining("\r\n")));
  }
}
