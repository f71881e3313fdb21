package org.bitsieve.guard;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.guard.Judge.Verdict;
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
 * <p>A key is any value that {@link org.bitsieve.key.Key#of} takes, or a list for {@link JdbcKeys}
 * of several columns.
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

  private static final int AUDITS_PER_SECOND = 50;

  /**
   * Writers rarely bypass a change log, so the audit mostly finds lookups that are wrongly guarded.
   */
  private static final int AUDITS_PER_SECOND_IF_FOLLOWING = 5;

  /** The process that was the only writer may write on for a while after a deploy. */
  private static final List<Duration> RESCANS_OF_ONLY_WRITER =
      List.of(Duration.ofMinutes(1), Duration.ofMinutes(10));

  private final GuardSettings settings;
  private final GuardStore.Handle store;
  private final GuardState state;
  private final Judge judge;
  private final RebuildScheduler scheduler;

  private CacheGuard(GuardSettings settings, Builder options) {
    this.settings = settings;
    store = options.store.apply(settings, options);
    state = new GuardState(settings, store, options.observeOnly);
    if (options.recordOnly) {
      state.enter(State.CLOSED, "the guard only records keys");
    }
    judge = new Judge(settings.source(), store, state, new Audit(options.auditsPerSecond));
    scheduler = new RebuildScheduler(new Upkeep(settings, store, state, judge));
  }

  /**
   * Returns a builder for a guard that reads new keys from the table's {@linkplain
   * JdbcKeys#installChangeLog change log} or the server's binary log, whoever writes them. It never
   * denies a row that was committed before the lookup began. A denial must therefore wait for a
   * read of the log. While too few lookups would share that read for it to pay, they pass.
   *
   * <p>It ignores {@link JdbcKeys#where}, because a row can start to meet a condition without any
   * write.
   *
   * @throws UnsupportedOperationException for PostgreSQL before 13, and for MySQL and MariaDB
   *     unless {@code bitsieve-mysql} is on the class path
   */
  public static Builder following(JdbcKeys keys) {
    JdbcKeys all = keys.toFollow();
    Builder builder =
        new Builder(
            all, (settings, options) -> new FollowingStore(all, settings, options.maxStaleness));
    builder.follows = true;
    builder.auditsPerSecond = AUDITS_PER_SECOND_IF_FOLLOWING;
    return builder;
  }

  /** Returns a builder for a guard of keys that only this process creates. */
  public static Builder forOnlyWriter(KeySource source) {
    Builder builder = new Builder(source, (settings, options) -> new LocalStore());
    builder.rescans = RESCANS_OF_ONLY_WRITER;
    return builder;
  }

  /**
   * Returns a builder for a guard whose filter is shared, through this store, by all processes that
   * create keys. It uses no filter whose scan began before it started.
   */
  public static Builder shared(KeySource source, GuardStore store) {
    return new Builder(
        source, (settings, options) -> store.open(Fingerprint.of(source, options.keyVersion)));
  }

  /** Runs the lookup, unless the key surely does not exist. */
  public <V, E extends Exception> Optional<V> get(Object key, Lookup<V, E> lookup) throws E {
    Screening screening = screen(List.of(key));
    Optional<V> found = screening.passes(0) ? lookup.find() : Optional.empty();
    screening.report(i -> found.isPresent());
    return found;
  }

  /**
   * Runs the lookup on those keys that may exist, and returns what it finds. It is not run if there
   * are none. If it finds a key that the filter lacked, it is run again, on all the other keys.
   */
  public <K, V, E extends Exception> Map<K, V> getAll(
      Collection<? extends K> keys, BatchLookup<K, V, E> lookup) throws E {
    List<K> all = List.copyOf(keys);
    Screening screening = screen(all);
    List<K> passed = new ArrayList<>();
    List<K> denied = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      (screening.passes(i) ? passed : denied).add(all.get(i));
    }
    Map<K, V> found = passed.isEmpty() ? Map.of() : lookup.find(passed);
    if (!screening.report(i -> found.get(all.get(i)) != null) || denied.isEmpty()) {
      return found;
    }
    Map<K, V> whole = new LinkedHashMap<>(found);
    whole.putAll(lookup.find(denied));
    return whole;
  }

  /**
   * Decides which keys must be looked up, for a lookup that {@link #get} and {@link #getAll} cannot
   * run, such as an asynchronous one. This call itself may block.
   */
  public Screening screen(List<?> keys) {
    Verdict[] verdicts = judge.judge(keys);
    Screening screening = new Screening(judge, keys, verdicts);
    int denied = keys.size() - screening.passed();
    state.denied.add(denied);
    if (denied > 0 && denied == keys.size()) {
      state.queriesSaved.increment();
    }
    return screening;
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
    private boolean recordOnly;
    private List<Duration> rescans = List.of();
    private int auditsPerSecond = AUDITS_PER_SECOND;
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
     * Sets how many denied lookups per second still run, as a check: by default 50, or 5 for a
     * guard that follows a change log. As many again run of keys that were denied before. If one
     * finds a row, the guard returns the row, counts and logs the mistake, and invalidates the
     * filter.
     *
     * <p>With 0, a missing key is denied even where its lookup would be cheaper, as a test may
     * need.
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

    /**
     * Makes a guard that denies nothing and scans nothing, but still records its writes. Other
     * instances that share its filter depend on those.
     */
    public Builder recordOnly() {
      recordOnly = true;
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
              source,
              fpp,
              new RebuildPolicy.Limits(limit, minimumAge, schedule, rescans),
              expectedKeys),
          this);
    }
  }
}
