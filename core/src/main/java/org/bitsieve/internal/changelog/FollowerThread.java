package org.bitsieve.internal.changelog;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.SQLException;
import java.time.Duration;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import javax.sql.DataSource;
import org.bitsieve.internal.scan.Session;
import org.jspecify.annotations.Nullable;

/** The one thread and connection on which all the followers of a data source read. Thread-safe. */
final class FollowerThread {
  /*
   * It keeps its connection while lookups ask for reads without a break. Otherwise it would queue
   * behind the very lookups that it is there to stop. It never keeps it for long, so that a small
   * pool still serves others.
   */

  private static final long BREAK = MILLISECONDS.toNanos(20);
  private static final long MAX_HOLD = SECONDS.toNanos(1);
  private static final Duration MAX_SILENCE = Duration.ofSeconds(10);
  private static final IdentityHashMap<DataSource, FollowerThread> RUNNING =
      new IdentityHashMap<>();

  private final DataSource database;
  private final List<LogFollower> followers = new CopyOnWriteArrayList<>();
  private final Thread thread = new Thread(this::run, "bitsieve-guard-log");
  private volatile @Nullable Long borrowingSince;
  private volatile @Nullable Long readingSince;

  private FollowerThread(DataSource database) {
    this.database = database;
    thread.setDaemon(true);
    thread.start();
  }

  static FollowerThread join(DataSource database, LogFollower follower) {
    synchronized (RUNNING) {
      FollowerThread shared = RUNNING.computeIfAbsent(database, FollowerThread::new);
      shared.followers.add(follower);
      shared.wake();
      return shared;
    }
  }

  void leave(LogFollower follower) {
    synchronized (RUNNING) {
      if (followers.remove(follower) && followers.isEmpty()) {
        RUNNING.remove(database);
        thread.interrupt();
      }
    }
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  /** Returns for how long it has been waiting for a connection, or -1. */
  long borrowingNanos() {
    return nanosSince(borrowingSince);
  }

  /** Returns for how long the present read has been running, or -1. */
  long readingNanos() {
    return nanosSince(readingSince);
  }

  private static long nanosSince(@Nullable Long start) {
    return start == null ? -1 : System.nanoTime() - start;
  }

  private boolean isRunning() {
    synchronized (RUNNING) {
      return RUNNING.get(database) == this;
    }
  }

  private void run() {
    while (isRunning()) {
      LogFollower next = earliest();
      // A connection is borrowed while lookups gather.
      if (next != null && (next.isWanted() || next.nanosUntilDue() <= 0)) {
        serve(next);
      } else {
        LockSupport.parkNanos(next == null ? MAX_HOLD : next.nanosUntilDue());
      }
    }
  }

  private @Nullable LogFollower earliest() {
    LogFollower first = null;
    long least = Long.MAX_VALUE;
    for (LogFollower follower : followers) {
      long nanos = follower.nanosUntilDue();
      if (nanos < least) {
        first = follower;
        least = nanos;
      }
    }
    return first;
  }

  private void serve(LogFollower first) {
    LogFollower current = first;
    borrowingSince = System.nanoTime();
    try (Session session = new Session(database, new LongAdder())) {
      borrowingSince = null;
      session.limitSilence(MAX_SILENCE);
      long borrowed = System.nanoTime();
      long keptUntil = borrowed;
      for (LogFollower next; (next = earliest()) != null; ) {
        current = next;
        long now = System.nanoTime();
        long wait = next.nanosUntilDue();
        if (wait <= 0) {
          keptUntil = next.isWanted() ? now + BREAK : keptUntil;
          readingSince = now;
          next.read(session);
          readingSince = null;
          if (now - borrowed > MAX_HOLD) {
            return;
          }
        } else if (next.isWanted() || keptUntil - now > 0) {
          LockSupport.parkNanos(next.isWanted() ? wait : Math.min(wait, keptUntil - now));
        } else {
          return;
        }
      }
    } catch (SQLException | RuntimeException | Error e) {
      current.fail(e);
    } finally {
      borrowingSince = null;
      readingSince = null;
    }
  }
}
