package org.bitsieve.internal.changelog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.bitsieve.internal.scan.Transaction;
import org.jspecify.annotations.Nullable;

/**
 * The thread that reads a change log. One read serves all who asked before it began. Thread-safe.
 */
public final class LogFollower implements AutoCloseable {
  /*
   * It keeps its connection from one read to the next while they come without a break. Otherwise it
   * would queue behind the very lookups that it is there to stop. It never keeps it for long, so that
   * a small pool still serves others.
   */

  private static final long SPACING = MILLISECONDS.toNanos(2);
  private static final long BREAK = MILLISECONDS.toNanos(10);
  private static final long MAX_HOLD = SECONDS.toNanos(1);
  private static final long RETRY_PAUSE = MILLISECONDS.toNanos(100);
  private static final Duration MAX_SILENCE = Duration.ofSeconds(10);

  private final DataSource database;
  private final ChangeLog.Reader reader;
  private final long period;
  private final Thread thread = new Thread(this::run, "bitsieve-guard-log");

  /** The read that has been asked for and has not begun. */
  private final AtomicReference<@Nullable CompletableFuture<Void>> wanted = new AtomicReference<>();

  private volatile @Nullable Long lastSuccessBegan;
  private volatile boolean closed;

  // Used by the thread alone.
  private long began = System.nanoTime();

  /** It reads when asked, and at least once in each period of so many nanoseconds. */
  public LogFollower(DataSource database, ChangeLog.Reader reader, long period) {
    this.database = database;
    this.reader = reader;
    this.period = period;
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns a read that begins after this call. */
  public CompletableFuture<Void> nextRead() {
    CompletableFuture<Void> read = wanted.get();
    if (read != null) {
      return read;
    }
    CompletableFuture<Void> fresh = new CompletableFuture<>();
    read = wanted.compareAndExchange(null, fresh);
    LockSupport.unpark(thread);
    return read == null ? fresh : read;
  }

  /** Tells whether every key that was committed this long ago has been read. */
  public boolean isWithin(long nanos) {
    Long then = lastSuccessBegan;
    return then != null && System.nanoTime() - then <= nanos;
  }

  private void run() {
    while (!closed) {
      if (!isDueWithin(period)) {
        continue;
      }
      try (Transaction transaction = Transaction.withTimeout(database, MAX_SILENCE)) {
        long borrowed = System.nanoTime();
        do {
          read(transaction);
        } while (System.nanoTime() - borrowed < MAX_HOLD && isDueWithin(BREAK));
      } catch (SQLException | RuntimeException | Error e) {
        begin().completeExceptionally(e);
        pauseUntil(began + RETRY_PAUSE);
      }
    }
  }

  /** Waits until a read is due, and tells whether that came in time. */
  private boolean isDueWithin(long nanos) {
    pauseUntil(began + SPACING);
    for (long start = System.nanoTime(); !closed; ) {
      long now = System.nanoTime();
      if (wanted.get() != null || now - began >= period) {
        return true;
      } else if (now - start >= nanos) {
        return false;
      }
      LockSupport.parkNanos(Math.min(nanos - (now - start), period - (now - began)));
    }
    return false;
  }

  private void pauseUntil(long time) {
    for (long left; !closed && (left = time - System.nanoTime()) > 0; ) {
      LockSupport.parkNanos(left);
    }
  }

  private CompletableFuture<Void> begin() {
    began = System.nanoTime();
    return Objects.requireNonNullElseGet(wanted.getAndSet(null), CompletableFuture::new);
  }

  private void read(Transaction transaction) throws SQLException {
    CompletableFuture<Void> read = begin();
    Throwable failure = null;
    try {
      reader.read(transaction);
      lastSuccessBegan = began;
      read.complete(null);
    } catch (SQLException | RuntimeException | Error e) {
      failure = e;
      read.completeExceptionally(e);
      throw e;
    } finally {
      if (!transaction.connection.isClosed()) {
        transaction.connection.rollback();
        reader.upkeep(transaction, failure);
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
