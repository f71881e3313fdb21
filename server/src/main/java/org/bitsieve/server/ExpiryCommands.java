package org.bitsieve.server;

/** The commands for a whole key's time to live. Each unit is in milliseconds. */
final class ExpiryCommands {
  private ExpiryCommands() {}

  static Command.Handler after(long unit) {
    return (session, request, out) ->
        out.integer(expire(session, request, session.keys.clock.millis(), unit) ? 1 : 0);
  }

  static Command.Handler at(long unit) {
    return (session, request, out) -> out.integer(expire(session, request, 0, unit) ? 1 : 0);
  }

  private static boolean expire(Session session, Request request, long origin, long unit) {
    long most = (Entry.NEVER - 1 - origin) / unit;
    String invalid = "ERR invalid expire time in '" + request.lowerCase(0) + "' command";
    long deadline =
        origin + unit * request.integer(2, -most, most, Refusal.NOT_AN_INTEGER, invalid);
    Name name = request.name(1);
    Entry entry = OwnKeys.toRemove(session, name);
    long old = entry == null ? Entry.NEVER : entry.deadline;
    boolean allowed = entry != null;
    for (int i = 3; i < request.size(); i++) {
      allowed &=
          switch (request.lowerCase(i)) {
            case "nx" -> old == Entry.NEVER;
            case "xx" -> old != Entry.NEVER;
            case "gt" -> deadline > old;
            case "lt" -> deadline < old;
            default -> throw new Refusal("ERR Unsupported option " + request.text(i));
          };
    }
    if (allowed) {
      session.writer.make(
          deadline <= session.keys.clock.millis()
              ? new Change.Delete(name)
              : new Change.Expire(name, deadline));
    }
    return allowed;
  }

  static void persist(Session session, Request request, Replies out) {
    Entry entry = session.keys.get(request.name(1));
    boolean expires = entry != null && entry.deadline != Entry.NEVER;
    if (expires) {
      session.writer.make(new Change.Expire(request.name(1), Entry.NEVER));
    }
    out.integer(expires ? 1 : 0);
  }

  static Command.Handler left(long unit) {
    return (session, request, out) -> {
      Entry entry = session.keys.get(request.name(1));
      long deadline = entry == null ? Entry.NEVER : entry.deadline;
      if (deadline != Entry.NEVER) {
        out.integer((Math.max(0, deadline - session.keys.clock.millis()) + unit / 2) / unit);
      } else {
        out.integer(entry != null || session.services.files().exists(request.name(1)) ? -1 : -2);
      }
    };
  }
}
