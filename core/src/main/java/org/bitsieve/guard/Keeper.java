package org.bitsieve.guard;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.bitsieve.filter.internal.Daemon;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.guard.GuardStore.Complete;
import org.bitsieve.store.FilterUnavailableException;

/** A guard's background thread: it watches the filter, and rebuilds it when that is due. */
final class Keeper implements AutoCloseable {
  /*
   * The store decides whether there is an answer. The state here only spares lookups from waiting on a
   * store that is known to have none, so being late or wrong about it can never deny a key.
   */
  private static final long TICK_MILLIS = 250;
  private static final double NEARLY_FULL = 0.8;
  private static final long MAX_BACKOFF_NANOS = TimeUnit.MINUTES.toNanos(1);

  record Condition(State state, String reason) {}

  final LongAdder turnedAway = new LongAdder();
  final LongAdder falsePositives = new LongAdder();
  final LongAdder rebuilds = new LongAdder();

  /** Completed when the filter is first usable, or when the first load fails. */
  final CompletableFuture<Void> ready = new CompletableFuture<>();

  /** Above 0 while the store has yet to be told to drop a filter that may lack a key. */
  final AtomicLong owedInvalidations = new AtomicLong();

  final Set<Write> openWrites = ConcurrentHashMap.newKeySet();

  private final Settings settings;
  private final List<CompletableFuture<Void>> requests = new ArrayList<>();
  private final ScheduledExecutorService thread = Daemon.named("bitsieve-guard");

  /** Apart, as the other thread may be in a rebuild that waits for these pins. */
  private final ScheduledExecutorService repinner = Daemon.named("bitsieve-pins");

  private volatile Condition condition =
      new Condition(State.LOADING, "the first load has not finished");

  // Used by the background thread alone.
  private long seed;
  private long seedSeenAt;
  private long keysLastSeen;
  private long awayAtWindow;
  private long falseAtWindow;
  private long backoffNanos;
  private long failedAt;
  private String lastFailure = "";

  Keeper(Settings settings) {
    this.settings = settings;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A tick reports its own failures.
  void start() {
    thread.scheduleWithFixedDelay(this::tick, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    long period = GuardStore.REPIN_PERIOD.toMillis();
    repinner.scheduleWithFixedDelay(this::repin, period, period, TimeUnit.MILLISECONDS);
  }

  private void repin() {
    for (Write write : openWrites) {
      try {
        write.repinIfLost();
      } catch (RuntimeException e) {
        // The store is away, which the ticks report. The next round tries again.
      }
    }
  }

  Condition condition() {
    return condition;
  }

  synchronized void enter(State state, String reason) {
    if (condition.state != State.CLOSED) {
      condition = new Condition(state, reason);
    }
  }

  /** A lookup got no answer. The reason stands unless a better one is known already. */
  synchronized void suspect(FilterUnavailableException failure) {
    if (condition.state == State.GUARDING) {
      enter(State.UNAVAILABLE, String.valueOf(failure.getMessage()));
    }
  }

  CompletableFuture<Void> request() {
    CompletableFuture<Void> done = new CompletableFuture<>();
    try {
      synchronized (this) {
        requests.add(done);
      }
      thread.execute(this::tick);
    } catch (RejectedExecutionException closed) {
      done.cancel(false);
    }
    return done;
  }

  private void tick() {
    List<CompletableFuture<Void>> asked;
    synchronized (this) {
      asked = List.copyOf(requests);
    }
    try {
      boolean due = observe().map(this::isDue).orElse(true);
      if (!asked.isEmpty()
          || (due && (backoffNanos == 0 || System.nanoTime() - failedAt >= backoffNanos))) {
        rebuild(asked);
      }
    } catch (RuntimeException e) {
      enter(State.UNAVAILABLE, String.valueOf(e.getMessage()));
      ready.completeExceptionally(e);
      finish(asked, done -> done.completeExceptionally(e));
    }
  }

  private Optional<Complete> observe() {
    long owed = owedInvalidations.get();
    if (owed > 0) {
      settings.store().invalidate();
      owedInvalidations.addAndGet(-owed);
    }
    Condition before = condition;
    Optional<Complete> filter = settings.store().inspect(before.state != State.GUARDING);
    if (filter.isPresent()) {
      keysLastSeen = filter.get().health().keys();
      enter(
          State.GUARDING,
          "the filter is complete" + (lastFailure.isEmpty() ? "" : "; " + lastFailure));
      ready.complete(null);
    } else if (before.state == State.GUARDING || before.state == State.UNAVAILABLE) {
      enter(State.LOADING, "the filter was invalidated or has lost a piece");
    }
    return filter;
  }

  private boolean isDue(Complete filter) {
    long now = System.nanoTime();
    boolean fresh = filter.hasher().seed() != seed;
    if (fresh) {
      seed = filter.hasher().seed();
      seedSeenAt = now;
    }
    long wrong = falsePositives.sum() - falseAtWindow;
    long missing = turnedAway.sum() - awayAtWindow + wrong;
    // With this many, chance alone does not take a filter at its rate to the limit.
    boolean enough = missing * settings.fppLimit() >= 100;
    boolean tooOften = !fresh && enough && wrong > missing * settings.fppLimit();
    if (fresh || (enough && !tooOften)) {
      falseAtWindow += wrong;
      awayAtWindow += missing - wrong;
    }
    return filter.health().fill() > NEARLY_FULL
        || (tooOften && now - seedSeenAt >= settings.quietTime().toNanos())
        || (settings.schedule() != null && now - seedSeenAt >= settings.schedule().toNanos());
  }

  private void rebuild(List<CompletableFuture<Void>> asked) {
    try {
      if (!Loader.rebuild(settings, keysLastSeen)) {
        return;
      }
    } catch (Exception | Error e) {
      // An Error would otherwise end this thread without a word.
      lastFailure = "the last load failed: " + e;
      failedAt = System.nanoTime();
      backoffNanos =
          Math.min(MAX_BACKOFF_NANOS, Math.max(TICK_MILLIS * 1_000_000, 2 * backoffNanos));
      synchronized (this) {
        enter(condition.state == State.GUARDING ? State.GUARDING : State.FAILED, lastFailure);
      }
      ready.completeExceptionally(e);
      finish(asked, done -> done.completeExceptionally(e));
      return;
    }
    lastFailure = "";
    backoffNanos = 0;
    rebuilds.increment();
    observe().ifPresent(this::isDue);
    finish(asked, done -> done.complete(null));
  }

  private void finish(List<CompletableFuture<Void>> asked, Consumer<CompletableFuture<Void>> how) {
    synchronized (this) {
      // Requests only join at the end, and only this thread takes any away.
      requests.subList(0, asked.size()).clear();
    }
    asked.forEach(how);
  }

  @Override
  public void close() {
    enter(State.CLOSED, "the guard is closed");
    thread.shutdownNow();
    repinner.shutdownNow();
    ready.cancel(false);
    synchronized (this) {
      requests.forEach(done -> done.cancel(false));
    }
  }
}
