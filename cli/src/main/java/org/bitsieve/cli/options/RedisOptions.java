package org.bitsieve.cli.options;

import java.io.IOException;
import java.nio.file.Path;
import java.util.logging.LogManager;
import org.bitsieve.Bitsieve;
import org.bitsieve.filter.Filter;
import org.bitsieve.redis.RedisFilters;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that makes a command's FILE the name of a filter in Redis. */
public final class RedisOptions {
  public static final String DESCRIPTION =
      "Such as redis://host:6379; a password may be in $BITSIEVE_REDIS_PASSWORD.";

  @Option(
      names = "--redis",
      paramLabel = "URL",
      description = "FILE is the name of a filter in this Redis. " + DESCRIPTION)
  public @Nullable String url;

  /** What a command does with its filter; returns the exit status. */
  public interface Use {
    int apply(Filter filter) throws IOException;
  }

  public static RedisFilters connect(String url) {
    // Netty falls back to the JDK's logging, which would add lines to stderr.
    LogManager.getLogManager().reset();
    return RedisFilters.connect(url, System.getenv("BITSIEVE_REDIS_PASSWORD"));
  }

  public int with(String fileOrName, Use use) throws IOException {
    if (url == null) {
      return use.apply(Bitsieve.open(Path.of(fileOrName)));
    }
    try (RedisFilters redis = connect(url)) {
      return use.apply(redis.open(fileOrName));
    }
  }
}
