package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.RedisOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.RedisFilters;
import org.bitsieve.redis.Replacement;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Upload a bloom file to Redis, replacing the filter there while others use it.",
    footer = {
      "  bitsieve publish users.sieve --redis redis://cache --name users",
      "  bitsieve publish --create --keys 10M --redis redis://cache --name seen",
      "To replace a filter and lose no add, begin before reading the source:",
      "  id=$(bitsieve publish --begin --keys 20M --redis redis://db --name users)",
      "  dump-users | bitsieve build --keys 20M -o users.sieve",
      "  bitsieve publish users.sieve --begun $id --redis redis://db --name users"
    })
public final class PublishCommand extends Subcommand {
  @Parameters(arity = "0..1", paramLabel = "FILE", description = "A filter of kind bloom.")
  @Nullable Path file;

  @Option(
      names = "--redis",
      required = true,
      paramLabel = "URL",
      description = RedisOptions.DESCRIPTION)
  String url = "";

  @Option(
      names = "--name",
      required = true,
      paramLabel = "NAME",
      description = "The filter's name in Redis.")
  String name = "";

  @Option(names = "--create", description = "Create an empty filter, under a name that has none.")
  boolean create;

  @Option(
      names = "--begin",
      description = "Start a replacement, which gets all adds from now on, and print its id.")
  boolean begin;

  @Option(
      names = "--keys",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "The capacity, with --create (required) or --begin (default: unchanged).")
  @Nullable Long keys;

  @Option(
      names = "--fpp",
      paramLabel = "P",
      converter = Converters.Rate.class,
      description = "The rate, with --create (default: 0.01) or --begin (default: unchanged).")
  @Nullable Double fpp;

  @Option(
      names = "--begun",
      paramLabel = "ID",
      description = "Finish this replacement; FILE's source was read after it began.")
  @Nullable Long begun;

  @Option(
      names = "--drop-adds",
      description = "Replace the filter even if it has taken adds that FILE lacks.")
  boolean dropAdds;

  @Option(names = "--abort", description = "Abort the replacement that is in progress.")
  boolean abort;

  @Option(
      names = "--trust",
      description =
          "After a restart or failover of Redis: declare that it lost no key, and use its current replicas.")
  boolean trust;

  @Option(
      names = "--stopped",
      paramLabel = "HOST:PORT",
      description =
          "Declare that this former primary or replica, which does not answer, has stopped.")
  List<String> stopped = new ArrayList<>();

  @Option(
      names = "--replicas",
      paramLabel = "N",
      description = "Replicas that must have each add (default: all that appear).")
  @Nullable Integer replicas;

  @Override
  public int run(Console console) throws IOException {
    if (Stream.of(file != null, create, begin, abort, trust).filter(given -> given).count() != 1) {
      throw new IllegalArgumentException(
          "give one of FILE, --create, --begin, --abort and --trust");
    }
    if ((!create && !begin && (keys != null || fpp != null))
        || (file == null && (begun != null || dropAdds))) {
      throw new IllegalArgumentException(
          "--keys and --fpp go with --create or --begin; --begun and --drop-adds go with FILE");
    }
    try (RedisFilters connected = RedisOptions.connect(url)) {
      RedisFilters redis = replicas == null ? connected : connected.requiringReplicas(replicas);
      for (String address : stopped) {
        redis = redis.assumingStopped(address);
      }
      if (create) {
        if (keys == null) {
          throw new IllegalArgumentException("--create needs a capacity; give --keys");
        }
        redis.create(name, keys, fpp != null ? fpp : 0.01);
        console.note(Text.summary(name, redis.open(name)));
      } else if (file != null) {
        publish(redis, file);
        console.note(Text.summary(name, redis.open(name)));
      } else if (begin) {
        Filter now = redis.open(name);
        long capacity = keys != null ? keys : now.health().capacity();
        // Seed 0 was the default of earlier releases, and the file that follows has today's.
        KeyHasher hasher =
            now.hasher().seed() == 0 ? now.hasher().withSeed(KeyHasher.DEFAULT_SEED) : now.hasher();
        console.println(
            Long.toString(
                redis.begin(name, capacity, fpp != null ? fpp : now.health().fpp(), hasher).id()));
      } else if (trust) {
        redis.trust(name);
      } else {
        redis.abort(name);
      }
    } catch (IllegalStateException e) {
      throw new IllegalStateException(
          e.getMessage() + " (see --begin, --drop-adds and --abort)", e);
    }
    return 0;
  }

  private void publish(RedisFilters redis, Path source) throws IOException {
    if (begun == null) {
      redis.publish(name, source, dropAdds ? RedisFilters.Adds.DROP : RedisFilters.Adds.PROTECT);
    } else {
      Replacement replacement = redis.resume(name, begun);
      replacement.fill(source);
      replacement.commit();
    }
  }
}
