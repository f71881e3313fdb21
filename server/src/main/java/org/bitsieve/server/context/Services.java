package org.bitsieve.server.context;

import java.time.Instant;
import java.util.Collection;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.server.journal.Writer;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.keyspace.ServedFiles;
import org.bitsieve.server.script.Scripts;

/** What all of a server's sessions share. */
public record Services(
    ServerSettings settings,
    Keyspace keys,
    ServedFiles files,
    Writer writer,
    Clients clients,
    Defaults defaults,
    Traffic traffic,
    Scripts scripts,
    Instant started) {
  /** Holds a few chunks of a dump, or a few hundred clients that send all they can. */
  private static final long LEAST_CLIENT_BYTES = 64 << 20;

  private static final long MOST_CLIENT_BYTES = 256 << 20;
  private static final long MOST_SCRIPT_BYTES = 128 << 20;
  private static final long LEAST_SPARE_BYTES = 16 << 20;

  /**
   * Clients get as much memory as filters do, up to half of the heap that filters cannot take. A
   * script gets up to two thirds of the rest.
   */
  public static Services of(
      ServerSettings settings, Keyspace keys, Writer writer, Collection<RespCommand> commands) {
    long forFilters = keys.budget.limit();
    long spare = Math.max(LEAST_SPARE_BYTES, Runtime.getRuntime().maxMemory() - forFilters);
    long wanted = Math.max(LEAST_CLIENT_BYTES, Math.min(MOST_CLIENT_BYTES, forFilters));
    long forClients = Math.min(wanted, spare / 2);
    long forScript = Math.min(MOST_SCRIPT_BYTES, (spare - forClients) / 3 * 2);
    return new Services(
        settings,
        keys,
        new ServedFiles(settings.dir()),
        writer,
        new Clients(settings.maxConnections(), forClients),
        new Defaults(),
        new Traffic(commands),
        new Scripts(forScript),
        Instant.now());
  }
}
