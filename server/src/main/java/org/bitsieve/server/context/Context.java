package org.bitsieve.server.context;

import org.bitsieve.filter.Filter;
import org.bitsieve.server.journal.Writer;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespRequest;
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
  public final Name name(RespRequest request, int index) {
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
  public abstract @Nullable Filter file(Name name);

  public abstract void beginTransaction();

  public abstract void runTransaction();

  public abstract void discardTransaction();

  public abstract void watch(RespRequest request);

  public abstract void unwatch();

  /** Runs a script's command, and writes its one reply. */
  public abstract void runNested(RespCommand command, RespRequest request, Replies out);

  /** Returns what the scripts of the present request, or transaction, may still use. */
  public abstract Allowance allowance();

  /** Serves no further request. */
  public abstract void end();
}
