package org.bitsieve;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.base.Daemon;
import org.bitsieve.internal.disk.MappingScope;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.FileVersion;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * A filter that switches to the new file whenever its file is replaced; see {@link
 * Bitsieve#watch(Path)}.
 *
 * <p>The whole new file is verified before the switch, and no lookup fails or waits meanwhile. If
 * the file is damaged or missing, the last valid filter stays in use. That is logged through {@link
 * System.Logger}, and shown by {@link #status}. Until there has been a valid file, lookups throw
 * {@link FilterUnavailableException}.
 *
 * <p>A file of up to a third of the workspace's memory is loaded. A larger one is mapped, so it
 * must be replaced by a rename. From Java 22 on, the old file is unmapped at once. Older JDKs unmap
 * a file only during garbage collection, so there the switch calls {@link System#gc}.
 */
public final class WatchedFilter implements Filter, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(WatchedFilter.class.getName());

  /** A file that failed may have failed for a passing reason, such as a lack of memory. */
  private static final int LOOKS_PER_RETRY = 60;

  /**
   * The state of the watch.
   *
   * @param swaps how often it has switched to a new file
   * @param since when the filter in use was read; with none yet, when the watch began
   * @param failure why the current file is not in use; empty if it is in use
   */
  public record Status(long swaps, Instant since, Optional<Exception> failure) {}

  interface Reader {
    Filter read(long bytes, MappingScope scope) throws IOException;
  }

  private final Path path;
  private final Reader reader;
  private final ScheduledExecutorService thread = Daemon.named("bitsieve-watch");

  /** Shared while a filter is written out, which cannot be tried again as a lookup can. */
  private final ReadWriteLock unmapping = new ReentrantReadWriteLock();

  /** Null until the first file is read, and once closed. */
  private volatile @Nullable Filter current;

  private volatile Status status = new Status(0, Instant.now(), Optional.empty());
  private volatile boolean closed;

  // Guarded by this.
  private MappingScope scope = new MappingScope();
  private @Nullable FileVersion inUse;
  private @Nullable FileVersion refused;
  private int looksSinceRefusal;

  private WatchedFilter(Path path, Reader reader) throws IOException {
    this.path = path;
    this.reader = reader;
    try {
      use(FileVersion.ofContent(path), 0);
    } catch (NoSuchFileException e) {
      report(e);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A look reports its own failure.
  static WatchedFilter start(Path path, Duration period, Reader reader) throws IOException {
    if (period.toMillis() < 1) {
      throw new IllegalArgumentException("the period must be at least 1 ms, not " + period);
    }
    WatchedFilter watch = new WatchedFilter(path, reader);
    watch.thread.scheduleWithFixedDelay(
        () -> watch.look(false), period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    return watch;
  }

  private void use(FileVersion version, long swaps) throws IOException {
    version.awaitNextTick();
    MappingScope next = new MappingScope();
    Filter filter;
    try {
      filter = reader.read(version.bytes(), next);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      next.close();
      throw e;
    }
    replace(filter, next);
    inUse = version;
    status = new Status(swaps, Instant.now(), Optional.empty());
  }

  /** Checks the file now, and returns the resulting status. */
  public Status refresh() {
    look(true);
    return status;
  }

  public Status status() {
    return status;
  }

  private synchronized void look(boolean retry) {
    if (closed) {
      return;
    }
    try {
      FileVersion found = FileVersion.ofContent(path);
      if (found.equals(inUse)) {
        status = new Status(status.swaps, status.since, Optional.empty());
      } else if (retry || !found.equals(refused) || ++looksSinceRefusal >= LOOKS_PER_RETRY) {
        refused = found;
        looksSinceRefusal = 0;
        use(found, status.swaps + 1);
        refused = null;
      }
    } catch (IOException | RuntimeException e) {
      report(e);
    } catch (OutOfMemoryError e) {
      report(new IOException("there is no memory for the new " + path, e));
    }
  }

  private void report(Exception failure) {
    if (!status.failure.map(Exception::toString).equals(Optional.of(failure.toString()))) {
      String doing = inUse == null ? "Waiting for " : "Keeping the last good filter of ";
      LOG.log(System.Logger.Level.WARNING, doing + path + ": " + failure);
    }
    status = new Status(status.swaps, status.since, Optional.of(failure));
  }

  private void replace(@Nullable Filter filter, MappingScope next) {
    current = filter;
    unmapping.writeLock().lock();
    try {
      scope.close();
    } finally {
      scope = next;
      unmapping.writeLock().unlock();
    }
  }

  private Filter current() {
    Filter filter = current;
    if (filter == null) {
      throw closed
          ? new FilterUnavailableException("the watch of " + path + " is closed", null)
          : new FilterUnavailableException(
              "there is no valid filter at " + path + " yet; save one there",
              status.failure.orElse(null));
    }
    return filter;
  }

  /** Asks the filter in use, and the next one if that was unmapped during the call. */
  @SuppressWarnings("ReferenceEquality")
  private <T> T ask(Function<Filter, T> question) {
    while (true) {
      Filter filter = current();
      try {
        return question.apply(filter);
      } catch (RuntimeException e) {
        if (filter == current) {
          throw e;
        }
      }
    }
  }

  private void askAll(Consumer<Filter> batch) {
    ask(
        filter -> {
          batch.accept(filter);
          return true;
        });
  }

  @Override
  public boolean mightContain(long key) {
    return ask(filter -> filter.mightContain(key));
  }

  @Override
  public boolean mightContain(byte[] key, int offset, int length) {
    return ask(filter -> filter.mightContain(key, offset, length));
  }

  @Override
  public void mightContain(long[] keys, boolean[] answers) {
    askAll(filter -> filter.mightContain(keys, answers));
  }

  @Override
  public void mightContain(ByteSlices keys, boolean[] answers) {
    askAll(filter -> filter.mightContain(keys, answers));
  }

  @Override
  public void mightContain(List<? extends CharSequence> keys, boolean[] answers) {
    askAll(filter -> filter.mightContain(keys, answers));
  }

  @Override
  public String kind() {
    return ask(Filter::kind);
  }

  @Override
  public KeyHasher hasher() {
    return ask(Filter::hasher);
  }

  @Override
  public Health health() {
    return ask(Filter::health);
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    unmapping.readLock().lock();
    try {
      current().writeTo(out);
    } finally {
      unmapping.readLock().unlock();
    }
  }

  /**
   * Stops watching and releases the file. Lookups then throw {@link FilterUnavailableException}.
   */
  @Override
  public synchronized void close() {
    closed = true;
    thread.shutdownNow();
    replace(null, scope);
  }
}
