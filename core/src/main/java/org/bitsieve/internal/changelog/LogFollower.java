package org.bitsieve.internal.changelog;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.bitsieve.internal.rebuild.Backoff;
import org.bitsieve.internal.scan.KeyColumns;
import org.bitsieve.internal.scan.Session;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Decides when one guard reads its change log. A read serves all who asked before it began, so it
 * waits a little for more of them. Thread-safe.
 */
public final class LogFollower implements AutoCloseable {
  /** How long lookups gather. With the read itself, they wait less than 10 ms. */
  private static final long GATHER = MICROSECONDS.toNanos(8500);

  /** So many lookups make a read's cost negligible. */
  private static final int PLENTY = 128;

  /** Callers that are all back this soon after a read are the only ones, so none is waited for. */
  private static final long RETURN = MILLISECONDS.toNanos(1);

  private static final long SPACING = MILLISECONDS.toNanos(2);

  private static final Duration MIN_RETRY_PAUSE = Duration.ofMillis(50);
  private static final Duration MAX_RETRY_PAUSE = Duration.ofSeconds(12);

  /** A connection that takes longer may be held by a lookup that waits. */
  private static final long MAX_BORROW = MILLISECONDS.toNanos(50);

  private static final long MAX_WAIT = MILLISECONDS.toNanos(250);
  private static final long STALLED = SECONDS.toNanos(1);

  /** A read that has been asked for. */
  private static final class Read {
    final CompletableFuture<Void> done = new CompletableFuture<>();
    final AtomicInteger lookups = new AtomicInteger();
    final long askedAt = System.nanoTime();
    volatile boolean isUrgent;
  }

  private final KeyColumns column;
  private final ChangeLog.Reader reader;
  private final Demand demand = new Demand();
  private final AtomicReference<@Nullable Read> wanted = new AtomicReference<>();
  private final FollowerThread thread;
  private volatile boolean closed;

  // Of the last read, and written by the thread alone.
  private volatile long began = System.nanoTime();
  private volatile long ended = began;
  private volatile int served;
  private volatile @Nullable Throwable failure;
  private volatile @Nullable Long lastSuccessBegan;
  private Duration retryPause = Duration.ZERO;
  private @Nullable Read running;

  public LogFollower(KeyColumns column, ChangeLog.Reader reader) {
    this.column = column;
    this.reader = reader;
    thread = FollowerThread.join(column.database, this);
  }

  /** Tells whether every key that was committed before this {@code nanoTime} has been read. */
  public boolean hasReadUpTo(long time) {
    Long then = lastSuccessBegan;
    return then != null && then - time >= 0;
  }

  public boolean isAheadOfCommits() {
    return reader.isAheadOfCommits();
  }

  /** Counts lookups that a read could deny, and tells whether waiting for one pays. */
  public boolean isWorthWaiting(int lookups) {
    return demand.pays(lookups, GATHER);
  }

  /** The same, for a read that serves the lookups of so long a time after it. */
  public boolean isWorthReading(int lookups, long nanos) {
    return demand.pays(lookups, nanos);
  }

  /** Asks for a read soon, unless one has begun since this {@code nanoTime}. */
  public void refreshSince(long time) {
    if (began - time < 0) {
      ask(0, /* urgent= */ true);
    }
  }

  private Read ask(int lookups, boolean urgent) {
    Read read = wanted.get();
    boolean wakes = read == null;
    if (read == null) {
      Read fresh = new Read();
      read = Objects.requireNonNullElse(wanted.compareAndExchange(null, fresh), fresh);
    }
    int count = read.lookups.addAndGet(lookups);
    boolean areAllBack = count > 1 && count >= served && System.nanoTime() - ended < RETURN;
    if (!read.isUrgent && (urgent || areAllBack || count >= PLENTY)) {
      read.isUrgent = true;
      wakes = true;
    }
    if (wakes) {
      thread.wake();
    }
    return read;
  }

  /**
   * Waits for a read that begins after this call. Returns false if there is no connection for it.
   *
   * @throws FilterUnavailableException if it fails or is slow
   */
  public boolean awaitRead(int lookups, boolean urgent) {
    if (thread.borrowingNanos() > MAX_BORROW) {
      return false;
    }
    Read read = ask(lookups, urgent);
    for (long waited = 0; !await(read, MAX_BORROW); waited += MAX_BORROW) {
      if (thread.borrowingNanos() >= 0 || Thread.currentThread().isInterrupted()) {
        return false;
      } else if (waited >= MAX_WAIT) {
        throw slow();
      }
    }
    return true;
  }

  /** As {@link #awaitRead}, but it also waits for a connection. */
  public void awaitRead(Duration limit) {
    if (!await(ask(0, /* urgent= */ true), limit.toNanos())) {
      throw slow();
    }
  }

  private static boolean await(Read read, long nanos) {
    try {
      read.done.get(nanos, NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException e) {
      throw unavailable(Objects.requireNonNull(e.getCause()));
    }
  }

  /** Throws if the last read failed, or the next is stuck. */
  public void checkHealthy() {
    Throwable last = failure;
    if (last != null) {
      throw unavailable(last);
    } else if (Math.max(thread.borrowingNanos(), thread.readingNanos()) > STALLED) {
      throw slow();
    }
  }

  private static FilterUnavailableException unavailable(Throwable cause) {
    return new FilterUnavailableException(
        Objects.requireNonNullElse(cause.getMessage(), cause.toString()), cause);
  }

  private static FilterUnavailableException slow() {
    return new FilterUnavailableException("the change log was not read in time", null);
  }

  boolean isWanted() {
    return wanted.get() != null;
  }

  long nanosUntilDue() {
    Read read = wanted.get();
    long due;
    if (read != null) {
      due = read.isUrgent ? began + SPACING : read.askedAt + GATHER;
    } else {
      due = ended + (failure != null ? retryPause : reader.idlePeriod()).toNanos();
    }
    return due - System.nanoTime();
  }

  void read(Session session) throws SQLException {
    began = System.nanoTime();
    Read read = Objects.requireNonNullElseGet(wanted.getAndSet(null), Read::new);
    running = read;
    session.countIn(column.queries);
    double cost;
    try {
      cost = reader.read(session);
    } finally {
      if (closed) {
        reader.close();
      }
    }
    lastSuccessBegan = began;
    failure = null;
    retryPause = Duration.ZERO;
    served = read.lookups.get();
    demand.report(cost, served);
    ended = System.nanoTime();
    running = null;
    read.done.complete(null);
    reader.upkeep(session);
  }

  /** Fails the read that is running, or else the next. */
  void fail(Throwable cause) {
    Read read = running != null ? running : wanted.getAndSet(null);
    running = null;
    retryPause = Backoff.next(retryPause, MIN_RETRY_PAUSE, MAX_RETRY_PAUSE);
    ended = System.nanoTime();
    failure = cause;
    if (read != null) {
      read.done.completeExceptionally(cause);
    }
  }

  @Override
  public void close() {
    closed = true;
    thread.leave(this);
    reader.close();
  }
}
