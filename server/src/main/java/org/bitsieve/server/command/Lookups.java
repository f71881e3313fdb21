package org.bitsieve.server.command;

import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterEntry;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.Request;
import org.jspecify.annotations.Nullable;

/** The commands that ask whether items are present. */
final class Lookups {
  private Lookups() {}

  static void one(Family family, Context context, Request request, Replies out) {
    Target target = Target.forLookup(family, context, context.name(request, 1));
    byte[] data = request.data();
    out.bool(target.mightContain(data, request.offset(2), request.length(2)));
  }

  static void many(Family family, Context context, Request request, Replies out) {
    boolean[] answers =
        Target.forLookup(family, context, context.name(request, 1)).mightContain(request.from(2));
    out.array(answers.length);
    for (boolean answer : answers) {
      out.bool(answer);
    }
  }

  static void count(Context context, Request request, Replies out) {
    Target target = Target.forLookup(Family.CUCKOO, context, context.name(request, 1));
    byte[] item = request.bytes(2);
    FilterEntry own = target.own();
    out.integer(copies(own == null ? null : own.filter, item) + copies(target.file(), item));
  }

  private static long copies(@Nullable Filter filter, byte[] item) {
    if (filter instanceof CuckooFilter cuckoo) {
      return cuckoo.countHash(cuckoo.hasher().hash(item, 0, item.length));
    }
    return filter != null && filter.mightContain(item) ? 1 : 0;
  }
}
