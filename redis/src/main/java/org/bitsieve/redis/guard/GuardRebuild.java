package org.bitsieve.redis.guard;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.guard.GuardStore;
import org.bitsieve.guard.GuardStore.Postponed;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.filter.Catalog;
import org.bitsieve.redis.filter.KeyBatch;
import org.bitsieve.redis.filter.Manifest;
import org.bitsieve.redis.filter.NextGeneration;
import org.bitsieve.spi.BloomShape;
import org.bitsieve.spi.Keys;
import org.bitsieve.spi.Threads;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * One rebuild of a guard's filter. Its lease only keeps instances from rebuilding at once: one that
 * has lost the lease finds its replacement aborted.
 */
final class GuardRebuild implements GuardStore.Rebuild {
  private static final Duration LEASE_TIME = Duration.ofSeconds(6);

  /** Time for open writes to notice that their pins are lost, and to begin restoring them. */
  private static final Duration HOLD_TIME = Duration.ofSeconds(2);

  private final GuardFilter filter;
  private final Catalog catalog;
  private final Lease lease;
  private final ScheduledExecutorService renewals = Threads.daemon("bitsieve-guard-lease");
  private @Nullable NextGeneration replacement;
  private boolean leased;
  private boolean mayLackPins;

  GuardRebuild(GuardFilter filter) {
    this.filter = filter;
    catalog = filter.catalog;
    lease = new Lease(catalog, "lease", UUID.randomUUID().toString());
  }

  /** Keeps any rebuild from committing for a moment, while lost pins are restored. */
  static void holdCommits(Catalog catalog) {
    hold(catalog).steal(HOLD_TIME);
  }

  private static Lease hold(Catalog catalog) {
    return new Lease(catalog, "hold", "1");
  }

  @SuppressWarnings("FutureReturnValueIgnored") // If renewals fail the lease ends, which is safe.
  void begin(Callable<Long> capacity, double fpp, KeyHasher hasher) throws Exception {
    leased = lease.tryTake(LEASE_TIME);
    if (!leased) {
      throw new Postponed(Postponed.Cause.BUSY);
    }
    long period = LEASE_TIME.toMillis() / 6;
    renewals.scheduleWithFixedDelay(this::renew, period, period, TimeUnit.MILLISECONDS);
    long keys = capacity.call();
    if (!filter.isOurs(filter.settle())) {
      filter.drop();
    }
    NextGeneration.abortAny(catalog);
    NextGeneration.clearPrevious(catalog);
    Manifest found = filter.settle();
    if (filter.isOurs(found) && found.next() == null && found.previous() == null) {
      try {
        BloomShape shape = BloomShape.of(keys, fpp);
        replacement = NextGeneration.begin(catalog, found, filter.fingerprint, shape, hasher);
      } catch (IllegalStateException aborted) {
        // With no replacement, it is postponed below.
      }
    }
    // With no filter before it, this may follow a loss of Redis's data.
    mayLackPins = found.current() == null;
    if (mayLackPins && replacement != null) {
      holdCommits(catalog);
    }
    boolean[] alone = {true};
    onReplacement(
        begun -> {
          Consumer<List<byte[]>> add = pinned -> begun.add(KeyBatch.of(Keys.slices(pinned)));
          alone[0] = filter.pins.forEachOpen(add);
          filter.pins.forEachClosed(add);
        });
    if (!alone[0]) {
      throw new Postponed(Postponed.Cause.OTHER_KEYS);
    }
  }

  private void renew() {
    try {
      lease.tryTake(LEASE_TIME);
    } catch (FilterUnavailableException e) {
      // If thrown, it would end the renewals; the next may get through in time.
    }
  }

  @Override
  public boolean mayLackPins() {
    return mayLackPins;
  }

  @Override
  public void add(List<byte[]> keys) throws Postponed {
    onReplacement(begun -> begun.add(KeyBatch.of(Keys.slices(keys))));
  }

  @Override
  public void commit() throws Postponed {
    while (hold(catalog).isHeld()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the guard was closed");
      }
      LockSupport.parkNanos(50_000_000);
    }
    onReplacement(begun -> begun.commit(/* filled= */ true));
    replacement = null;
  }

  @SuppressWarnings("UnusedException") // Being overtaken is no fault, and needs no trace.
  private void onReplacement(Consumer<NextGeneration> work) throws Postponed {
    try {
      if (replacement != null) {
        work.accept(replacement);
        return;
      }
    } catch (FilterFullException e) {
      throw e;
    } catch (IllegalStateException aborted) {
      // Reported below.
    }
    throw new Postponed(Postponed.Cause.OVERTAKEN);
  }

  @Override
  public void close() {
    renewals.shutdownNow();
    // A guard that is closed interrupts its rebuild, which should still leave nothing behind.
    boolean interrupted = Thread.interrupted();
    try {
      if (replacement != null) {
        replacement.abort();
      }
      if (leased) {
        lease.release();
      }
    } catch (FilterUnavailableException e) {
      // The lease runs out, and whoever takes it next aborts what is left.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
