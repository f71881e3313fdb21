package org.bitsieve.guard;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.guard.GuardStore.Complete;
import org.bitsieve.guard.GuardStore.Postponed;
import org.bitsieve.internal.base.Daemon;
import org.jspecify.annotations.Nullable;

/**
 * A guard's background work: one thread watches the filter, and another rebuilds it when that is
 * due.
 */
final class RebuildScheduler implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);

  private final Settings settings;
  private final GuardStore.Handle store;
  private final GuardState state;
  private final RebuildPolicy policy;
  private final Queue<CompletableFuture<Void>> requests = new ConcurrentLinkedQueue<>();
  private final ScheduledExecutorService thread = Daemon.named("bitsieve-guard");
  private final ScheduledExecutorService loader = Daemon.named("bitsieve-guard-rebuild");
  private volatile CompletableFuture<Void> ready = new CompletableFuture<>();

  // Used by the watching thread alone.
  private boolean rebuilding;
  private long keysLastSeen;
  private Duration backoff = Duration.ZERO;
  private long failedAt;
  private String lastFailure = "";

  @SuppressWarnings("FutureReturnValueIgnored") // A tick reports its own failures.
  RebuildScheduler(Settings settings, GuardStore.Handle store, GuardState state) {
    this.settings = settings;
    this.store = store;
    this.state = state;
    policy = new RebuildPolicy(settings, state);
    thread.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  CompletableFuture<Void> ready() {
    return ready.copy();
  }

  CompletableFuture<Void> request() {
    CompletableFuture<Void> done = new CompletableFuture<>();
    requests.add(done);
    try {
      thread.execute(this::tick);
    } catch (RejectedExecutionException closed) {
      done.cancel(false);
    }
    return done;
  }

  private void tick() {
    if (!rebuilding) {
      requests.removeIf(CompletableFuture::isDone);
    }
    List<CompletableFuture<Void>> asked = List.copyOf(requests);
    try {
      boolean due = observe();
      boolean backoffOver = backoff.isZero() || System.nanoTime() - failedAt >= backoff.toNanos();
      if (!rebuilding && (!asked.isEmpty() || (due && backoffOver))) {
        startRebuild(asked);
      }
    } catch (RuntimeException e) {
      state.enter(State.UNAVAILABLE, String.valueOf(e.getMessage()));
      fail(asked, e);
    }
  }

  /** Brings the state up to date, and tells whether a rebuild is due. */
  private boolean observe() {
    state.invalidateIfWanted();
    State before = state.state();
    Optional<Complete> filter = store.inspect(before != State.GUARDING);
    if (filter.isEmpty()) {
      if (before == State.GUARDING || before == State.UNAVAILABLE) {
        state.enter(State.LOADING, "the filter was invalidated, or may have lost keys");
      }
      return true;
    }
    keysLastSeen = filter.get().health().keys();
    state.enter(
        State.GUARDING,
        "the filter is complete" + (lastFailure.isEmpty() ? "" : "; " + lastFailure));
    if (!rebuilding) {
      becomeReady();
    }
    return policy.isDue(filter.get());
  }

  private void becomeReady() {
    if (!ready.complete(null)) {
      ready = CompletableFuture.completedFuture(null);
    }
  }

  private void startRebuild(List<CompletableFuture<Void>> asked) {
    long keys = keysLastSeen;
    rebuilding = true;
    loader.execute(
        () -> {
          Throwable failure = tryRebuild(keys, !asked.isEmpty());
          try {
            thread.execute(() -> endRebuild(asked, failure));
          } catch (RejectedExecutionException closed) {
            // Nobody waits for the outcome any more.
          }
        });
  }

  private @Nullable Throwable tryRebuild(long keys, boolean requested) {
    try {
      Loader.rebuild(settings, store, keys, requested);
      return null;
    } catch (Exception | Error e) {
      // An Error would otherwise be lost without a word.
      return e;
    }
  }

  private void endRebuild(List<CompletableFuture<Void>> asked, @Nullable Throwable failure) {
    rebuilding = false;
    if (failure instanceof Postponed e) {
      state.enterUnlessGuarding(State.LOADING, String.valueOf(e.getMessage()));
      if (e.why == Postponed.Cause.OTHER_KEYS) {
        // A rolling deploy stops the old instances only once the new ones are ready.
        becomeReady();
      } else if (e.why == Postponed.Cause.OVERTAKEN) {
        backOff();
      }
    } else if (failure != null) {
      lastFailure = "the last load failed: " + failure;
      backOff();
      state.enterUnlessGuarding(State.FAILED, lastFailure);
      fail(asked, failure);
    } else {
      lastFailure = "";
      backoff = Duration.ZERO;
      state.rebuilds.increment();
      // Requests only join at the end, so these are the first.
      asked.forEach(done -> requests.poll());
      // The state is brought up to date before those who asked go on.
      tick();
      asked.forEach(done -> done.complete(null));
    }
  }

  private void backOff() {
    failedAt = System.nanoTime();
    backoff = Backoff.next(backoff, TICK, MAX_BACKOFF);
  }

  private void fail(List<CompletableFuture<Void>> asked, Throwable failure) {
    ready.completeExceptionally(failure);
    asked.forEach(done -> done.completeExceptionally(failure));
  }

  @Override
  public void close() {
    thread.shutdownNow();
    loader.shutdownNow();
    ready.cancel(false);
    requests.forEach(done -> done.cancel(false));
  }
}
