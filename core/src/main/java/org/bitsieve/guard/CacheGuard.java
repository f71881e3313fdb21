package org.bitsieve.guard;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.bitsieve.filter.internal.Rates;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Stands before a cache and a database, and turns away lookups of keys that do not exist.
 *
 * <p>Only a filter that is known to be complete turns anything away. At other times every lookup
 * passes through, and {@link #status} says why. It stays complete as long as every write that
 * creates a key goes through {@link #beginWrite}. Thread-safe.
 *
 * <p>A key is anything that {@link org.bitsieve.key.Key#of} takes.
 */
public final class CacheGuard implements AutoCloseable {
  /** The cache and the database behind the guard. */
  @FunctionalInterface
  public interface Lookup<V, E extends Exception> {
    Optional<V> find() throws E;
  }

  private enum Verdict {
    ABSENT,
    MAYBE,
    UNKNOWN
  }

  private final Settings settings;
  private final Keeper keeper;
  private final LongAdder mistakes = new LongAdder();
  private volatile boolean observing;

  private CacheGuard(Settings settings, boolean observing) {
    this.settings = settings;
    this.observing = observing;
    keeper = new Keeper(settings);
  }

  /** Starts to build a guard for keys that this process alone creates. */
  public static Builder forOnlyWriter(KeySource source) {
    return new Builder(source, new LocalStore());
  }

  /** Starts to build a guard whose filter all the writing processes share, through this store. */
  public static Builder shared(KeySource source, GuardStore store) {
    return new Builder(source, store);
  }

  /** Runs the lookup, unless the key surely does not exist. */
  public <V, E extends Exception> Optional<V> get(Object key, Lookup<V, E> lookup) throws E {
    byte[] bytes = settings.bytes(key);
    Verdict verdict = ask(bytes);
    if (verdict == Verdict.ABSENT) {
      keeper.turnedAway.increment();
      if (!observing) {
        return Optional.empty();
      }
    }
    Optional<V> found = lookup.find();
    if (verdict == Verdict.MAYBE && found.isEmpty()) {
      keeper.falsePositives.increment();
    } else if (verdict == Verdict.ABSENT && found.isPresent() && ask(bytes) == Verdict.ABSENT) {
      // Asked twice, because the key may have been written in between.
      mistakes.increment();
    }
    return found;
  }

  private Verdict ask(byte[] key) {
    if (keeper.condition().state() != State.GUARDING || keeper.owedInvalidations.get() > 0) {
      return Verdict.UNKNOWN;
    }
    try {
      return settings.store().mightContain(key) ? Verdict.MAYBE : Verdict.ABSENT;
    } catch (FilterUnavailableException e) {
      keeper.suspect(e);
      return Verdict.UNKNOWN;
    }
  }

  /** Opens the bracket around a transaction that creates keys. */
  public Write beginWrite() {
    return new Write(settings, keeper);
  }

  /**
   * Says that keys were created without the guard. Call it when they have been committed. Every
   * lookup then passes through, in every instance, until the rebuild that this starts is done.
   *
   * @throws FilterUnavailableException if a shared filter cannot be told now; this instance keeps
   *     trying
   */
  public void invalidate() {
    keeper.enter(State.LOADING, "the filter was invalidated");
    try {
      settings.store().invalidate();
    } catch (FilterUnavailableException e) {
      keeper.owedInvalidations.incrementAndGet();
      throw e;
    }
  }

  /**
   * Rebuilds from a scan that starts after this call, while the present filter goes on answering.
   */
  public CompletableFuture<Void> rebuild() {
    return keeper.request();
  }

  /** Completes when the guard first has a complete filter, or fails as the first attempt does. */
  public CompletableFuture<Void> ready() {
    return keeper.ready.copy();
  }

  /** Switches between only counting, and turning lookups away. */
  public void setObserveOnly(boolean observeOnly) {
    observing = observeOnly;
  }

  public GuardStatus status() {
    Keeper.Condition now = keeper.condition();
    return new GuardStatus(
        now.state() == State.GUARDING && observing ? State.OBSERVING : now.state(),
        now.reason(),
        keeper.turnedAway.sum(),
        keeper.falsePositives.sum(),
        mistakes.sum(),
        keeper.rebuilds.sum());
  }

  /** Stops rebuilding; lookups then pass through. */
  @Override
  public void close() {
    keeper.close();
  }

  /** A guard's options. */
  public static final class Builder {
    private final KeySource source;
    private final GuardStore store;
    private double fpp = 0.005;
    private @Nullable Double fppLimit;
    private Duration quietTime = Duration.ofMinutes(1);
    private long expectedKeys;
    private @Nullable Duration schedule;
    private boolean observeOnly;

    private Builder(KeySource source, GuardStore store) {
      this.source = source;
      this.store = store;
    }

    /** Sets the highest share of missing keys that get through; 0.5% by default. */
    public Builder fpp(double fpp) {
      this.fpp = fpp;
      return this;
    }

    /**
     * Sets the observed rate that starts a rebuild, and how old the filter must be for that: by
     * default three times the rate, and a minute.
     */
    public Builder rebuildPast(double observedFpp, Duration minimumAge) {
      fppLimit = observedFpp;
      quietTime = minimumAge;
      return this;
    }

    /** Sets the least capacity. Otherwise it is twice the keys there are at each rebuild. */
    public Builder expectedKeys(long keys) {
      expectedKeys = keys;
      return this;
    }

    /** Rebuilds whenever the filter is this old, which sheds deleted keys. */
    public Builder rebuildEvery(Duration age) {
      schedule = age;
      return this;
    }

    /** Lets every lookup through, counting what would have been turned away and any mistake. */
    public Builder observeOnly() {
      observeOnly = true;
      return this;
    }

    /** Returns the guard at once; it loads in the background. */
    public CacheGuard start() {
      Rates.budget(Math.max(1, expectedKeys), fpp);
      double limit = fppLimit == null ? 3 * fpp : fppLimit;
      if (!(limit > fpp)) {
        throw new IllegalArgumentException(
            "rebuildPast (" + limit + ") must be above fpp (" + fpp + ")");
      }
      if (schedule != null && (schedule.isNegative() || schedule.isZero())) {
        throw new IllegalArgumentException("rebuildEvery must be positive, not " + schedule);
      }
      CacheGuard guard =
          new CacheGuard(
              new Settings(source, store, fpp, limit, expectedKeys, schedule, quietTime),
              observeOnly);
      guard.keeper.start();
      return guard;
    }
  }
}
