package org.bitsieve.server.command;

import org.bitsieve.filter.Filter;
import org.bitsieve.server.journal.Writer;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.Request;
import org.bitsieve.server.script.Allowance;
import org.jspecify.annotations.Nullable;

/** The parts of the server, and of the client's session, that a command may use. */
public abstract class Context {
  public final Services services;
  public final Keyspace keys;
  public final Writer writer;
  public final Client client;
  private @Nullable Name lastName;

  protected Context(Services services, Client client) {
    this.services = services;
    this.client = client;
    keys = services.keys();
    writer = services.writer();
  }

  /** Returns a word of a request as a name in the client's database. */
  public final Name name(Request request, int index) {
    int database = client.database;
    // Most clients use one key many times in a row.
    if (lastName == null
        || lastName.database() != database
        || !request.is(index, lastName.bytes())) {
      lastName = request.name(database, index);
    }
    return lastName;
  }

  /** Returns the served file of this name, if there is one. */
  protected abstract @Nullable Filter file(Name name);

  protected abstract void beginTransaction();

  protected abstract void runTransaction();

  protected abstract void discardTransaction();

  protected abstract void watch(Request request);

  protected abstract void unwatch();

  /** Runs a script's command, and writes its one reply. */
  protected abstract void runNested(Command command, Request request, Replies out);

  /** Returns what the scripts of the present request, or transaction, may still use. */
  protected abstract Allowance allowance();

  /** Serves no further request. */
  protected abstract void end();
}
