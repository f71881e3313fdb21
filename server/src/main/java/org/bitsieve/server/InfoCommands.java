package org.bitsieve.server;

import java.util.List;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.jspecify.annotations.Nullable;

/** The commands that describe one filter. */
final class InfoCommands {
  private static final List<String> FIELDS =
      List.of("capacity", "size", "filters", "items", "expansion");
  private static final List<String> LABELS =
      List.of(
          "Capacity", "Size", "Number of filters", "Number of items inserted", "Expansion rate");

  /** Stands for the expansion of a filter that does not grow. */
  private static final long NONE = -1;

  private InfoCommands() {}

  static void card(Session session, Request request, Replies out) {
    long[] values = bloomValues(session, request.name(1));
    if (values == null && session.services.settings().readOnly()) {
      throw OwnKeys.notFound();
    }
    out.integer(values == null ? 0 : values[FIELDS.indexOf("items")]);
  }

  static void bloom(Session session, Request request, Replies out) {
    if (request.size() > 3) {
      throw Refusal.arity("bf.info");
    }
    long[] values = bloomValues(session, request.name(1));
    if (values == null) {
      throw OwnKeys.notFound();
    }
    if (request.size() == 2) {
      out.map(values.length);
      for (int i = 0; i < values.length; i++) {
        field(LABELS.get(i), values[i], out);
      }
      return;
    }
    int index = FIELDS.indexOf(request.lowerCase(2));
    if (index < 0) {
      throw new Refusal("Invalid information value");
    }
    if (out.protocol() == 2) {
      out.array(1);
      value(values[index], out);
    } else {
      out.map(1);
      field(LABELS.get(index), values[index], out);
    }
  }

  private static long @Nullable [] bloomValues(Session session, Name name) {
    Entry entry = OwnKeys.find(Family.BLOOM, session, name);
    if (entry != null) {
      return bloomValues(entry.whole());
    }
    Filter file = session.file(name);
    if (file == null) {
      return null;
    }
    Health health = file.health();
    int layers = file instanceof ScalableBloomFilter scalable ? scalable.layerCount() : 1;
    return new long[] {health.capacity(), health.bytes(), layers, health.keys(), NONE};
  }

  /**
   * The capacity and the number of filters follow RedisBloom's schedule, by the count of items. The
   * real layers fill by their bits, and so grow a little later.
   */
  private static long[] bloomValues(FilterEntry entry) {
    long items = entry.items();
    long first = entry.recipe.capacity();
    int expansion = entry.recipe.expansion();
    long layers = expansion == 1 ? Math.max(1, (items - 1) / first + 1) : 1;
    double capacity = (double) first * layers;
    for (double layer = capacity; expansion > 1 && capacity < (double) items; layers++) {
      layer *= expansion;
      capacity += layer;
    }
    return new long[] {
      (long) capacity, entry.charged, layers, items, expansion == 0 ? NONE : expansion
    };
  }

  static void cuckoo(Session session, Request request, Replies out) {
    Name name = request.name(1);
    Entry found = OwnKeys.find(Family.CUCKOO, session, name);
    if (found == null) {
      throw session.services.files().exists(name) ? Refusal.wrongType() : OwnKeys.notFound();
    }
    FilterEntry entry = found.whole();
    Recipe recipe = entry.recipe;
    long buckets = Math.max(1, recipe.capacity() / recipe.bucketSize());
    out.map(8);
    field("Size", entry.charged, out);
    field("Number of buckets", Long.highestOneBit(2 * buckets - 1), out);
    field("Number of filters", ((CuckooFilter) entry.filter).layerCount(), out);
    field("Number of items inserted", entry.items(), out);
    field("Number of items deleted", entry.deleted(), out);
    field("Bucket size", recipe.bucketSize(), out);
    field("Expansion rate", recipe.expansion(), out);
    field("Max iterations", recipe.maxIterations(), out);
  }

  private static void field(String label, long value, Replies out) {
    out.status(label);
    value(value, out);
  }

  private static void value(long value, Replies out) {
    if (value == NONE) {
      out.nothing();
    } else {
      out.integer(value);
    }
  }
}
