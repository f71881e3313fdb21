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
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * Stands before a cache and a database, and denies lookups of keys that do not exist.
 *
 * <p>Only a filter that is known to be complete denies any lookup. At other times every lookup
 * passes through, and {@link #status} says why. A guard that is {@link #following} a change log
 * stays complete by itself. In the others, every write that creates a key must go through {@link
 * #beginWrite}. To find writes that do not, some denied lookups still go to the store; see {@link
 * Builder#audit}. Thread-safe.
 *
 * <p>A key is anything that {@link org.bitsieve.key.Key#of} takes.
 */
public final class CacheGuard implements AutoCloseable {
  /** The cache and the database behind the guard. */
  @FunctionalInterface
  public interface Lookup<V, E extends Exception> {
    Optional<V> find() throws E;
  }

  /** The cache and the database behind the guard, for many keys. */
  @FunctionalInterface
  public interface BatchLookup<K, V, E extends Exception> {
    /** Returns the values of those keys that exist, each under its key as it was given. */
    Map<K, V> find(List<K> keys) throws E;
  }

  private enum Verdict {
    /** The filter lacks the key, and the lookup is turned away. */
    DENIED,
    /** The filter lacks the key, but the store is asked too. */
    AUDITED,
    MAYBE,
    UNKNOWN
  }

  private final Settings settings;
  private final GuardStore.Handle store;
  private final GuardState state;
  private final AuditQuota audits;
  private final RebuildScheduler scheduler;

  private CacheGuard(Settings settings, Builder options) {
    this.settings = settings;
    store = options.store.apply(settings, options);
    state = new GuardState(settings.name(), store, options.observeOnly);
    audits = new AuditQuota(options.auditsPerSecond);
    scheduler = new RebuildScheduler(settings, store, state);
  }

  /**
   * Starts to build a guard that learns of new keys from the table's {@linkplain
   * JdbcKeys#installChangeLog change log}, whoever writes them. A row that was committed before a
   * lookup began is never denied. The filter has every row's key: a row can come to meet a
   * {@linkplain JdbcKeys#where condition} without any write.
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

  /** Starts to build a guard for keys that this process alone creates. */
  public static Builder forOnlyWriter(KeySource source) {
    return new Builder(source, (settings, options) -> new LocalStore(/* needsOpenWrites= */ true));
  }

  /** Starts to build a guard whose filter all the writing processes share, through this store. */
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
        state.turnedAway.increment();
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

  /** Opens the bracket around a transaction that creates keys. */
  public Write beginWrite() {
    return new Write(settings, state, store.beginWrite());
  }

  /**
   * Says that keys were created without the guard. Call it when they have been committed. Every
   * lookup then passes through, in every instance, until the rebuild that this starts is done.
   *
   * @throws FilterUnavailableException if a shared filter cannot be told now; this instance keeps
   *     trying
   */
  public void invalidate() {
    state.wantInvalidation(State.LOADING, "the filter was invalidated");
    state.invalidateIfWanted();
  }

  /**
   * Rebuilds from a scan that starts after this call, while the present filter goes on answering.
   */
  public CompletableFuture<Void> rebuild() {
    return scheduler.request();
  }

  /**
   * Completes when the guard first has a complete filter, or finds that it must wait for the
   * instances of another release to stop. It fails if the first attempt does; the guard keeps
   * trying, and works meanwhile, so nothing has to wait for this.
   */
  public CompletableFuture<Void> ready() {
    return scheduler.ready();
  }

  /** Switches between only counting, and turning lookups away. */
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
    private final BiFunction<Settings, Builder, GuardStore.Handle> store;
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

    private Builder(KeySource source, BiFunction<Settings, Builder, GuardStore.Handle> store) {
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
     * default three times the rate, and a minute. The age doubles after each rebuild that does not
     * help.
     */
    public Builder rebuildPast(double observedFpp, Duration minimumAge) {
      fppLimit = observedFpp;
      this.minimumAge = minimumAge;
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

    /**
     * Sets how many denied lookups of each second still go to the store; 50 by default, and 0 for
     * none. If one finds a row, the row is returned, the mistake is counted and logged, and the
     * filter is invalidated.
     */
    public Builder audit(int lookupsPerSecond) {
      if (lookupsPerSecond < 0) {
        throw new IllegalArgumentException("audit must not be negative: " + lookupsPerSecond);
      }
      auditsPerSecond = lookupsPerSecond;
      return this;
    }

    /**
     * Names the present meaning of the keys. Guards with different versions never use each other's
     * filter. Change it with a source that has no {@link KeySource#description}, or with a rule of
     * a normalizer that applies only to rare keys; other changes are noticed without it.
     */
    public Builder keyVersion(String version) {
      keyVersion = version;
      return this;
    }

    /**
     * Makes a guard that is {@linkplain #following following} a log deny without waiting for it. A
     * row may then be denied for up to this long after its commit, and no longer.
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
      return new CacheGuard(
          new Settings(source, fpp, limit, minimumAge, schedule, expectedKeys), this);
    }
  }
}
