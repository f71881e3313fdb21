package org.bitsieve.server.command;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.Keyspace;
import org.bitsieve.server.resp.Glob;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;

/** The commands that go through all names: the server's own, and the files'. */
final class ScanCommands {
  private static final int DEFAULT_COUNT = 10;

  private ScanCommands() {}

  static long count(Context context, int database) {
    Keyspace keys = context.keys;
    return keys.count(database)
        + context.services.files().list(database).stream().filter(n -> keys.get(n) == null).count();
  }

  static void size(Context context, RespRequest request, Replies out) {
    out.integer(count(context, context.client.database));
  }

  static void keys(Context context, RespRequest request, Replies out) {
    Glob pattern = new Glob(request.bytes(1));
    NavigableSet<Name> names = namesFrom(context, 0, Long.MAX_VALUE);
    list(names.stream().filter(name -> pattern.matches(name.bytes())).toList(), out);
  }

  static void scan(Context context, RespRequest request, Replies out) {
    long cursor = request.integer(1, 0, Long.MAX_VALUE, "ERR invalid cursor");
    long count = DEFAULT_COUNT;
    Predicate<Name> wanted = name -> true;
    for (int at = 2; at < request.size(); at += 2) {
      int value = at + 1;
      switch (value < request.size() && request.size() <= 8 ? request.lowerCase(at) : "") {
        case "count" ->
            count =
                request.integer(
                    value, 1, Long.MAX_VALUE, RespException.NOT_AN_INTEGER, RespException.SYNTAX);
        case "match" -> {
          Glob pattern = new Glob(request.bytes(value));
          wanted = wanted.and(name -> pattern.matches(name.bytes()));
        }
        case "type" -> wanted = wanted.and(name -> hasType(context, name, request.text(value)));
        default -> throw new RespException(RespException.SYNTAX);
      }
    }
    List<Name> page = new ArrayList<>();
    long next = 0;
    for (Name name : namesFrom(context, cursor, count)) {
      if (endsPage(page, count, name)) {
        next = name.position();
        break;
      }
      page.add(name);
    }
    out.array(2);
    out.bulk(Long.toString(next));
    list(page.stream().filter(wanted).toList(), out);
  }

  /** Names at one position share a page, since a cursor cannot tell them apart. */
  private static boolean endsPage(List<Name> page, long count, Name next) {
    return page.size() >= count && page.get(page.size() - 1).position() != next.position();
  }

  private static boolean hasType(Context context, Name name, String type) {
    Family family = KeyCommands.familyOf(context, name);
    return family != null && family.typeName.equalsIgnoreCase(type);
  }

  /** Returns the names from a position on: a page and one more of the keys', and of the files'. */
  private static NavigableSet<Name> namesFrom(Context context, long position, long count) {
    int database = context.client.database;
    NavigableSet<Name> names = new TreeSet<>();
    names.addAll(
        pageOf(
            context.keys.from(database, position).keySet(),
            count,
            name -> context.keys.get(name) != null));
    Set<Name> files =
        context.services.files().list(database).tailSet(Name.firstAt(database, position), true);
    names.addAll(pageOf(files, count, name -> true));
    return names;
  }

  private static List<Name> pageOf(Set<Name> sorted, long count, Predicate<Name> exists) {
    List<Name> page = new ArrayList<>();
    for (Name name : sorted) {
      if (exists.test(name)) {
        boolean last = endsPage(page, count, name);
        page.add(name);
        if (last) {
          break;
        }
      }
    }
    return page;
  }

  private static void list(List<Name> names, Replies out) {
    out.array(names.size());
    names.forEach(name -> out.bulk(name.bytes()));
  }
}
