package org.bitsieve.server.command;

import java.util.Locale;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterConfig;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;

/** The CF.* commands that write. The errors are RedisBloom's, word for word. */
final class CuckooCommands {
  private CuckooCommands() {}

  static void reserve(Context context, RespRequest request, Replies out) {
    if (request.size() % 2 == 0) {
      throw RespException.arity("cf.reserve");
    }
    FilterConfig usual = context.services.defaults().cuckoo();
    long capacity = request.integer(2, "Bad capacity");
    int iterations =
        option(request, "MAXITERATIONS", 1, FilterConfig.MAX_ITERATIONS, usual.maxIterations());
    int bucketSize =
        option(request, "BUCKETSIZE", 1, FilterConfig.MAX_BUCKET_SIZE, usual.bucketSize());
    int expansion = option(request, "EXPANSION", 0, FilterConfig.MAX_EXPANSION, usual.expansion());
    if (capacity < 2L * bucketSize) {
      throw new RespException("Capacity must be in the range [2 * BUCKETSIZE, 1073741824]");
    }

    OwnKeys.reserve(
        context,
        context.name(request, 1),
        FilterConfig.cuckoo(capacity, expansion, bucketSize, iterations),
        KeyHasher.DEFAULT_SEED);
    out.ok();
  }

  private static int option(RespRequest request, String name, int min, int max, int otherwise) {
    int at = request.indexOf(name.toLowerCase(Locale.ROOT), 3);
    if (at < 0) {
      return otherwise;
    }
    String unreadable = "Couldn't parse " + name;
    if (at == request.size() - 1) {
      throw new RespException(unreadable);
    }
    String outOfRange = name + ": value must be in the range [" + min + ", " + max + "]";
    return (int) request.integer(at + 1, min, max, unreadable, outOfRange);
  }

  static void add(boolean onlyNew, Context context, RespRequest request, Replies out) {
    try (Adder adder =
        new Adder(Family.CUCKOO, context, request, context.services.defaults().cuckoo())) {
      int added = add(onlyNew, adder, 2);
      if (added < 0) {
        throw new RespException("Filter is full");
      }
      out.bool(added > 0);
    }
  }

  /** Returns 1 if it was added, 0 if it need not be, and -1 if the filter is full. */
  private static int add(boolean onlyNew, Adder adder, int index) {
    if (onlyNew && adder.contains(index)) {
      return 0;
    }
    return adder.add(index) == Adder.Outcome.FULL ? -1 : 1;
  }

  static void insert(boolean onlyNew, Context context, RespRequest request, Replies out) {
    FilterConfig usual = context.services.defaults().cuckoo();
    long capacity = usual.capacity();
    boolean creates = true;
    int at = 2;
    for (; at < request.size() - 1 && !request.is(at, "items"); at++) {
      switch (request.lowerCase(at)) {
        case "capacity" ->
            capacity =
                request.integer(
                    ++at,
                    2L * usual.bucketSize(),
                    Long.MAX_VALUE,
                    "Bad capacity",
                    "Capacity must be in the range [cf-bucket-size * 2, 1073741824]");
        case "nocreate" -> creates = false;
        default -> throw new RespException("Unknown argument received");
      }
    }
    if (at >= request.size() - 1) {
      throw RespException.arity(request.lowerCase(0));
    }
    FilterConfig config =
        FilterConfig.cuckoo(capacity, usual.expansion(), usual.bucketSize(), usual.maxIterations());
    try (Adder adder = new Adder(Family.CUCKOO, context, request, creates ? config : null)) {
      adder.replyForEach(
          at + 1,
          out,
          index -> {
            int added = add(onlyNew, adder, index);
            if (onlyNew || out.protocol() == 2) {
              out.integer(added);
            } else {
              out.bool(added > 0);
            }
          });
    }
  }

  static void delete(Context context, RespRequest request, Replies out) {
    Name name = context.name(request, 1);
    OwnKeys.refuseListedFile(context, name);
    Entry entry = context.keys.get(name);
    if (entry == null || entry.family() != Family.CUCKOO) {
      throw new RespException("Not found");
    }
    long hash = entry.whole().hash(request, 2);
    boolean present = entry.whole().filter.mightContainHash(hash);
    if (present) {
      context.writer.make(Change.remove(name, hash));
    }
    out.bool(present);
  }

  /** RedisBloom moves items out of later layers here. One table that expands has none to move. */
  static void compact(Context context, RespRequest request, Replies out) {
    if (KeyCommands.familyOf(context, context.name(request, 1)) != Family.CUCKOO) {
      throw new RespException("Cuckoo filter was not found");
    }
    out.ok();
  }
}
