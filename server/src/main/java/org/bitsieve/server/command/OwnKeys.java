package org.bitsieve.server.command;

import org.bitsieve.key.KeyHasher;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterConfig;
import org.bitsieve.server.keyspace.FilterEntry;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.RespException;
import org.jspecify.annotations.Nullable;

/** Finds the server's own key for a command, and keeps commands off the names of files. */
final class OwnKeys {
  private OwnKeys() {}

  /** Returns the key if it exists, or refuses if it is of the other family. */
  static @Nullable Entry find(Family family, Context context, Name name) {
    Entry entry = context.keys.get(name);
    if (entry != null && entry.family() != family) {
      throw RespException.wrongType();
    }
    return entry;
  }

  /** As {@link #find}, for a command that would change the key or create it. */
  static @Nullable Entry toChange(Family family, Context context, Name name) {
    refuseListedFile(context, name);
    return find(family, context, name);
  }

  /** As {@link #refuseFile}, but does not check the disk for a key that exists. */
  static void refuseListedFile(Context context, Name name) {
    if (context.keys.get(name) == null || context.services.files().wasListed(name)) {
      refuseFile(context, name);
    }
  }

  /** Returns the key of any family, for a command that deletes it. Only a file is refused. */
  static @Nullable Entry toRemove(Context context, Name name) {
    Entry entry = context.keys.get(name);
    if (entry == null) {
      refuseFile(context, name);
    }
    return entry;
  }

  static void refuseFile(Context context, Name name) {
    if (context.services.files().exists(name)) {
      throw new RespException(
          "READONLY '" + name + "' is a file, which only lookups can use; replace it by a rename");
    }
  }

  /** Returns the key, after creating it if there is none and there is a config. */
  static FilterEntry toAdd(
      Family family, Context context, Name name, @Nullable FilterConfig config) {
    Entry entry = toChange(family, context, name);
    if (entry != null) {
      return entry.whole();
    }
    if (config == null) {
      throw notFound();
    }
    context.writer.make(Change.create(name, config, KeyHasher.DEFAULT_SEED, true));
    return context.keys.named(name).whole();
  }

  static void reserve(Context context, Name name, FilterConfig config, long seed) {
    if (toChange(config.family(), context, name) != null) {
      throw new RespException("ERR item exists");
    }
    context.writer.make(Change.create(name, config, seed, true));
  }

  /** Returns what was looked for, or refuses if it is missing. */
  static <T> T found(@Nullable T value) {
    if (value == null) {
      throw notFound();
    }
    return value;
  }

  static RespException notFound() {
    return new RespException("ERR not found");
  }
}
