package org.bitsieve.server.command;

import org.bitsieve.server.context.Context;
import org.bitsieve.server.context.RespCommand;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;

/** The commands for a whole key's time to live. Each unit is in milliseconds. */
final class ExpiryCommands {
  private ExpiryCommands() {}

  /** The time counts from now if it is relative, and else from 1970. */
  static RespCommand.Handler set(long unit, boolean relative) {
    return (context, request, out) ->
        out.integer(expire(context, request, origin(context, relative), unit) ? 1 : 0);
  }

  private static long origin(Context context, boolean relative) {
    return relative ? context.keys.clock.millis() : 0;
  }

  private static boolean expire(Context context, RespRequest request, long origin, long unit) {
    long most = (Entry.NEVER - 1 - origin) / unit;
    String invalid = "ERR invalid expire time in '" + request.lowerCase(0) + "' command";
    long deadline =
        origin + unit * request.integer(2, -most, most, RespException.NOT_AN_INTEGER, invalid);
    Name name = context.name(request, 1);
    Entry entry = OwnKeys.toRemove(context, name);
    long old = entry == null ? Entry.NEVER : entry.deadline;
    boolean allowed = entry != null;
    for (int i = 3; i < request.size(); i++) {
      allowed &=
          switch (request.lowerCase(i)) {
            case "nx" -> old == Entry.NEVER;
            case "xx" -> old != Entry.NEVER;
            case "gt" -> deadline > old;
            case "lt" -> deadline < old;
            default -> throw new RespException("ERR Unsupported option " + request.text(i));
          };
    }
    if (allowed) {
      context.writer.make(
          deadline <= context.keys.clock.millis()
              ? Change.delete(name)
              : Change.expire(name, deadline));
    }
    return allowed;
  }

  static void persist(Context context, RespRequest request, Replies out) {
    Entry entry = context.keys.get(context.name(request, 1));
    boolean expires = entry != null && entry.deadline != Entry.NEVER;
    if (expires) {
      context.writer.make(Change.expire(context.name(request, 1), Entry.NEVER));
    }
    out.integer(expires ? 1 : 0);
  }

  static RespCommand.Handler get(long unit, boolean relative) {
    return (context, request, out) -> {
      Entry entry = context.keys.get(context.name(request, 1));
      long deadline = entry == null ? Entry.NEVER : entry.deadline;
      if (deadline != Entry.NEVER) {
        long millis = Math.max(0, deadline - origin(context, relative));
        out.integer(Long.divideUnsigned(millis + unit / 2, unit));
      } else {
        out.integer(
            entry != null || context.services.files().exists(context.name(request, 1)) ? -1 : -2);
      }
    };
  }
}
