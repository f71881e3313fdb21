package org.bitsieve.cli.sets;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.ThreadLocalRandom;
import org.bitsieve.Bitsieve;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code dedupe --approximate}: its flags, and its run. */
final class ApproximateDedupe {
  private static final double DEFAULT_FPP = 1e-6;
  private static final long DEFAULT_KEYS = 1_000_000;
  private static final long MAX_GUESSED_KEYS = 32_000_000;
  private static final int BYTES_PER_KEY = 48;

  @Option(
      names = "--approximate",
      description =
          "Remember lines in a growing filter: a few bytes per line, but each false positive drops a new line.")
  boolean enabled;

  @Option(
      names = "--fpp",
      paramLabel = "P",
      converter = Converters.Rate.class,
      description = "With --approximate: the highest share of new lines dropped (default: 1e-6).")
  @Nullable Double fpp;

  @Option(
      names = "--keys",
      paramLabel = "N",
      converter = Converters.Count.class,
      description =
          "With --approximate: the distinct lines expected (default: 1M, or more for large files).")
  @Nullable Long keys;

  @Option(
      names = "--window",
      paramLabel = "TIME",
      description =
          "With --approximate: print a line again if it was not seen for this long, such as 1h.")
  @Nullable Duration window;

  private @Nullable Duration ttl(DedupeJob job) {
    return window != null ? window : job.repeatAfter();
  }

  void check(boolean counting) {
    if (enabled && counting) {
      throw new IllegalArgumentException(
          "--repeated and --counts are exact; leave out --approximate");
    }
    if (!enabled && (fpp != null || keys != null || window != null)) {
      throw new IllegalArgumentException("--window, --fpp and --keys go with --approximate");
    }
  }

  /** Returns how many rows it printed. */
  long run(DedupeJob job, @Nullable Path state) throws IOException {
    try (OutputFile file = job.lock(state)) {
      MutableHashFilter seen =
          state != null && Files.exists(state)
              ? load(state, job)
              : create(job, state == null && ttl(job) == null ? roomFor(job) : DEFAULT_KEYS);
      return new NewRows(seen, job).run(file);
    }
  }

  /**
   * Growing costs more than the rest of the job, so a filter that is not kept starts large enough.
   */
  private static long roomFor(DedupeJob job) {
    long most = Math.min(MAX_GUESSED_KEYS, job.workspace().memory() / 16);
    return Math.max(DEFAULT_KEYS, Math.min(most, job.source().knownBytes() / BYTES_PER_KEY));
  }

  private MutableHashFilter create(DedupeJob job, long guess) {
    Workspace workspace = job.workspace();
    long capacity = keys == null ? guess : keys;
    double rate = fpp == null ? DEFAULT_FPP : fpp;
    // It is never merged, so it can have a seed that no order of the lines is related to.
    KeyHasher hasher = job.options().withSeed(ThreadLocalRandom.current().nextLong());
    Duration ttl = ttl(job);
    return ttl == null
        ? ScalableBloomFilter.create(capacity, rate, hasher, workspace)
        : ExpiringFilter.create(capacity, rate, ttl, InstantSource.system(), hasher, workspace);
  }

  private MutableHashFilter load(Path path, DedupeJob job) throws IOException {
    if (!(Bitsieve.load(path, job.workspace()) instanceof MutableHashFilter seen)) {
      throw new IllegalArgumentException(
          path + " was not made with --approximate; leave out that flag, or name another --state");
    }
    if (ttl(job) != null
        && !(seen instanceof ExpiringFilter expiring && expiring.ttl().equals(ttl(job)))) {
      throw new IllegalArgumentException(
          Text.format(
              "%s was not made with this %s; leave it out or name another --state",
              path, window != null ? "--window" : "--repeat-after"));
    }
    job.checkAgainst(path, seen);
    double rate = seen.health().fpp();
    if (rate > (fpp == null ? DEFAULT_FPP : fpp)) {
      throw new IllegalArgumentException(
          Text.format(
              "%s may drop up to %s of new lines; allow that with --fpp %2$s, or name another --state",
              path, Text.rate(rate)));
    }
    return seen;
  }
}
