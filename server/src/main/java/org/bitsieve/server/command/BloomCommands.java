package org.bitsieve.server.command;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.journal.Change;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterConfig;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.jspecify.annotations.Nullable;

/**
 * The BF.* commands that write. The errors are RedisBloom's, word for word, except for TTL, SEED
 * and MERGE.
 */
final class BloomCommands {

  private static final long MAX_TTL_SECONDS = Duration.ofDays(365_000).toSeconds();

  private BloomCommands() {}

  static void reserve(Context context, RespRequest request, Replies out) {
    int seedAt = request.indexOf("seed", 4);
    if (request.size() > (seedAt < 0 ? 7 : 9) || seedAt == request.size() - 1) {
      throw RespException.arity("bf.reserve");
    }
    double error =
        FilterConfig.errorRate(
            request,
            2,
            "ERR bad error rate",
            "ERR error rate must be in the range (0.000000, 1.000000)");
    long capacity =
        request.integer(
            3,
            1,
            Long.MAX_VALUE,
            "ERR bad capacity",
            "ERR capacity must be in the range [1, 1073741824]");
    boolean fixed = request.indexOf("nonscaling", 4) >= 0;
    int expansion = fixed ? 0 : context.services.defaults().bloom().expansion();
    int expansionAt = request.indexOf("expansion", 4);
    if (expansionAt == request.size() - 1) {
      throw new RespException("ERR no expansion");
    }
    if (expansionAt >= 0) {
      expansion =
          expansion(
              request,
              expansionAt + 1,
              "ERR bad expansion",
              "ERR expansion must be in the range [0, 32768]");
    }
    if (fixed && expansion != 0) {
      throw new RespException("Nonscaling filters cannot expand");
    }
    long ttl = ttlMillis(request, fixed || expansionAt >= 0);
    long seed = seedAt < 0 ? KeyHasher.DEFAULT_SEED : request.integer(seedAt + 1, "ERR bad seed");
    OwnKeys.reserve(
        context,
        context.name(request, 1),
        FilterConfig.bloom(capacity, error, expansion, ttl),
        seed);
    out.ok();
  }

  private static long ttlMillis(RespRequest request, boolean hasOtherOption) {
    int at = request.indexOf("ttl", 4);
    if (at < 0) {
      return 0;
    }
    if (hasOtherOption) {
      throw new RespException("ERR TTL cannot be combined with EXPANSION or NONSCALING");
    }
    String bad = "ERR TTL needs a number of seconds, from 1 to " + MAX_TTL_SECONDS;
    if (at == request.size() - 1) {
      throw new RespException(bad);
    }
    return 1000 * request.integer(at + 1, 1, MAX_TTL_SECONDS, bad);
  }

  private static int expansion(
      RespRequest request, int index, String unreadable, String outOfRange) {
    return (int) request.integer(index, 0, FilterConfig.MAX_EXPANSION, unreadable, outOfRange);
  }

  static void add(Context context, RespRequest request, Replies out) {
    try (Adder adder =
        new Adder(Family.BLOOM, context, request, context.services.defaults().bloom())) {
      out.bool(isNew(adder.add(2)));
    }
  }

  static void addMany(Context context, RespRequest request, Replies out) {
    addFrom(2, context.services.defaults().bloom(), context, request, out);
  }

  static void insert(Context context, RespRequest request, Replies out) {
    FilterConfig usual = context.services.defaults().bloom();
    long capacity = usual.capacity();
    double error = usual.error();
    int expansion = usual.expansion();
    boolean fixed = false;
    boolean creates = true;
    int at = 2;
    for (; at < request.size() - 1 && !request.is(at, "items"); at++) {
      switch (request.lowerCase(at)) {
        case "capacity" -> capacity = request.integer(++at, 1, Long.MAX_VALUE, "Bad capacity");
        case "error" ->
            error = FilterConfig.errorRate(request, ++at, "Bad error rate", "Bad error rate");
        case "expansion" -> expansion = expansion(request, ++at, "Bad expansion", "Bad expansion");
        case "nonscaling" -> fixed = true;
        case "nocreate" -> creates = false;
        default -> throw new RespException("Unknown argument received");
      }
    }
    if (at >= request.size() - 1) {
      throw RespException.arity("bf.insert");
    }
    FilterConfig config =
        creates ? FilterConfig.bloom(capacity, error, fixed ? 0 : expansion, 0) : null;
    addFrom(at + 1, config, context, request, out);
  }

  private static void addFrom(
      int first, @Nullable FilterConfig config, Context context, RespRequest request, Replies out) {
    try (Adder adder = new Adder(Family.BLOOM, context, request, config)) {
      adder.replyForEach(first, out, index -> out.bool(isNew(adder.add(index))));
    }
  }

  private static boolean isNew(Adder.Outcome outcome) {
    if (outcome == Adder.Outcome.FULL) {
      throw new RespException("ERR non scaling filter is full");
    }
    return outcome == Adder.Outcome.NEW;
  }

  /** BF.MERGE destination source... */
  static void merge(Context context, RespRequest request, Replies out) {
    Name destination = context.name(request, 1);
    Set<Name> parts = new LinkedHashSet<>();
    for (int i = 1; i < request.size(); i++) {
      Name name = context.name(request, i);
      if (OwnKeys.toChange(Family.BLOOM, context, name) != null) {
        parts.add(name);
      } else if (i > 1) {
        throw OwnKeys.notFound();
      }
    }
    String remedy = "; reserve them alike, with one SEED and the capacity for all their items";
    try {
      context.writer.make(Change.merge(destination, List.copyOf(parts)));
    } catch (IllegalArgumentException | FilterFullException e) {
      throw new RespException("ERR cannot merge: " + e.getMessage() + remedy);
    }
    out.ok();
  }
}
