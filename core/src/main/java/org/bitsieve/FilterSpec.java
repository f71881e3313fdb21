package org.bitsieve;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bitsieve.Kind.Option;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.container.StoredNotes;
import org.bitsieve.internal.filter.Settings;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * Describes a filter of any kind. Use it to plan the filter, to create it empty, or to build it
 * from many keys. Immutable.
 *
 * <p>Setting an {@link Option} that the kind does not have throws {@link IllegalArgumentException}.
 * The exact kinds accept any rate, since they have no false positives.
 */
public final class FilterSpec {
  private final Kind kind;
  private final Settings settings;

  private FilterSpec(Kind kind, Settings settings) {
    this.kind = kind;
    this.settings = settings;
  }

  /** Describes a filter with a rate of 1%, sized for the keys that it is built from. */
  public static FilterSpec of(Kind kind) {
    return new FilterSpec(kind, new Settings());
  }

  private FilterSpec with(Consumer<Settings> change) {
    Settings copy = settings.copy();
    change.accept(copy);
    return new FilterSpec(kind, copy);
  }

  private FilterSpec with(Option option, Consumer<Settings> change) {
    if (!kind.has(option)) {
      throw new IllegalArgumentException(
          "kind %s has no %s option; it is for %s"
              .formatted(
                  kind,
                  option.name().toLowerCase(Locale.ROOT),
                  Stream.of(Kind.values()).filter(other -> other.has(option)).toList()));
    }
    return with(change);
  }

  public Kind kind() {
    return kind;
  }

  /** Sets the capacity, in distinct keys. */
  public FilterSpec withKeys(long keys) {
    return with(s -> s.keys = keys);
  }

  /** Sets the highest false-positive rate allowed. */
  public FilterSpec withFpp(double fpp) {
    return with(s -> s.fpp = fpp);
  }

  /** Sets the seed and the key options. */
  public FilterSpec withHasher(KeyHasher hasher) {
    if (kind == Kind.BITMAP && hasher.type() != null) {
      throw new IllegalArgumentException(
          "a bitmap holds integers, not addresses; use another kind, such as exact");
    }
    return with(s -> s.hasher = hasher);
  }

  /** Sets the memory budget and the temporary folder. */
  public FilterSpec withWorkspace(Workspace workspace) {
    return with(s -> s.workspace = workspace);
  }

  /**
   * Lets a cuckoo filter grow past its capacity. One that is built without {@link #withKeys} can
   * always grow.
   */
  public FilterSpec withGrowth() {
    return with(Option.GROWTH, s -> s.grows = true);
  }

  /** Sets an expiring filter's time to live. */
  public FilterSpec withTtl(Duration ttl) {
    return with(Option.TTL, s -> s.ttl = ttl);
  }

  /** Sets how late an expiring filter's events may come. */
  public FilterSpec withLateness(Duration lateness) {
    return with(Option.TTL, s -> s.lateness = lateness);
  }

  /** Sets an expiring filter's clock; see {@link org.bitsieve.composite.ExpiringFilter}. */
  public FilterSpec withClock(InstantSource clock) {
    return with(Option.TTL, s -> s.clock = clock);
  }

  /**
   * Makes a bitmap dense, from {@code min} to {@code max}. Without a range, the bitmap is dense or
   * compressed, whichever is smaller.
   */
  public FilterSpec withRange(long min, long max) {
    return with(Option.RANGE, s -> s.range = new Settings.Range(min, max));
  }

  /**
   * Returns the size and rate of the filter, without creating it.
   *
   * @throws IllegalStateException if the number of keys, or a bitmap's range, was not given
   */
  public Plan plan() {
    Settings table = settings.copy();
    table.fpp = settings.hasher.rateOfProbe(settings.fpp);
    Plan plan = kind.definition().plan().apply(table);
    double probes = settings.fpp / table.fpp;
    return settings.hasher.type() == null
        ? plan
        : new Plan(
            plan.kind(),
            plan.capacity(),
            probes * plan.fpp(),
            probes * plan.expectedFpp(),
            plan.bits(),
            plan.bytes() + StoredNotes.of(settings.hasher).length,
            plan.hashes(),
            plan.reads());
  }

  /**
   * Creates an empty filter.
   *
   * @throws IllegalStateException if the kind is immutable, or needs a setting that was not given
   */
  public MutableFilter create() {
    Function<Settings, MutableFilter> create = kind.definition().create();
    if (create == null) {
      throw new IllegalStateException(
          "kind " + kind + " takes no keys once it is built; use builder()");
    }
    return create.apply(settings);
  }

  /** Creates an empty filter and returns it as this type, which the kind must implement. */
  public <F extends MutableFilter> F create(Class<F> type) {
    require(type);
    return type.cast(create());
  }

  /**
   * Starts a build. Without {@link #withKeys}, the keys' hashes are first stored in the temporary
   * folder, at 8 bytes each. The filter is then sized for them, with about 2% to spare.
   */
  public FilterBuilder<Filter> builder() {
    return builder(Filter.class);
  }

  /** Starts a build that returns this type, which the kind must implement. */
  @SuppressWarnings("unchecked") // A kind's builder finishes with the kind's type.
  public <F extends Filter> FilterBuilder<F> builder(Class<F> type) {
    require(type);
    return (FilterBuilder<F>) kind.definition().builder().apply(settings);
  }

  private void require(Class<? extends Filter> type) {
    if (!kind.is(type)) {
      throw new IllegalArgumentException(
          "kind " + kind + " is not of type " + type.getSimpleName());
    }
  }
}
