package org.bitsieve.internal.rebuild;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.bitsieve.internal.base.Daemon;
import org.jspecify.annotations.Nullable;

/**
 * A guard's background work: one thread watches the filter, and another rebuilds it when that is
 * due.
 */
public final class RebuildScheduler implements AutoCloseable {
  private static final Duration TICK = Duration.ofMillis(250);
  private static final Duration MAX_BACKOFF = Duration.ofMinutes(1);

  /** What is known of a filter. */
  public enum Finding {
    MISSING,
    COMPLETE,
    /** It is complete, and due for a rebuild. */
    DUE
  }

  /** How a rebuild ended. */
  public enum Ending {
    DONE,
    /** Another instance is in the way for a moment. */
    WAITS,
    /** Other instances are in the way until this one is ready. */
    WAITS_READY,
    /** Changes overtook it, and it is tried again after a pause. */
    OVERTAKEN,
    FAILED
  }

  /** The filter to keep complete. Only the watching thread calls it, except to rebuild. */
  public interface Target {
    /** Throws if the filter cannot be reached. */
    Finding observe();

    void rebuild(boolean requested) throws Exception;

    Ending ended(@Nullable Throwable failure);
  }

  private final Target target;
  private final Queue<CompletableFuture<Void>> requests = new ConcurrentLinkedQueue<>();
  private final ScheduledExecutorService thread = Daemon.named("bitsieve-guard");
  private final ScheduledExecutorService loader = Daemon.named("bitsieve-guard-rebuild");
  private volatile CompletableFuture<Void> ready = new CompletableFuture<>();

  // Used by the watching thread alone.
  private boolean rebuilding;

  private Duration backoff = Duration.ZERO;
  private long failedAt;

  @SuppressWarnings("FutureReturnValueIgnored") // A tick reports its own failures.
  public RebuildScheduler(Target target) {
    this.target = target;
    thread.scheduleWithFixedDelay(this::tick, 0, TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  public CompletableFuture<Void> ready() {
    return ready.copy();
  }

  public CompletableFuture<Void> request() {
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
      Finding found = target.observe();
      if (found != Finding.MISSING && !rebuilding) {
        becomeReady();
      }
      boolean due = found != Finding.COMPLETE;
      boolean backoffOver = backoff.isZero() || System.nanoTime() - failedAt >= backoff.toNanos();
      if (!rebuilding && (!asked.isEmpty() || (due && backoffOver))) {
        startRebuild(asked);
      }
    } catch (RuntimeException e) {

      fail(asked, e);
    }
  }

  private void becomeReady() {
    if (!ready.complete(null)) {
      ready = CompletableFuture.completedFuture(null);
    }
  }

  private void startRebuild(List<CompletableFuture<Void>> asked) {

    rebuilding = true;
    loader.execute(
        () -> {
          Throwable failure = tryRebuild(!asked.isEmpty());
          try {
            thread.execute(() -> endRebuild(asked, failure));
          } catch (RejectedExecutionException closed) {
            // Nobody waits for the outcome any more.
          }
        });
  }

  private @Nullable Throwable tryRebuild(boolean requested) {
    try {
      target.rebuild(requested);
      return null;
    } catch (Exception | Error e) {
      // An Error would otherwise be lost without a word.
      return e;
    }
  }

  private void endRebuild(List<CompletableFuture<Void>> asked, @Nullable Throwable failure) {
    rebuilding = false;
    switch (target.ended(failure)) {
      case WAITS -> {}
      case WAITS_READY -> becomeReady();
      case OVERTAKEN -> backOff();
      case FAILED -> {
        backOff();
        fail(asked, Objects.requireNonNull(failure));
      }
      case DONE -> {
        backoff = Duration.ZERO;
        // Requests only join at the end, so these are the first.
        asked.forEach(done -> requests.poll());
        // The state is brought up to date before those who asked go on.
        tick();
        asked.forEach(done -> done.complete(null));
      }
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
