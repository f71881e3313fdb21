package org.bitsieve.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.context.Defaults;
import org.bitsieve.server.resp.Glob;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;

/** CONFIG GET, and CONFIG SET of the {@link Defaults}. */
final class ConfigCommand {
  private ConfigCommand() {}

  static void run(Context context, RespRequest request, Replies out) {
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

  private static void get(Context context, RespRequest request, Replies out) {
    ServerSettings settings = context.services.settings();
    Map<String, Object> all = new HashMap<>();
    all.put("appendfsync", "always");
    all.put("appendonly", settings.readOnly() ? "no" : "yes");
    all.put("databases", Name.DATABASES);
    all.put("maxclients", settings.maxConnections());
    all.put("maxmemory", context.keys.budget.limit());
    all.put("maxmemory-policy", "noeviction");
    all.put("proto-max-bulk-len", Limits.BYTES);
    all.put("save", "");
    all.put("timeout", 0);
    Map<String, Number> defaults = context.services.defaults().byName();
    defaults.forEach(
        (name, value) ->
            all.put(name, new BigDecimal(value.toString()).stripTrailingZeros().toPlainString()));
    Set<String> chosen = new TreeSet<>();
    for (int i = 2; i < request.size(); i++) {
      Glob pattern = new Glob(request.lowerCase(i).getBytes(UTF_8));
      all.keySet().stream().filter(n -> pattern.matches(n.getBytes(UTF_8))).forEach(chosen::add);
    }
    out.map(chosen.size());
    for (String name : chosen) {
      out.bulk(name);
      out.bulk(String.valueOf(all.get(name)));
    }
  }
}
