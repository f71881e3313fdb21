package org.bitsieve.server;

import java.util.Locale;

/** The CF.* commands that write. The errors are RedisBloom's, word for word. */
final class CuckooCommands {
  private static final Recipe DEFAULT = Recipe.cuckoo(1024, 1, 2, 20);

  private CuckooCommands() {}

  static void reserve(Session session, Request request, Replies out) {
    if (request.size() % 2 == 0) {
      throw Refusal.arity("cf.reserve");
    }
    long capacity = request.integer(2, "Bad capacity");
    int iterations = option(request, "MAXITERATIONS", 1, 65535, DEFAULT.maxIterations());
    int bucketSize = option(request, "BUCKETSIZE", 1, 255, DEFAULT.bucketSize());
    int expansion = option(request, "EXPANSION", 0, Recipe.MAX_EXPANSION, DEFAULT.expansion());
    if (capacity < 2L * bucketSize) {
      throw new Refusal("Capacity must be in the range [2 * BUCKETSIZE, 1073741824]");
    }
    int rounded = expansion == 0 ? 0 : Integer.highestOneBit(2 * expansion - 1);
    OwnKeys.reserve(
        session, request.name(1), Recipe.cuckoo(capacity, rounded, bucketSize, iterations));
    out.ok();
  }

  private static int option(Request request, String name, int min, int max, int otherwise) {
    int at = request.indexOf(name.toLowerCase(Locale.ROOT), 3);
    if (at < 0) {
      return otherwise;
    }
    String unreadable = "Couldn't parse " + name;
    if (at == request.size() - 1) {
      throw new Refusal(unreadable);
    }
    String outOfRange = name + ": value must be in the range [" + min + ", " + max + "]";
    return (int) request.integer(at + 1, min, max, unreadable, outOfRange);
  }

  static void add(boolean onlyNew, Session session, Request request, Replies out) {
    try (Adder adder = new Adder(Family.CUCKOO, session, request, DEFAULT)) {
      int added = add(onlyNew, adder, 2);
      if (added < 0) {
        throw new Refusal("Filter is full");
      }
      out.bool(added > 0);
    }
  }

  /** Returns 1 if it was added, 0 if it need not be, and -1 if there is no room. */
  private static int add(boolean onlyNew, Adder adder, int index) {
    if (onlyNew && adder.contains(index)) {
      return 0;
    }
    return adder.add(index) == Adder.Outcome.FULL ? -1 : 1;
  }

  static void insert(boolean onlyNew, Session session, Request request, Replies out) {
    long capacity = DEFAULT.capacity();
    boolean creates = true;
    int at = 2;
    for (; at < request.size() - 1 && !request.is(at, "items"); at++) {
      switch (request.lowerCase(at)) {
        case "capacity" ->
            capacity =
                request.integer(
                    ++at,
                    2L * DEFAULT.bucketSize(),
                    Long.MAX_VALUE,
                    "Bad capacity",
                    "Capacity must be in the range [cf-bucket-size * 2, 1073741824]");
        case "nocreate" -> creates = false;
        default -> throw new Refusal("Unknown argument received");
      }
    }
    if (at >= request.size() - 1) {
      throw Refusal.arity(request.lowerCase(0));
    }
    Recipe recipe =
        Recipe.cuckoo(capacity, DEFAULT.expansion(), DEFAULT.bucketSize(), DEFAULT.maxIterations());
    try (Adder adder = new Adder(Family.CUCKOO, session, request, creates ? recipe : null)) {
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

  static void delete(Session session, Request request, Replies out) {
    Name name = request.name(1);
    OwnKeys.refuseListedFile(session, name);
    Entry entry = session.keys.get(name);
    if (entry == null || entry.family() != Family.CUCKOO) {
      throw new Refusal("Not found");
    }
    long hash = entry.whole().hash(request, 2);
    boolean present = entry.whole().filter.mightContainHash(hash);
    if (present) {
      session.writer.make(new Change.Remove(name, hash));
    }
    out.bool(present);
  }
}
