package org.bitsieve.guard;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.internal.rebuild.Backoff;
import org.bitsieve.store.FilterUnavailableException;

/** A guard's state and counts. It logs each change of state. Thread-safe. */
final class GuardState {
  /*
   * The store decides whether there is an answer. The state only spares lookups from waiting for a
   * store that is known to have none, so being late or wrong about it can never deny a key.
   */
  static final Logger LOG = System.getLogger(CacheGuard.class.getName());

  private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
  private static final Duration MAX_PAUSE = Duration.ofMinutes(30);

  /** A mistake that comes this long after the last one counts as a first. */
  private static final long FORGET_NANOS = 2 * MAX_PAUSE.toNanos();

  final LongAdder denied = new LongAdder();
  final LongAdder audited = new LongAdder();
  final LongAdder falsePositives = new LongAdder();
  final LongAdder mistakes = new LongAdder();
  final LongAdder rebuilds = new LongAdder();
  final LongAdder queriesSaved = new LongAdder();

  private final String name;
  private final LongSupplier queriesSpent;
  private final GuardStore.Handle store;

  /** While fewer are done than wanted, the store may have a filter that lacks a key. */
  private final AtomicLong invalidationsWanted = new AtomicLong();

  private final AtomicLong invalidationsDone = new AtomicLong();
  private volatile long pausedUntil = System.nanoTime();

  private volatile State state = State.LOADING;
  private volatile boolean observing;
  private String reason = "the first load has not finished";
  private long mistakeAt = System.nanoTime() - FORGET_NANOS;
  private Duration pause = Duration.ZERO;

  GuardState(GuardSettings settings, GuardStore.Handle store, boolean observing) {
    name = settings.name();
    queriesSpent = settings.source() instanceof JdbcKeys keys ? keys.countQueries() : () -> 0;
    this.store = store;
    this.observing = observing;
  }

  boolean hasFilter() {
    return state == State.GUARDING && invalidationsDone.get() >= invalidationsWanted.get();
  }

  boolean isObserving() {
    return observing;
  }

  synchronized void setObserving(boolean observeOnly) {
    State before = shown();
    observing = observeOnly;
    logChange(before);
  }

  State state() {
    return state;
  }

  private State shown() {
    return state == State.GUARDING && observing ? State.OBSERVING : state;
  }

  synchronized void enter(State next, String why) {
    if (state != State.CLOSED) {
      State before = shown();
      state = next;
      reason = why;
      logChange(before);
    }
  }

  /** As {@link #enter}, for news that does not concern a filter that answers. */
  synchronized void enterUnlessGuarding(State next, String why) {
    if (state != State.GUARDING) {
      enter(next, why);
    }
  }

  /** A lookup got no answer. The reason stands unless a better one is known already. */
  synchronized void suspect(FilterUnavailableException failure) {
    if (state == State.GUARDING) {
      enter(
          failure instanceof LocalStore.Dropped ? State.LOADING : State.UNAVAILABLE,
          String.valueOf(failure.getMessage()));
    }
  }

  private void logChange(State before) {
    if (shown() != before) {
      Level level =
          state == State.FAILED || state == State.UNAVAILABLE ? Level.WARNING : Level.INFO;
      LOG.log(level, "{0} is now {1}: {2}", name, shown(), reason);
    }
  }

  /** The filter denied a key that the store has. The key is not logged, as it may be personal. */
  void mistake() {
    mistakes.increment();
    synchronized (this) {
      if (state == State.LOADING) {
        // Another lookup has found a mistake of the same filter.
        return;
      }
      long now = System.nanoTime();
      pause =
          now - mistakeAt >= FORGET_NANOS
              ? Duration.ZERO
              : Backoff.next(pause, FIRST_PAUSE, MAX_PAUSE);
      mistakeAt = now;
      pausedUntil = now + pause.toNanos();
      LOG.log(
          Level.WARNING,
          "{0} found a row that its filter lacks, so some write bypasses the guard; it rebuilds in {1} s",
          name,
          pause.toSeconds());
      wantInvalidation(State.LOADING, "the filter lacked a stored key");
    }
    try {
      invalidateIfWanted();
    } catch (FilterUnavailableException e) {
      // The lookup has its row, and the background thread tries again.
    }
  }

  /** Makes lookups pass until {@link #invalidateIfWanted} has succeeded. */
  void wantInvalidation(State next, String why) {
    invalidationsWanted.incrementAndGet();
    enter(next, why);
  }

  void invalidateIfWanted() {
    long wanted = invalidationsWanted.get();
    if (invalidationsDone.get() < wanted) {
      store.invalidate(Duration.ofNanos(Math.max(0, pausedUntil - System.nanoTime())));
      invalidationsDone.accumulateAndGet(wanted, Math::max);
    }
  }

  synchronized GuardStatus status() {
    return new GuardStatus(
        shown(),
        reason,
        denied.sum(),
        audited.sum(),
        falsePositives.sum(),
        mistakes.sum(),
        rebuilds.sum(),
        queriesSaved.sum(),
        queriesSpent.getAsLong());
  }
}
