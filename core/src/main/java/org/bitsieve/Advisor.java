package org.bitsieve;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bitsieve.Kind.Option;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.filter.Definition.Trait;
import org.bitsieve.internal.filter.Settings;
import org.bitsieve.internal.filter.TrustedClock;
import org.jspecify.annotations.Nullable;

/** Compares the kinds of filter for a job, and recommends one. Immutable. */
public final class Advisor {
  /** Blocked Bloom filters and bitmaps are the fastest, so another must be this much smaller. */
  private static final double WORTH_SWITCHING = 0.8;

  // The rates of three digits from 1e-18 to 0.999, so that one can be printed and typed exactly.
  private static final int RATES_PER_DECADE = 900;
  private static final int DECADES = 18;

  private static final int CURVE_STEPS = 60;
  private static final long CURVE_KEYS = 200_000;

  /**
   * The recommended filter, and the reason for it.
   *
   * @param plan empty if no filter is needed, or if no kind meets the needs
   */
  public record Advice(Optional<Plan> plan, String reason) {}

  /** The false-positive rate once a number of keys has been added. */
  public record Point(long keys, double rate) {}

  private final long keys;
  private final Set<Need> needs;
  private final Settings.@Nullable Range range;

  private Advisor(long keys, Set<Need> needs, Settings.@Nullable Range range) {
    this.keys = keys;
    this.needs = needs;
    this.range = range;
  }

  /** Returns an advisor for a job with this number of distinct keys, and these needs. */
  public static Advisor of(long keys, Set<Need> needs) {
    return new Advisor(keys, Set.copyOf(needs), null);
  }

  /** Says that the keys are integers in a range, so that a bitmap is compared too. */
  public Advisor withRange(long min, long max) {
    return new Advisor(keys, needs, new Settings.Range(min, max));
  }

  /**
   * Returns a plan for each kind that can reach this false-positive rate.
   *
   * @throws IllegalArgumentException if the rate is too low for every kind that is not exact
   */
  public List<Plan> plans(double fpp) {
    // The classic Bloom filter reaches the most rates, so its refusal says why none can.
    spec(Kind.CLASSIC, keys).withFpp(fpp).plan();
    return specs().flatMap(spec -> tryPlan(spec.withFpp(fpp)).stream()).toList();
  }

  /** Returns a plan for each kind that fits in {@code bytes}, at the lowest rate that fits. */
  public List<Plan> plansWithin(long bytes) {
    return specs().flatMap(spec -> bestWithin(spec, bytes).stream()).toList();
  }

  private Stream<FilterSpec> specs() {
    return Stream.of(Kind.values())
        .filter(kind -> !kind.has(Trait.FOR_CLUSTERS))
        .filter(kind -> range != null || !kind.has(Option.RANGE))
        .map(kind -> spec(kind, keys));
  }

  private FilterSpec spec(Kind kind, long capacity) {
    FilterSpec spec = FilterSpec.of(kind).withKeys(capacity);
    if (range != null && kind.has(Option.RANGE)) {
      spec = spec.withRange(range.min(), range.max());
    }
    if (kind.has(Option.TTL)) {
      // Time stands still, so that a curve shows the rate before any key has expired.
      spec =
          spec.withTtl(Duration.ofHours(1))
              .withClock(new TrustedClock(InstantSource.fixed(Instant.EPOCH)));
    }
    return needs.contains(Need.GROWTH) && kind.has(Option.GROWTH) ? spec.withGrowth() : spec;
  }

  private static Optional<Plan> tryPlan(FilterSpec spec) {
    try {
      return Optional.of(spec.plan());
    } catch (IllegalArgumentException outOfReach) {
      return Optional.empty();
    }
  }

  private static Optional<Plan> bestWithin(FilterSpec spec, long bytes) {
    Optional<Plan> best = Optional.empty();
    for (int low = 0, high = DECADES * RATES_PER_DECADE; low < high; ) {
      int middle = (low + high) / 2;
      double rate =
          BigDecimal.valueOf(
                  100 + middle % RATES_PER_DECADE, 2 + DECADES - middle / RATES_PER_DECADE)
              .doubleValue();
      Optional<Plan> plan = tryPlan(spec.withFpp(rate)).filter(p -> p.bytes() <= bytes);
      if (plan.isPresent()) {
        best = plan;
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return best;
  }

  /** Recommends one of the plans that {@link #plans} or {@link #plansWithin} returned. */
  public Advice recommend(List<Plan> plans) {
    if (needs.contains(Need.ONLY_COUNT)) {
      return new Advice(
          Optional.empty(),
          needs.contains(Need.EXACTNESS)
              ? "no filter is needed: an exact count works within any memory"
              : "no filter is needed: an estimate takes 64 KiB and is within about 0.3%");
    }
    Set<Need> required = EnumSet.of(Need.ADDS);
    if (needs.contains(Need.FIXED_LIST) || needs.contains(Need.EXACTNESS)) {
      required.clear();
    }
    required.addAll(needs);
    required.remove(Need.FIXED_LIST);
    List<Plan> able = plans.stream().filter(plan -> serves(kindOf(plan), required)).toList();
    if (able.isEmpty()) {
      return new Advice(
          Optional.empty(),
          "no kind here has "
              + words(required)
              + (Kind.BITMAP.abilities().containsAll(required)
                  ? "; a bitmap has, if the keys are integers in a range that fits"
                  : "; drop a need, or allow more memory"));
    }
    Plan chosen = choose(able);
    String why = reason(kindOf(chosen), required);
    return new Advice(Optional.of(chosen), why);
  }

  private static String reason(Kind kind, Set<Need> required) {
    if (kind.has(Trait.EXACT)) {
      return kind.has(Trait.KEYS_ON_DISK)
          ? "no false positives; the keys need disk space besides this size"
          : "no false positives, and small for this range";
    }
    return kind.has(Trait.FASTEST)
        ? "the fastest kind that meets your needs, and nearly the smallest for its rate"
        : "the most compact kind" + (required.isEmpty() ? "" : " that has " + words(required));
  }

  /** A kind that forgets keys, or keeps them all on disk, is chosen only if that is needed. */
  private static boolean serves(Kind kind, Set<Need> required) {
    return kind.abilities().containsAll(required)
        && (!kind.has(Option.TTL) || required.contains(Need.EXPIRY))
        && (!kind.has(Trait.KEYS_ON_DISK) || required.contains(Need.EXACTNESS));
  }

  private static Plan choose(List<Plan> able) {
    List<Plan> inexact = able.stream().filter(plan -> plan.fpp() > 0).toList();
    boolean oneRate = inexact.stream().mapToDouble(Plan::fpp).distinct().count() <= 1;
    Comparator<Plan> byCost = Comparator.comparingDouble(plan -> cost(plan, oneRate));
    return able.stream().min(byCost).orElseThrow();
  }

  /** Within a memory limit the rates differ, and size goes with the logarithm of the rate. */
  private static double cost(Plan plan, boolean oneRate) {
    double cost = oneRate ? (double) plan.bytes() : 1 / -Math.log(plan.fpp());
    Kind kind = kindOf(plan);
    return kind.has(Trait.KEYS_ON_DISK)
        ? Double.MAX_VALUE
        : kind.has(Trait.FASTEST) ? WORTH_SWITCHING * cost : cost;
  }

  private static Kind kindOf(Plan plan) {
    return Kind.named(plan.kind()).orElseThrow();
  }

  private static String words(Set<Need> needs) {
    return needs.stream()
        .map(need -> need.name().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(", "));
  }

  /**
   * Returns how the false-positive rate rises as keys are added, until the filter refuses keys or
   * holds three times its capacity. The points come from a real filter, scaled down to at most
   * 200,000 keys. An immutable kind has one point.
   */
  public List<Point> curve(Plan plan) {
    if (plan.fpp() == 0 || !kindOf(plan).is(MutableFilter.class)) {
      return List.of(new Point(plan.capacity(), plan.expectedFpp()));
    }
    long small = Math.min(plan.capacity(), CURVE_KEYS);
    double scale = (double) plan.capacity() / small;
    MutableFilter filter = spec(kindOf(plan), small).withFpp(plan.fpp()).create();
    List<Point> points = new ArrayList<>();
    boolean full = false;
    for (long step = 1, added = 0; step <= CURVE_STEPS && !full; step++) {
      long[] more =
          LongStream.range(added, Math.max(added + 1, 3 * small * step / CURVE_STEPS)).toArray();
      try {
        filter.add(more, new boolean[more.length]);
        added += more.length;
      } catch (FilterFullException e) {
        full = true;
        added = Math.max(added, filter.health().keys());
      }
      points.add(new Point(Math.round(added * scale), filter.expectedFpp()));
    }
    return points;
  }
}
