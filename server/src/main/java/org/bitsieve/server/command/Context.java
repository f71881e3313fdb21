package org.bitsieve.server.command;

import org.bitsieve.filter.Filter;
import org.bitsieve.server.journal.Writer;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Name;
import org.jspecify.annotations.Nullable;

/** The parts of the server, and of the client's session, that a command may use. */
public abstract class Context {
  public final Services services;
  public final Keyspace keys;
  public final Writer writer;
  public final Client client;

  protected Context(Services services, Client client) {
    this.services = services;
    this.client = client;
    keys = services.keys();
    writer = services.writer();
  }

  /** Returns the served file of this name, if there is one. */
  protected abstract @Nullable Filter file(Name name);

  protected abstract void beginTransaction();

  protected abstract void runTransaction();

  protected abstract void discardTransaction();

  /** Serves no further request. */
  protected abstract void end();
}
