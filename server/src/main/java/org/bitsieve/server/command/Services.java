package org.bitsieve.server.command;

import java.time.Duration;
import java.time.Instant;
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
  private static final long MOST_SPARE_BYTES = 256 << 20;
  private static final long LEAST_SPARE_BYTES = 8 << 20;

  /** Clients get half of the heap that filters cannot take, and a script half as much. */
  public static Services of(ServerSettings settings, Keyspace keys, Writer writer) {
    long half = (Runtime.getRuntime().maxMemory() - keys.budget.limit()) / 2;
    long spare = Math.max(LEAST_SPARE_BYTES, Math.min(MOST_SPARE_BYTES, half));
    return new Services(
        settings,
        keys,
        new ServedFiles(settings.dir()),
        writer,
        new Clients(settings.maxConnections(), spare),
        new Defaults(),
        new Traffic(),
        new Scripts(spare / 2),
        Instant.now());
  }

  Duration uptime() {
    return Duration.between(started, Instant.now());
  }
}
