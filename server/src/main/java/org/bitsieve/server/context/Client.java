package org.bitsieve.server.context;

import java.util.Locale;
import java.util.function.Consumer;

/** What is known of a connected client. Other clients' threads read it. */
public final class Client {
  public final long id;
  public final String address;

  /** Closes its connection at once, with this error. */
  public final Consumer<String> eviction;

  public volatile boolean loggedIn;
  public volatile int database;
  public volatile String name = "";
  public volatile String library = "";
  public volatile String libraryVersion = "";

  /** Its requests and replies in memory, in bytes. */
  public volatile long held;

  volatile boolean evicted;

  Client(long id, String address, Consumer<String> eviction) {
    this.id = id;
    this.address = address;
    this.eviction = eviction;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "id=%d addr=%s name=%s db=%d tot-mem=%d lib-name=%s lib-ver=%s",
        id,
        address,
        name,
        database,
        held,
        library,
        libraryVersion);
  }
}
