package org.bitsieve.server.command;

import java.util.LinkedHashSet;
import java.util.Set;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.Request;
import org.bitsieve.server.resp.RespException;
import org.jspecify.annotations.Nullable;

/** The commands that treat a key as a whole. */
final class KeyCommands {
  private KeyCommands() {}

  static void delete(Context context, Request request, Replies out) {
    Set<Name> names = new LinkedHashSet<>();
    for (int i = 1; i < request.size(); i++) {
      if (OwnKeys.toRemove(context, request.name(i)) != null) {
        names.add(request.name(i));
      }
    }
    names.forEach(name -> context.writer.make(new Change.Delete(name)));
    out.integer(names.size());
  }

  static void rename(Context context, Request request, Replies out) {
    if (OwnKeys.toRemove(context, request.name(1)) == null) {
      throw new RespException("ERR no such key");
    }
    OwnKeys.refuseFile(context, request.name(2));
    context.keys.budget.admit(Math.max(0, request.length(2) - request.length(1)));
    context.writer.make(new Change.Rename(request.name(1), request.name(2)));
    out.ok();
  }

  static void flush(Context context, Request request, Replies out) {
    if (request.size() > 2
        || (request.size() == 2 && !request.is(1, "sync") && !request.is(1, "async"))) {
      throw new RespException(RespException.SYNTAX);
    }
    context.writer.make(new Change.Flush());
    out.ok();
  }

  static void exists(Context context, Request request, Replies out) {
    int count = 0;
    for (int i = 1; i < request.size(); i++) {
      count += familyOf(context, request.name(i)) == null ? 0 : 1;
    }
    out.integer(count);
  }

  static void type(Context context, Request request, Replies out) {
    Family family = familyOf(context, request.name(1));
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
