package org.bitsieve.guard;

import java.time.Duration;
import java.util.Optional;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.guard.GuardStore.Complete;
import org.bitsieve.guard.GuardStore.Postponed;
import org.bitsieve.internal.rebuild.RebuildPolicy;
import org.bitsieve.internal.rebuild.RebuildScheduler;
import org.bitsieve.internal.rebuild.RebuildScheduler.Ending;
import org.bitsieve.internal.rebuild.RebuildScheduler.Finding;
import org.jspecify.annotations.Nullable;

/** Keeps a guard's state true to its store, and to the rebuilds that its scheduler runs. */
final class Upkeep implements RebuildScheduler.Target {
  private final GuardSettings settings;
  private final GuardStore.Handle store;
  private final GuardState state;
  private final Judge judge;
  private final RebuildPolicy policy;
  private final long start = System.nanoTime();
  private volatile long keysLastSeen;
  private String lastFailure = "";

  Upkeep(GuardSettings settings, GuardStore.Handle store, GuardState state, Judge judge) {
    this.judge = judge;
    this.settings = settings;
    this.store = store;
    this.state = state;
    policy = new RebuildPolicy(settings.limits(), state.denied, state.falsePositives);
  }

  @Override
  public Finding observe() {
    try {
      state.invalidateIfWanted();
      judge.checkSuspects();
      State before = state.state();
      if (before == State.CLOSED) {
        return Finding.COMPLETE;
      }
      Optional<Complete> found = store.inspect(before != State.GUARDING);
      if (found.isEmpty()) {
        if (before == State.GUARDING || before == State.UNAVAILABLE) {
          state.enter(State.LOADING, "the filter was invalidated, or may have lost keys");
        }
        return Finding.MISSING;
      }
      Complete filter = found.get();
      keysLastSeen = filter.health().keys();
      state.enter(
          State.GUARDING,
          "the filter is complete" + (lastFailure.isEmpty() ? "" : "; " + lastFailure));
      return policy.isDue(
              filter.id(),
              filter.age(),
              filter.health().fill(),
              Duration.ofNanos(System.nanoTime() - start))
          ? Finding.DUE
          : Finding.COMPLETE;
    } catch (RuntimeException e) {
      state.enter(State.UNAVAILABLE, String.valueOf(e.getMessage()));
      throw e;
    }
  }

  @Override
  public void rebuild(boolean requested) throws Exception {
    if (state.state() != State.CLOSED) {
      Loader.rebuild(settings, store, keysLastSeen, requested);
    }
  }

  @Override
  public Ending ended(@Nullable Throwable failure) {
    if (failure instanceof Postponed e) {
      state.enterUnlessGuarding(State.LOADING, String.valueOf(e.getMessage()));
      return switch (e.why) {
        case BUSY, PAUSED -> Ending.WAITS;
        // A rolling deploy stops the old instances only once the new ones are ready.
        case OTHER_KEYS -> Ending.WAITS_READY;
        case OVERTAKEN -> Ending.OVERTAKEN;
      };
    } else if (failure != null) {
      lastFailure = "the last load failed: " + failure;
      state.enterUnlessGuarding(State.FAILED, lastFailure);
      return Ending.FAILED;
    }
    lastFailure = "";
    state.rebuilds.increment();
    return Ending.DONE;
  }
}
