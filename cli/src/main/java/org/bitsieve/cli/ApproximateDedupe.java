package org.bitsieve.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.bitsieve.Bitsieve;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.AtomicFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code dedupe --approximate}: its flags, and its run. */
final class ApproximateDedupe {
  /*
   * The state is saved only when every line in it has been delivered, so a failure can repeat lines
   * in the next run but never lose them. An endless pipe ends by a signal, so that saves it too.
   */
  private static final double DEFAULT_FPP = 1e-6;
  private static final long DEFAULT_KEYS = 1_000_000;

  @Option(
      names = "--approximate",
      description =
          "Remember lines in a growing filter: a few bytes a line, but a false positive drops one.")
  boolean enabled;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "With --approximate: carry the filter from run to run in this file.")
  @Nullable Path state;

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
      description = "With --approximate: the distinct lines expected (default: 1M).")
  @Nullable Long keys;

  @Option(
      names = "--window",
      paramLabel = "TIME",
      converter = Converters.Time.class,
      description =
          "With --approximate: print a line again once it has not come for this long, such as 1h.")
  @Nullable Duration window;

  /** Free only while the filter holds no line that is yet to be delivered. */
  private final Semaphore settled = new Semaphore(1, true);

  void check(boolean counting, @Nullable Path output) throws IOException {
    if (enabled && counting) {
      throw new IllegalArgumentException(
          "--repeated and --counts are exact; leave out --approximate");
    }
    if (!enabled && (state != null || fpp != null || keys != null || window != null)) {
      throw new IllegalArgumentException(
          "--state, --window, --fpp and --keys go with --approximate");
    }
    if (state != null && output != null && AtomicFile.isSame(state, output)) {
      throw new IllegalArgumentException("--state and -o name the same file; choose two");
    }
  }

  void run(Console console, Inputs source, Destination to, KeyHasher options, Workspace workspace)
      throws IOException {
    try (AtomicFile file = state == null ? null : AtomicFile.begin(state)) {
      MutableFilter seen =
          state != null && Files.exists(state)
              ? load(state, options, workspace)
              : create(options, workspace);
      if (file != null && to.isStdout()) {
        console.onStop(() -> saveIfSettled(seen, file));
      }
      source.read(chunk -> chunk, (chunk, same) -> printNew(seen, chunk.keys(), chunk.rows(), to));
      to.commit();
      if (file != null) {
        saveIfSettled(seen, file);
      }
    }
  }

  private MutableFilter create(KeyHasher options, Workspace workspace) {
    long capacity = keys == null ? DEFAULT_KEYS : keys;
    double rate = fpp == null ? DEFAULT_FPP : fpp;
    return window == null
        ? ScalableBloomFilter.create(capacity, rate, 2, options, workspace)
        : ExpiringFilter.create(capacity, rate, window, InstantSource.system(), options, workspace);
  }

  private MutableFilter load(Path path, KeyHasher options, Workspace workspace) throws IOException {
    if (!(Bitsieve.load(path, workspace) instanceof MutableFilter seen)) {
      throw new IllegalArgumentException(path + " takes no new keys; name another --state");
    }
    if (window != null
        && !(seen instanceof ExpiringFilter expiring && expiring.ttl().equals(window))) {
      throw new IllegalArgumentException(
          path + " was not made with this --window; leave it out or name another --state");
    }
    KeyHasher stored = seen.hasher();
    if ((options.trims() && !stored.trims())
        || (options.ignoresCase() && !stored.ignoresCase())
        || (fpp != null && seen.health().fpp() > fpp)) {
      throw new IllegalArgumentException(
          Text.format(
              "%s was made with other options (%s, rate %s); leave them out or name another --state",
              path, stored, Text.rate(seen.health().fpp())));
    }
    return seen;
  }

  private void printNew(MutableFilter seen, ByteSlices lines, ByteSlices rows, Destination to)
      throws IOException {
    boolean[] isNew = new boolean[lines.size()];
    // Not released on a failure, after which the state must not be saved.
    settled.acquireUninterruptibly();
    seen.add(lines, isNew);
    for (int i = 0; i < isNew.length; i++) {
      if (isNew[i]) {
        to.out().line(rows.data(), rows.offset(i), rows.length(i));
      }
    }
    to.deliver();
    settled.release();
  }

  /** Saves at most once, and stops all further lines. */
  private synchronized void saveIfSettled(MutableFilter seen, AtomicFile file) throws IOException {
    try {
      // A reader that has stalled must not keep Ctrl-C from working.
      if (file.isOpen() && settled.tryAcquire(2, TimeUnit.SECONDS)) {
        seen.writeTo(file.output());
        file.commit();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted before the state was saved", e);
    }
  }
}
