package org.bitsieve.server.command;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.bitsieve.server.context.Context;
import org.bitsieve.server.keyspace.Entry;
import org.bitsieve.server.keyspace.Family;
import org.bitsieve.server.keyspace.FilterConfig;
import org.bitsieve.server.keyspace.FilterEntry;
import org.bitsieve.server.resp.Name;
import org.bitsieve.server.resp.Replies;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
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

  static void card(Context context, RespRequest request, Replies out) {
    long[] values = bloomValues(context, context.name(request, 1));
    if (values == null && context.services.settings().readOnly()) {
      throw OwnKeys.notFound();
    }
    out.integer(values == null ? 0 : values[FIELDS.indexOf("items")]);
  }

  static void bloom(Context context, RespRequest request, Replies out) {
    if (request.size() > 3) {
      throw RespException.arity("bf.info");
    }
    long[] values = OwnKeys.found(bloomValues(context, context.name(request, 1)));
    if (request.size() == 2) {
      out.map(values.length);
      for (int i = 0; i < values.length; i++) {
        field(LABELS.get(i), values[i], out);
      }
      return;
    }
    int index = FIELDS.indexOf(request.lowerCase(2));
    if (index < 0) {
      throw new RespException("Invalid information value");
    }
    if (out.protocol() == 2) {
      out.array(1);
      value(values[index], out);
    } else {
      out.map(1);
      field(LABELS.get(index), values[index], out);
    }
  }

  private static long @Nullable [] bloomValues(Context context, Name name) {
    Entry entry = OwnKeys.find(Family.BLOOM, context, name);
    if (entry != null) {
      return bloomValues(entry.whole());
    }
    Filter file = context.file(name);
    if (file == null) {
      return null;
    }
    Health health = file.health();
    int layers = file instanceof ScalableBloomFilter scalable ? scalable.layerCount() : 1;
    return new long[] {health.capacity(), health.bytes(), layers, health.keys(), NONE};
  }

  /**
   * The capacity and the number of filters follow RedisBloom's schedule, by the count of items. The
   * real filter has at most two tables.
   */
  private static long[] bloomValues(FilterEntry entry) {
    long items = entry.items();
    long first = entry.config.capacity();
    int expansion = entry.config.expansion();
    long layers = expansion == 1 ? Math.max(1, (items - 1) / first + 1) : 1;
    double capacity = (double) first * layers;
    for (double layer = capacity; expansion > 1 && capacity < (double) items; layers++) {
      layer *= expansion;
      capacity += layer;
    }
    return new long[] {
      (long) capacity, entry.size.stored(), layers, items, expansion == 0 ? NONE : expansion
    };
  }

  static void cuckoo(Context context, RespRequest request, Replies out) {
    Name name = context.name(request, 1);
    Entry found = OwnKeys.find(Family.CUCKOO, context, name);
    if (found == null) {
      throw context.services.files().exists(name) ? RespException.wrongType() : OwnKeys.notFound();
    }
    FilterEntry entry = found.whole();
    FilterConfig config = entry.config;
    long buckets = Math.max(1, config.capacity() / config.bucketSize());
    out.map(8);
    field("Size", entry.size.stored(), out);
    field("Number of buckets", Long.highestOneBit(2 * buckets - 1), out);
    field("Number of filters", ((CuckooFilter) entry.filter).layerCount(), out);
    field("Number of items inserted", entry.items(), out);
    field("Number of items deleted", entry.deleted(), out);
    field("Bucket size", config.bucketSize(), out);
    field("Expansion rate", config.expansion(), out);
    field("Max iterations", config.maxIterations(), out);
  }

  /** Tells how full a filter really is, and the rate of false positives that it gives now. */
  static void health(Family family, Context context, RespRequest request, Replies out) {
    Name name = context.name(request, 1);
    Entry entry = OwnKeys.find(family, context, name);
    Health health =
        entry != null ? entry.whole().health() : OwnKeys.found(context.file(name)).health();
    out.map(5);
    field("Distinct items", health.keys(), out);
    field("Capacity", health.capacity(), out);
    field("Fill", health.fill(), out);
    field("Error rate", health.currentFpp(), out);
    field("Max error rate", health.fpp(), out);
  }

  private static void field(String label, double value, Replies out) {
    out.status(label);
    out.decimal(new BigDecimal(value, new MathContext(6)).stripTrailingZeros().toPlainString());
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
