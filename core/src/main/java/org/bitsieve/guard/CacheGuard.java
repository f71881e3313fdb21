package org.bitsieve.guard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.internal.rebuild.RebuildPolicy;
import org.bitsieve.internal.rebuild.RebuildScheduler;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Denies lookups of keys that do not exist, before they reach a cache or a database. Thread-safe.
 *
 * <p>It denies lookups only while its filter is known to hold every key. At other times all lookups
 * pass through, and {@link #status} says why.
 *
 * <p>A guard that is {@link #following} a change log learns of new keys by itself. With any other
 * guard, every write that creates a key must use {@link #beginWrite}. To find writes that do not, a
 * few denied lookups still run; see {@link Builder#audit}.
 *
 * <p>A key is any value that {@link org.bitsieve.key.Key#of} takes.
 */
public final class CacheGuard implements AutoCloseable {
  /** Your lookup of one key, in the cache or the database. */
  @FunctionalInterface
  public interface Lookup<V, E extends Exception> {
    Optional<V> find() throws E;
  }

  /** Your lookup of many keys, in the cache or the database. */
  @FunctionalInterface
  public interface BatchLookup<K, V, E extends Exception> {
    /** Returns the values of those keys that exist, each under its key as it was given. */
    Map<K, V> find(List<K> keys) throws E;
  }

  private enum Verdict {
    /** The filter lacks the key, and the lookup is denied. */
    DENIED,
    /** The filter lacks the key, but the store is asked too. */
    AUDITED,
    MAYBE,
    UNKNOWN
  }

  private final GuardSettings settings;
  private final GuardStore.Handle store;
  private final GuardState state;
  private final AuditQuota audits;
  private final RebuildScheduler scheduler;

  private CacheGuard(GuardSettings settings, Builder options) {
    this.settings = settings;
    store = options.store.apply(settings, options);
    state = new GuardState(settings.name(), store, options.observeOnly);
    audits = new AuditQuota(options.auditsPerSecond);
    scheduler = new RebuildScheduler(new Upkeep(settings, store, state));
  }

  /**
   * Returns a builder for a guard that reads new keys from the table's {@linkplain
   * JdbcKeys#installChangeLog change log}, whoever writes them. It never denies a row that was
   * committed before the lookup began.
   *
   * <p>It ignores {@link JdbcKeys#where}, because a row can start to meet a condition without any
   * write.
   *
   * @throws UnsupportedOperationException unless the database is PostgreSQL 13 or later
   */
  public static Builder following(JdbcKeys keys) {
    JdbcKeys all = keys.toFollow();
    Builder builder =
        new Builder(
            all, (settings, options) -> new FollowingStore(all, settings, options.maxStaleness));
    builder.follows = true;
    return builder;
  }

  /** Returns a builder for a guard of keys that only this process creates. */
  public static Builder forOnlyWriter(KeySource source) {
    return new Builder(source, (settings, options) -> new LocalStore(/* needsOpenWrites= */ true));
  }

  /**
   * Returns a builder for a guard whose filter is shared, through this store, by all processes that
   * create keys.
   */
  public static Builder shared(KeySource source, GuardStore store) {
    return new Builder(
        source, (settings, options) -> store.open(Fingerprint.of(source, options.keyVersion)));
  }

  /** Runs the lookup, unless the key surely does not exist. */
  public <V, E extends Exception> Optional<V> get(Object key, Lookup<V, E> lookup) throws E {
    List<?> keys = List.of(key);
    Verdict[] verdicts = judge(keys);
    if (verdicts[0] == Verdict.DENIED) {
      return Optional.empty();
    }
    Optional<V> found = lookup.find();
    review(keys, verdicts, i -> found.isPresent());
    return found;
  }

  /**
   * Runs the lookup once, on those keys that may exist, and returns what it finds. The lookup is
   * not run if there are none.
   */
  public <K, V, E extends Exception> Map<K, V> getAll(
      Collection<? extends K> keys, BatchLookup<K, V, E> lookup) throws E {
    List<K> all = List.copyOf(keys);
    Verdict[] verdicts = judge(all);
    List<K> passed = new ArrayList<>();
    for (int i = 0; i < verdicts.length; i++) {
      if (verdicts[i] != Verdict.DENIED) {
        passed.add(all.get(i));
      }
    }
    Map<K, V> found = passed.isEmpty() ? Map.of() : lookup.find(passed);
    review(all, verdicts, i -> found.get(all.get(i)) != null);
    return found;
  }

  private Verdict[] judge(List<?> keys) {
    Verdict[] verdicts = ask(keys, /* allowLag= */ true);
    for (int i = 0; i < verdicts.length; i++) {
      if (verdicts[i] == Verdict.DENIED) {
        state.denied.increment();
        if (state.isObserving() || audits.tryTake()) {
          state.audited.increment();
          verdicts[i] = Verdict.AUDITED;
        }
      }
    }
    return verdicts;
  }

  private Verdict[] ask(List<?> keys, boolean allowLag) {
    if (!state.hasFilter()) {
      return unknown(keys.size());
    }
    List<byte[]> forms = new ArrayList<>(keys.size());
    int[] ends = new int[keys.size()];
    for (int i = 0; i < ends.length; i++) {
      forms.addAll(settings.source().forms(keys.get(i)));
      ends[i] = forms.size();
    }
    try {
      Verdict[] first = verdicts(store.mightContain(forms), ends);
      return Arrays.asList(first).contains(Verdict.DENIED) && store.catchUp(!allowLag)
          ? verdicts(store.mightContain(forms), ends)
          : first;
    } catch (FilterUnavailableException e) {
      state.suspect(e);
      return unknown(keys.size());
    }
  }

  private static Verdict[] unknown(int count) {
    Verdict[] verdicts = new Verdict[count];
    Arrays.fill(verdicts, Verdict.UNKNOWN);
    return verdicts;
  }

  /** Joins the answers for each key's forms, which end at its place in {@code ends}. */
  private static Verdict[] verdicts(boolean[] present, int[] ends) {
    Verdict[] verdicts = unknown(ends.length);
    for (int i = 0, form = 0; i < ends.length; i++) {
      for (; form < ends[i]; form++) {
        verdicts[i] =
            present[form] || verdicts[i] == Verdict.MAYBE ? Verdict.MAYBE : Verdict.DENIED;
      }
    }
    return verdicts;
  }

  /** Compares the filter's verdicts with what the store found. */
  private void review(List<?> keys, Verdict[] verdicts, IntPredicate found) {
    for (int i = 0; i < verdicts.length; i++) {
      if (verdicts[i] == Verdict.MAYBE && !found.test(i)) {
        state.falsePositives.increment();
      } else if (verdicts[i] == Verdict.AUDITED
          && found.test(i)
          // Asked again, because the key may have been written in between.
          && ask(keys.subList(i, i + 1), /* allowLag= */ false)[0] == Verdict.DENIED) {
        state.mistake();
      }
    }
  }

  /** Call this before a transaction that creates keys, and close the result after it. */
  public Write beginWrite() {
    return new Write(settings, state, store.beginWrite());
  }

  /**
   * Tells the guard that keys were created without it. Call it after they are committed. It starts
   * a rebuild, and until that is done all lookups pass through, in every instance.
   *
   * @throws FilterUnavailableException if a shared filter cannot be reached now; this instance
   *     keeps trying
   */
  public void invalidate() {
    state.wantInvalidation(State.LOADING, "the filter was invalidated");
    state.invalidateIfWanted();
  }

  /**
   * Rebuilds the filter from a scan that starts after this call. The current filter keeps answering
   * meanwhile.
   */
  public CompletableFuture<Void> rebuild() {
    return scheduler.request();
  }

  /**
   * Completes when the guard first has a complete filter, or when it finds that it must wait for
   * the instances of another release to stop. It fails if the first attempt fails, though the guard
   * keeps trying. You do not have to wait for this: until then, lookups pass through.
   */
  public CompletableFuture<Void> ready() {
    return scheduler.ready();
  }

  /**
   * With true, the guard only counts the lookups that it would deny. With false, it denies them.
   */
  public void setObserveOnly(boolean observeOnly) {
    state.setObserving(observeOnly);
  }

  public GuardStatus status() {
    return state.status();
  }

  /** Stops rebuilding; lookups then pass through. */
  @Override
  public void close() {
    state.enter(State.CLOSED, "the guard is closed");
    scheduler.close();
    store.close();
  }

  /** A guard's options. */
  public static final class Builder {
    private final KeySource source;
    private final BiFunction<GuardSettings, Builder, GuardStore.Handle> store;
    private boolean follows;
    private @Nullable Duration maxStaleness;
    private double fpp = 0.005;
    private @Nullable Double fppLimit;
    private Duration minimumAge = Duration.ofMinutes(1);
    private long expectedKeys;
    private @Nullable Duration schedule;
    private boolean observeOnly;
    private int auditsPerSecond = 50;
    private String keyVersion = "";

    private Builder(KeySource source, BiFunction<GuardSettings, Builder, GuardStore.Handle> store) {
      this.source = source;
      this.store = store;
    }

    /** Sets the highest fraction of missing keys that may get through; 0.5% by default. */
    public Builder fpp(double fpp) {
      this.fpp = fpp;
      return this;
    }

    /**
     * Rebuilds when the observed false-positive rate is above {@code observedFpp} and the filter is
     * at least {@code minimumAge} old. The defaults are three times {@link #fpp}, and one minute.
     * The age doubles after each rebuild that does not lower the rate.
     */
    public Builder rebuildPast(double observedFpp, Duration minimumAge) {
      fppLimit = observedFpp;
      this.minimumAge = minimumAge;
      return this;
    }

    /**
     * Sets the minimum capacity. By default, each rebuild sizes the filter for twice the current
     * number of keys.
     */
    public Builder expectedKeys(long keys) {
      expectedKeys = keys;
      return this;
    }

    /** Rebuilds whenever the filter is this old. A rebuild drops the keys that were deleted. */
    public Builder rebuildEvery(Duration age) {
      schedule = age;
      return this;
    }

    /**
     * Sets how many denied lookups per second still run, as a check; 50 by default, and 0 for none.
     * If one finds a row, the guard returns the row, counts and logs the mistake, and invalidates
     * the filter.
     */
    public Builder audit(int lookupsPerSecond) {
      if (lookupsPerSecond < 0) {
        throw new IllegalArgumentException("audit must not be negative: " + lookupsPerSecond);
      }
      auditsPerSecond = lookupsPerSecond;
      return this;
    }

    /**
     * Sets a version for the meaning of the keys. Guards with different versions never use each
     * other's filter.
     *
     * <p>The guard notices most changes by itself. Change the version only when you change a source
     * that has no {@link KeySource#description}, or a normalizer's rule that applies only to rare
     * keys.
     */
    public Builder keyVersion(String version) {
      keyVersion = version;
      return this;
    }

    /**
     * Lets a guard that is {@linkplain #following following} a change log deny a lookup without
     * reading the log first. A new row may then be denied for up to this long after its commit.
     *
     * @param staleness at least 10 milliseconds
     */
    public Builder maxStaleness(Duration staleness) {
      if (!follows) {
        throw new IllegalStateException(
            "maxStaleness is for a guard that is following a change log");
      } else if (staleness.compareTo(Duration.ofMillis(10)) < 0) {
        throw new IllegalArgumentException("maxStaleness must be at least 10 ms, not " + staleness);
      }
      maxStaleness = staleness;
      return this;
    }

    /**
     * Lets every lookup through. The guard only counts the lookups that it would deny, and its
     * mistakes.
     */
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
      return new CacheGuard(
          new GuardSettings(
              source, fpp, new RebuildPolicy.Limits(limit, minimumAge, schedule), expectedKeys),
          this);
    }
  }
}
