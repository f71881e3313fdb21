package org.bitsieve.server.command;

import java.time.Duration;
import java.time.Instant;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.server.journal.Writer;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.keyspace.ServedFiles;

/** What all of a server's sessions share. */
public record Services(
    ServerSettings settings,
    Keyspace keys,
    ServedFiles files,
    Writer writer,
    Clients clients,
    Instant started) {
  Duration uptime() {
    return Duration.between(started, Instant.now());
  }
}
