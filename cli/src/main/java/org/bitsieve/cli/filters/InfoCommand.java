package org.bitsieve.cli.filters;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.DenseBitmap;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Json;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.FormatOptions;
import org.bitsieve.cli.options.RedisOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.formats.ForeignFilter;
import org.bitsieve.key.KeyShape;
import org.bitsieve.redis.SharedBloomFilter;
import org.bitsieve.spi.StateFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Show a filter's kind, size, fill and error rate, and what it can do.",
    footer = {"  bitsieve info urls.sieve", "  bitsieve info urls.sieve --json"})
public final class InfoCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The filter.")
  String file = "";

  @Option(names = "--json", description = "Print a JSON object.")
  boolean json;

  @Mixin FormatOptions format = new FormatOptions();
  @Mixin RedisOptions redis = new RedisOptions();

  @Override
  public int run(Console console) throws IOException {
    return format.with(
        file,
        redis,
        false,
        filter -> {
          Health health =
              filter instanceof SharedBloomFilter shared ? shared.verify() : filter.health();
          if (json) {
            Json.print(console, out -> write(out, filter, health));
          } else {
            print(console, filter, health);
          }
          return 0;
        });
  }

  private static void print(Console console, Filter filter, Health health) throws IOException {
    boolean grows = filter instanceof MutableFilter mutable && mutable.grows();
    boolean exact = health.fpp() == 0 && !(filter instanceof ForeignFilter);
    boolean hasCeiling = !exact && !(filter instanceof ForeignFilter);
    String perKey =
        health.keys() == 0
            ? ""
            : Text.format(" (%.1f bits per key)", 8.0 * health.bytes() / health.keys());
    console.println("kind             " + filter.kind());
    console.println("commands         " + String.join(", ", commands(filter)));
    console.println("keys             " + Text.format(exact ? "%,d" : "about %,d", health.keys()));
    if (filter instanceof Bitmap) {
      console.println("form             " + form(filter));
    }
    if (hasCeiling) {
      console.println(
          "capacity         "
              + Text.format("%,d", health.capacity())
              + (grows ? "; grows when full" : ""));
    }
    if (filter instanceof ExpiringFilter expiring) {
      console.println(
          "keys last        "
              + Text.time(expiring.ttl())
              + ", and at most "
              + Text.time(expiring.slack())
              + " more");
    }
    if (filter instanceof SharedBloomFilter shared) {
      console.println("replicas         " + shared.replicas() + " must have each add");
    }
    if (hasCeiling) {
      console.println("full             " + Text.bar(health.fill()));
    }
    console.println("size             " + Text.bytes(health.bytes()) + perKey);
    String ceiling = hasCeiling ? " now, at most " + Text.rate(health.fpp()) : "";
    console.println(
        "false positives  " + (exact ? "none" : Text.rate(health.currentFpp()) + ceiling));
    if (!(filter instanceof ForeignFilter)) {
      console.println("key options      " + filter.hasher());
    }
    if (filter.hasher().shape() != null) {
      console.println("each key has     " + filter.hasher().shape());
    }
    String label = "runs";
    for (StateFile.Run run : runsOf(filter)) {
      Instant time = run.time();
      console.println(
          Text.format(
              "%-16s %-20s  %s",
              label,
              time == null ? "no time yet" : time.truncatedTo(ChronoUnit.SECONDS),
              Text.count(run.keys(), "key")));
      label = "";
    }
  }

  /** Returns none unless the filter is a state. */
  private static List<StateFile.Run> runsOf(Filter filter) {
    List<StateFile.Run> runs =
        filter instanceof ExactIndex index ? StateFile.runsOf(index) : List.of();
    return runs.stream().anyMatch(run -> run.time() != null) ? runs : List.of();
  }

  /** Returns the commands that take this filter to look up, change or read its keys. */
  private static List<String> commands(Filter filter) {
    boolean exact = filter instanceof ExactIndex;
    List<String> commands = new ArrayList<>(List.of("query"));
    if (exact || filter instanceof MutableFilter) {
      commands.add("add");
    }
    if (exact || filter instanceof RemovableFilter) {
      commands.add("remove");
    }
    if (exact || filter instanceof MergeableFilter) {
      commands.add("merge");
    }
    if (exact || filter instanceof Bitmap) {
      commands.addAll(List.of("export", "intersect", "subtract", "union"));
    }
    if (exact) {
      commands.addAll(List.of("build", "dedupe --state"));
    }
    return commands;
  }

  private static String form(Filter bitmap) {
    return bitmap instanceof DenseBitmap dense
        ? "dense, " + dense.min() + ".." + dense.max()
        : "compressed";
  }

  private static void write(JsonGenerator out, Filter filter, Health health) throws IOException {
    out.writeStartObject();
    out.writeStringField("kind", filter.kind());
    String[] commands = commands(filter).toArray(String[]::new);
    out.writeFieldName("commands");
    out.writeArray(commands, 0, commands.length);
    out.writeNumberField("keys", health.keys());
    out.writeNumberField("capacity", health.capacity());
    out.writeNumberField("fill", health.fill());
    out.writeNumberField("bytes", health.bytes());
    out.writeNumberField("fpp", health.fpp());
    out.writeNumberField("currentFpp", health.currentFpp());
    if (filter instanceof ScalableBloomFilter scalable) {
      out.writeNumberField("layers", scalable.layerCount());
    }
    if (filter instanceof ExpiringFilter expiring) {
      out.writeNumberField("ttlMillis", expiring.ttl().toMillis());
    }
    if (!(filter instanceof ForeignFilter)) {
      out.writeNumberField("seed", filter.hasher().seed());
      out.writeBooleanField("trim", filter.hasher().trims());
      out.writeBooleanField("ignoreCase", filter.hasher().ignoresCase());
      out.writeBooleanField("numeric", filter.hasher().isNumeric());
      if (filter.hasher().type() != null) {
        out.writeStringField("as", String.valueOf(filter.hasher().type()));
      }
    }
    KeyShape shape = filter.hasher().shape();
    if (shape != null) {
      out.writeNumberField("keyParts", shape.parts());
      out.writeFieldName("keyColumns");
      out.writeArray(shape.columns().toArray(String[]::new), 0, shape.columns().size());
    }
    if (filter instanceof ExactIndex) {
      out.writeArrayFieldStart("runs");
      for (StateFile.Run run : runsOf(filter)) {
        out.writeStartObject();
        out.writeStringField("time", Objects.toString(run.time(), null));
        out.writeNumberField("keys", run.keys());
        out.writeEndObject();
      }
      out.writeEndArray();
    }
    out.writeEndObject();
  }
}
