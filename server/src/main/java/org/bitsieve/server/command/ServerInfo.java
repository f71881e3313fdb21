package org.bitsieve.server.command;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.context.Services;
import org.bitsieve.server.journal.Compaction;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespRequest;

/** INFO, with the fields that Redis has for the same things. */
final class ServerInfo {
  private ServerInfo() {}

  static void reply(Context context, RespRequest request, Replies out) {
    Services services = context.services;
    Map<String, Supplier<List<String>>> sections = new LinkedHashMap<>();
    sections.put("Server", () -> server(services));
    sections.put(
        "Clients",
        () ->
            List.of(
                "connected_clients:" + services.clients().all().size(),
                "maxclients:" + services.settings().maxConnections()));
    sections.put(
        "Memory",
        () ->
            List.of(
                "used_memory:" + context.keys.budget.used(),
                "maxmemory:" + context.keys.budget.limit(),
                "maxmemory_policy:noeviction"));
    sections.put("Persistence", () -> persistence(services));
    sections.put("Stats", () -> services.traffic().totals(context.writer.swept.sum()));
    sections.put("Replication", () -> List.of("role:master", "connected_slaves:0"));
    sections.put(
        "Modules",
        () ->
            List.of(
                "module:name=bf,ver="
                    + ServerCommands.REDISBLOOM_VERSION
                    + ",api=1,filters=0,usedby=[],using=[],options=[]"));
    sections.put("Commandstats", services.traffic()::byCommand);
    sections.put("Cluster", () -> List.of("cluster_enabled:0"));
    sections.put("Keyspace", () -> keyspace(context));

    Predicate<String> named = word -> request.indexOf(word.toLowerCase(Locale.ROOT), 1) > 0;
    boolean all = named.test("all") || named.test("everything");
    boolean usual = request.size() == 1 || named.test("default");
    StringJoiner text = new StringJoiner("\r\n");
    sections.forEach(
        (title, lines) -> {
          if (all || named.test(title) || (usual && !title.equals("Commandstats"))) {
            text.add(
                "# "
                    + title
                    + "\r\n"
                    + lines.get().stream()
                        .map(line -> line + "\r\n")
                        .collect(Collectors.joining()));
          }
        });
    out.bulk(text.toString());
  }

  private static List<String> server(Services services) {
    return List.of(
        "redis_version:" + ClientCommands.REDIS_VERSION,
        "redis_mode:standalone",
        "server_name:bitsieve",
        "arch_bits:" + System.getProperty("sun.arch.data.model"),
        "process_id:" + ProcessHandle.current().pid(),
        "uptime_in_seconds:" + Duration.between(services.started(), Instant.now()).toSeconds());
  }

  private static List<String> persistence(Services services) {
    Compaction snapshots = services.writer().compaction;
    return List.of(
        "loading:0",
        "rdb_bgsave_in_progress:" + (snapshots.isRequested() ? 1 : 0),
        "rdb_last_save_time:" + snapshots.last().getEpochSecond(),
        "rdb_last_bgsave_status:" + (snapshots.hasFailed() ? "err" : "ok"),
        "aof_enabled:" + (services.settings().readOnly() ? 0 : 1),
        "aof_last_write_status:" + (services.writer().isRefusing() ? "err" : "ok"));
  }

  private static List<String> keyspace(Context context) {
    List<String> lines = new ArrayList<>();
    for (int database = 0; database < Name.DATABASES; database++) {
      long keys = ScanCommands.count(context, database);
      if (keys > 0) {
        lines.add(
            "db"
                + database
                + ":keys="
                + keys
                + ",expires="
                + context.keys.expiring(database)
                + ",avg_ttl=0");
      }
    }
    return lines;
  }
}
