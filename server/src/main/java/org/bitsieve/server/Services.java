package org.bitsieve.server;

import java.time.Duration;
import java.time.Instant;

/** What all of a server's sessions share. */
record Services(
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
