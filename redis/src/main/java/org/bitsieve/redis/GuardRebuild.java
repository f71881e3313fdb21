package org.bitsieve.redis;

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
  private final Pins pins;
  private final Lease lease;
  private final ScheduledExecutorService renewals = Threads.daemon("bitsieve-guard-lease");
  private @Nullable Replacement replacement;
  private boolean leased;
  private boolean mayLackPins;

  GuardRebuild(GuardFilter filter, Pins pins) {
    this.filter = filter;
    this.pins = pins;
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
  void begin(String fingerprint, Callable<Long> capacity, double fpp, KeyHasher hasher)
      throws Exception {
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
    Replacement.abortAny(catalog);
    Replacement.clearPrevious(catalog);
    Manifest found = filter.settle();
    if (filter.isOurs(found) && found.next() == null && found.previous() == null) {
      try {
        replacement =
            Replacement.begin(catalog, found, fingerprint, BloomShape.of(keys, fpp), hasher);
      } catch (IllegalStateException aborted) {
        replacement = null;
      }
    }
    // With no filter before it, this may follow a loss of Redis's data.
    mayLackPins = found.current() == null;
    boolean[] alone = {true};
    onReplacement(
        begun -> {
          if (mayLackPins) {
            holdCommits(catalog);
          }
          alone[0] = pins.forEachOpen(open -> begun.add(Keys.slices(open)));
          pins.forEachClosed(closed -> begun.add(Keys.slices(closed)));
        });
    if (!alone[0]) {
      throw new Postponed(Postponed.Cause.OTHER_KEYS);
    }
  }

  private void renew() {
    try {
      lease.tryTake(LEASE_TIME);
    } catch (FilterUnavailableException e) {
      // Thrown on, it would end the renewals; the next may get through in time.
    }
  }

  @Override
  public boolean mayLackPins() {
    return mayLackPins;
  }

  @Override
  public void add(List<byte[]> keys) throws Postponed {
    onReplacement(begun -> begun.add(Keys.slices(keys)));
  }

  @Override
  public void commit() throws Postponed {
    while (hold(catalog).isHeld()) {
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("the guard was closed");
      }
      LockSupport.parkNanos(50_000_000);
    }
    onReplacement(Replacement::commit);
    replacement = null;
  }

  @SuppressWarnings("UnusedException") // Being overtaken is no fault, and needs no trace.
  private void onReplacement(Consumer<Replacement> work) throws Postponed {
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
