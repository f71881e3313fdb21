package org.bitsieve.server.session;

import java.util.HashMap;
import java.util.Map;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Name;

/**
 * The keys that a client has asked WATCH for, with their versions then. A name that was missing and
 * is missing again has not changed.
 */
final class Watches {
  private static final int ENTRY_BYTES = 128;

  private final Map<Name, Long> versions = new HashMap<>();
  private long held;

  void add(Name name, Keyspace keys) {
    if (versions.putIfAbsent(name, keys.version(name)) == null) {
      held += ENTRY_BYTES + name.bytes().length;
    }
  }

  boolean haveChanged(Keyspace keys) {
    return versions.entrySet().stream()
        .anyMatch(key -> keys.version(key.getKey()) != key.getValue());
  }

  long held() {
    return held;
  }
}
