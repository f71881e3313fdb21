package org.bitsieve.server.context;

import java.util.Collections;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The connected clients, and the memory that their requests and replies share. Thread-safe. */
public final class Clients {
  private final Set<Client> all = ConcurrentHashMap.newKeySet();
  private final int limit;
  private final long byteLimit;
  private long lastId;
  private long held;
  private volatile boolean tight;

  Clients(int limit, long byteLimit) {
    this.limit = limit;
    this.byteLimit = byteLimit;
  }

  public Set<Client> all() {
    return all;
  }

  /** Returns null if there are too many. */
  public synchronized @Nullable Client join(String address, Consumer<String> eviction) {
    if (all.size() >= limit) {
      return null;
    }
    Client client = new Client(++lastId, address, eviction);
    all.add(client);
    return client;
  }

  public synchronized void leave(Client client) {
    if (all.remove(client) && !client.evicted) {
      held -= client.held;
      tight = held > byteLimit / 2;
    }
  }

  /** Tells whether half of the memory is taken, so that connections should keep none to spare. */
  public boolean isTight() {
    return tight;
  }

  /** Past the limit, whoever holds most is disconnected, so small requests are always served. */
  public synchronized void hold(Client client, long bytes) {
    if (client.evicted || !all.contains(client)) {
      return;
    }
    held += bytes - client.held;
    client.held = bytes;
    while (held > byteLimit) {
      Client largest = Collections.max(all, Comparator.comparingLong(other -> other.held));
      held -= largest.held;
      largest.held = 0;
      largest.evicted = true;
      largest.eviction.accept(
          "ERR all clients' requests and unread replies may take at most "
              + (byteLimit >> 20)
              + " MiB, and this one's took most");
    }
    tight = held > byteLimit / 2;
  }
}
