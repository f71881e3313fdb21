package org.bitsieve.server.command;

import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterEntry;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.jspecify.annotations.Nullable;

/** The commands that ask whether items are present. */
final class LookupCommands {
  private LookupCommands() {}

  static void one(Family family, Context context, RespRequest request, Replies out) {
    Target target = Target.forLookup(family, context, context.name(request, 1));
    byte[] data = request.data();
    out.bool(target.mightContain(data, request.offset(2), request.length(2)));
  }

  static void many(Family family, Context context, RespRequest request, Replies out) {
    boolean[] answers =
        Target.forLookup(family, context, context.name(request, 1)).mightContain(request.from(2));
    out.array(answers.length);
    for (boolean answer : answers) {
      out.bool(answer);
    }
  }

  static void count(Context context, RespRequest request, Replies out) {
    Target target = Target.forLookup(Family.CUCKOO, context, context.name(request, 1));
    byte[] item = request.bytes(2);
    FilterEntry own = target.own();
    out.integer(copies(own == null ? null : own.filter, item) + copies(target.file(), item));
  }

  private static long copies(@Nullable Filter filter, byte[] item) {
    if (filter instanceof CuckooFilter cuckoo && cuckoo.hasher().type() == null) {
      return cuckoo.countHash(cuckoo.hasher().hash(item, 0, item.length));
    }
    return filter != null && filter.mightContain(item) ? 1 : 0;
  }

  /**
   * What a name stands for: a key of the server's own, a file, or neither. It is both if a file was
   * put where a key already was, and then an item is present if either has it.
   */
  private record Target(@Nullable FilterEntry own, @Nullable Filter file) {
    /**
     * As in RedisBloom, a missing key or one of the other family is empty. A read-only server
     * refuses a missing key.
     */
    static Target forLookup(Family family, Context context, Name name) {
      boolean strict = context.services.settings().readOnly();
      Entry entry = context.keys.get(name);
      FilterEntry own = entry != null && entry.family() == family ? entry.whole() : null;
      Filter file =
          own == null || context.services.files().wasListed(name) ? context.file(name) : null;
      if (strict && own == null && file == null) {
        throw entry == null ? OwnKeys.notFound() : RespException.wrongType();
      }
      return new Target(own, file);
    }

    boolean mightContain(byte[] data, int offset, int length) {
      return (own != null && own.mightContain(data, offset, length))
          || (file != null && file.mightContain(data, offset, length));
    }

    boolean[] mightContain(ByteSlices items) {
      boolean[] answers = new boolean[items.size()];
      if (own != null && file != null) {
        for (int i = 0; i < answers.length; i++) {
          answers[i] = mightContain(items.data(), items.offset(i), items.length(i));
        }
      } else if (own != null) {
        own.mightContain(items, answers);
      } else if (file != null) {
        file.mightContain(items, answers);
      }
      return answers;
    }
  }
}
