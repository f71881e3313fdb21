package org.bitsieve.guard;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The thread that reads a change log. One read serves all who asked before it began. Thread-safe.
 */
final class LogFollower implements AutoCloseable {
  /*
   * It keeps its connection from one read to the next while they come without a break. Otherwise it
   * would queue behind the very lookups that it is there to stop. It never keeps it for long, so that
   * a small pool still serves others.
   */

  private static final Logger LOG = System.getLogger(CacheGuard.class.getName());
  private static final long SPACING = MILLISECONDS.toNanos(2);
  private static final long BREAK = MILLISECONDS.toNanos(10);
  private static final long MAX_HOLD = SECONDS.toNanos(1);
  private static final long PRUNE_PERIOD = SECONDS.toNanos(2);
  private static final long BUSY_PRUNE_PERIOD = MILLISECONDS.toNanos(100);
  private static final long RETRY_PAUSE = MILLISECONDS.toNanos(100);
  private static final Duration FIRST_LOCK_WAIT = Duration.ofMillis(50);
  private static final Duration MAX_LOCK_WAIT = Duration.ofSeconds(3);
  private static final Duration MAX_REPAIR_PAUSE = Duration.ofMinutes(20);
  private static final Duration MAX_SILENCE = Duration.ofSeconds(10);

  private final DataSource database;
  private final ChangeLog log;
  private final LogReader reader;
  private final long period;
  private final Thread thread = new Thread(this::run, "bitsieve-guard-log");

  /** The read that has been asked for and has not begun. */
  private final AtomicReference<@Nullable CompletableFuture<Void>> wanted = new AtomicReference<>();

  private volatile @Nullable Long lastSuccessBegan;
  private volatile boolean closed;

  // Used by the thread alone.
  private long began = System.nanoTime();
  private long upkeepDue = began;
  private Duration lockWait = Duration.ZERO;

  /** It reads when asked, and at least once in each period of so many nanoseconds. */
  LogFollower(DataSource database, ChangeLog log, LogReader reader, long period) {
    this.database = database;
    this.log = log;
    this.reader = reader;
    this.period = period;
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns a read that begins after this call. */
  CompletableFuture<Void> nextRead() {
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
  boolean isWithin(long nanos) {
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
          read(transaction.connection);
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

  private void read(Connection connection) throws SQLException {
    CompletableFuture<Void> read = begin();
    try {
      reader.read(connection);
      lastSuccessBegan = began;
      read.complete(null);
    } catch (SQLException | RuntimeException | Error e) {
      read.completeExceptionally(e);
      throw e;
    } finally {
      if (!connection.isClosed()) {
        connection.rollback();
        upkeep(connection, !read.isCompletedExceptionally());
      }
    }
  }

  private void upkeep(Connection connection, boolean whole) throws SQLException {
    ChangeLog.Fault fault = reader.fault();
    if (whole && !lockWait.isZero()) {
      lockWait = Duration.ZERO;
      upkeepDue = began;
    }
    if (began - upkeepDue < 0 || !(whole || (fault != null && fault.onlyForReplicas()))) {
      return;
    }
    try {
      if (whole) {
        upkeepDue = began + PRUNE_PERIOD;
        upkeepDue = log.prune(connection) ? began + BUSY_PRUNE_PERIOD : upkeepDue;
      } else {
        // A busy table needs a longer wait for its lock, so such attempts grow ever rarer.
        lockWait = Backoff.next(lockWait.multipliedBy(2), FIRST_LOCK_WAIT, MAX_REPAIR_PAUSE);
        upkeepDue = began + 3 * lockWait.toNanos();
        log.enableAlways(connection, Collections.min(List.of(lockWait, MAX_LOCK_WAIT)));
      }
    } catch (SQLException e) {
      // The role may only read. Writers prune too, and the status names a trigger's fault.
      LOG.log(Level.DEBUG, "the upkeep of a change log failed", e);
      connection.rollback();
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }
}
