package org.bitsieve.server;

import org.jspecify.annotations.Nullable;

/** Finds the server's own key for a command, and keeps commands off the names of files. */
final class OwnKeys {
  private OwnKeys() {}

  /** Returns the key if it exists, or refuses if it is of the other family. */
  static @Nullable Entry find(Family family, Session session, Name name) {
    Entry entry = session.keys.get(name);
    if (entry != null && entry.family() != family) {
      throw Refusal.wrongType();
    }
    return entry;
  }

  /** As {@link #find}, for a command that would change the key or create it. */
  static @Nullable Entry toChange(Family family, Session session, Name name) {
    refuseListedFile(session, name);
    return find(family, session, name);
  }

  /** As {@link #refuseFile}, but spares a key in use the look at the disk. */
  static void refuseListedFile(Session session, Name name) {
    if (session.keys.get(name) == null || session.services.files().wasListed(name)) {
      refuseFile(session, name);
    }
  }

  /** Returns the key of any family, for a command that takes it away. Only a file is refused. */
  static @Nullable Entry toRemove(Session session, Name name) {
    Entry entry = session.keys.get(name);
    if (entry == null) {
      refuseFile(session, name);
    }
    return entry;
  }

  static void refuseFile(Session session, Name name) {
    if (session.services.files().exists(name)) {
      throw new Refusal(
          "READONLY '" + name + "' is a file, which only lookups can use; replace it by a rename");
    }
  }

  /** Returns the key, after creating it if there is none and there is a recipe. */
  static FilterEntry toAdd(Family family, Session session, Name name, @Nullable Recipe recipe) {
    Entry entry = toChange(family, session, name);
    if (entry != null) {
      return entry.whole();
    }
    if (recipe == null) {
      throw notFound();
    }
    session.writer.make(new Change.Create(name, recipe));
    return session.keys.named(name).whole();
  }

  static void reserve(Session session, Name name, Recipe recipe) {
    if (toChange(recipe.family(), session, name) != null) {
      throw new Refusal("ERR item exists");
    }
    session.writer.make(new Change.Create(name, recipe));
  }

  static Refusal notFound() {
    return new Refusal("ERR not found");
  }
}
