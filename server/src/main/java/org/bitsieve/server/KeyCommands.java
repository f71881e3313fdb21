package org.bitsieve.server;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The commands that treat a key as a whole. */
final class KeyCommands {
  private KeyCommands() {}

  static void delete(Session session, Request request, Replies out) {
    Set<Name> names = new LinkedHashSet<>();
    for (int i = 1; i < request.size(); i++) {
      if (OwnKeys.toRemove(session, request.name(i)) != null) {
        names.add(request.name(i));
      }
    }
    names.forEach(name -> session.writer.make(new Change.Delete(name)));
    out.integer(names.size());
  }

  static void rename(Session session, Request request, Replies out) {
    if (OwnKeys.toRemove(session, request.name(1)) == null) {
      throw new Refusal("ERR no such key");
    }
    OwnKeys.refuseFile(session, request.name(2));
    session.keys.budget.admit(Math.max(0, request.length(2) - request.length(1)));
    session.writer.make(new Change.Rename(request.name(1), request.name(2)));
    out.ok();
  }

  static void flush(Session session, Request request, Replies out) {
    if (request.size() > 2
        || (request.size() == 2 && !request.is(1, "sync") && !request.is(1, "async"))) {
      throw new Refusal(Refusal.SYNTAX);
    }
    session.writer.make(new Change.Flush());
    out.ok();
  }

  static void exists(Session session, Request request, Replies out) {
    int count = 0;
    for (int i = 1; i < request.size(); i++) {
      count += familyOf(session, request.name(i)) == null ? 0 : 1;
    }
    out.integer(count);
  }

  static void type(Session session, Request request, Replies out) {
    Family family = familyOf(session, request.name(1));
    out.status(family == null ? "none" : family.typeName);
  }

  /** A file of any kind counts as a Bloom filter, since BF.* reads it. */
  static @Nullable Family familyOf(Session session, Name name) {
    Entry entry = session.keys.get(name);
    if (entry != null) {
      return entry.family();
    }
    return session.services.files().exists(name) ? Family.BLOOM : null;
  }
}
