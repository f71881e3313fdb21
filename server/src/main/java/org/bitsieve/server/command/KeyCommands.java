package org.bitsieve.server.command;

import java.util.LinkedHashSet;
import java.util.Set;
import org.bitsieve.filter.Filter;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.jspecify.annotations.Nullable;

/** The commands that treat a key as a whole. */
final class KeyCommands {
  private KeyCommands() {}

  static void delete(Context context, RespRequest request, Replies out) {
    Set<Name> names = new LinkedHashSet<>();
    for (int i = 1; i < request.size(); i++) {
      if (OwnKeys.toRemove(context, context.name(request, i)) != null) {
        names.add(context.name(request, i));
      }
    }
    names.forEach(name -> context.writer.make(Change.delete(name)));
    out.integer(names.size());
  }

  static void rename(Context context, RespRequest request, Replies out) {
    rename(context, request, /* replaces= */ true);
    out.ok();
  }

  static void renameToNew(Context context, RespRequest request, Replies out) {
    out.integer(rename(context, request, /* replaces= */ false) ? 1 : 0);
  }

  private static boolean rename(Context context, RespRequest request, boolean replaces) {
    Name from = context.name(request, 1);
    Name to = context.name(request, 2);
    if (OwnKeys.toRemove(context, from) == null) {
      throw new RespException("ERR no such key");
    }
    if (!replaces && familyOf(context, to) != null) {
      return false;
    }
    OwnKeys.refuseFile(context, to);
    context.keys.budget.require(request.length(2) - request.length(1));
    context.writer.make(Change.rename(from, to));
    return true;
  }

  /** COPY source destination [DB number] [REPLACE] */
  static void copy(Context context, RespRequest request, Replies out) {
    int database = context.client.database;
    boolean replaces = false;
    for (int at = 3; at < request.size(); at++) {
      if (request.is(at, "replace")) {
        replaces = true;
      } else if (request.is(at, "db") && at + 1 < request.size()) {
        database = ClientCommands.database(request, ++at);
      } else {
        throw new RespException(RespException.SYNTAX);
      }
    }
    Name from = context.name(request, 1);
    Name to = request.name(database, 2);
    if (from.equals(to)) {
      throw new RespException("ERR source and destination objects are the same");
    }
    // A copy of a key under a file would lack the file's items.
    OwnKeys.refuseFile(context, from);
    boolean copies = context.keys.get(from) != null && (replaces || familyOf(context, to) == null);
    if (copies) {
      OwnKeys.refuseFile(context, to);
      context.writer.make(Change.copy(from, to));
    }
    out.integer(copies ? 1 : 0);
  }

  /** MEMORY USAGE key, which for a file is its size. */
  static void memory(Context context, RespRequest request, Replies out) {
    if (!request.is(1, "usage")) {
      throw RespException.unknownSubcommand(request);
    }
    if (request.size() != 3 && (request.size() != 5 || !request.is(3, "samples"))) {
      throw new RespException(RespException.SYNTAX);
    }
    Name name = context.name(request, 2);
    Entry entry = context.keys.get(name);
    Filter file = entry == null ? context.file(name) : null;
    if (entry != null) {
      out.integer(Keyspace.overhead(name) + entry.size.heap());
    } else if (file != null) {
      out.integer(file.health().bytes());
    } else {
      out.nothing();
    }
  }

  static void flush(Context context, RespRequest request, Replies out) {
    if (request.size() > 2
        || (request.size() == 2 && !request.is(1, "sync") && !request.is(1, "async"))) {
      throw new RespException(RespException.SYNTAX);
    }
    boolean all = request.is(0, "flushall");
    int database = context.client.database;
    // With no key to delete, no space in the journal was set aside for the record.
    if (!(all ? context.keys.all() : context.keys.from(database, 0)).isEmpty()) {
      context.writer.make(all ? Change.flushAll() : Change.flush(database));
    }
    out.ok();
  }

  static void exists(Context context, RespRequest request, Replies out) {
    int count = 0;
    for (int i = 1; i < request.size(); i++) {
      count += familyOf(context, context.name(request, i)) == null ? 0 : 1;
    }
    out.integer(count);
  }

  static void type(Context context, RespRequest request, Replies out) {
    Family family = familyOf(context, context.name(request, 1));
    out.status(family == null ? "none" : family.typeName);
  }

  /** A file of any kind counts as a Bloom filter, since BF.* reads it. */
  static @Nullable Family familyOf(Context context, Name name) {
    Entry entry = context.keys.get(name);
    if (entry != null) {
      return entry.family();
    }
    return context.services.files().exists(name) ? Family.BLOOM : null;
  }
}
