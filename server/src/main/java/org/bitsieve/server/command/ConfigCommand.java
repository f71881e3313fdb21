package org.bitsieve.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.server.resp.Glob;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.Request;
import org.bitsieve.server.resp.RespException;

/** CONFIG GET, and CONFIG SET of the {@link Defaults}. */
final class ConfigCommand {
  private ConfigCommand() {}

  static void run(Context context, Request request, Replies out) {
    if (request.is(1, "get") && request.size() > 2) {
      get(context, request, out);
    } else if (request.is(1, "set") && request.size() > 2 && request.size() % 2 == 0) {
      context.services.defaults().set(request);
      out.ok();
    } else if (request.is(1, "get") || request.is(1, "set")) {
      throw RespException.arity("config|" + request.lowerCase(1));
    } else {
      throw RespException.unknownSubcommand(request);
    }
  }

  private static void get(Context context, Request request, Replies out) {
    ServerSettings settings = context.services.settings();
    Map<String, Object> all =
        new HashMap<>(
            Map.of(
                "appendfsync",
                "always",
                "appendonly",
                settings.readOnly() ? "no" : "yes",
                "databases",
                Name.DATABASES,
                "maxclients",
                settings.maxConnections(),
                "maxmemory",
                context.keys.budget.limit(),
                "maxmemory-policy",
                "noeviction",
                "proto-max-bulk-len",
                Limits.BYTES,
                "save",
                "",
                "timeout",
                0));
    context
        .services
        .defaults()
        .byName()
        .forEach(
            (name, value) ->
                all.put(
                    name, new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()));
    Map<String, Object> chosen = new TreeMap<>();
    for (int i = 2; i < request.size(); i++) {
      Glob pattern = new Glob(request.lowerCase(i).getBytes(UTF_8));
      all.forEach(
          (name, value) -> {
            if (pattern.matches(name.getBytes(UTF_8))) {
              chosen.put(name, value);
            }
          });
    }
    out.map(chosen.size());
    chosen.forEach(
        (name, value) -> {
          out.bulk(name);
          out.bulk(value.toString());
        });
  }
}
