package org.bitsieve;

import java.io.IOException;
import java.io.UncheckedIOException;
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
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.Plan;

/** Compares the kinds for a job, and recommends one. */
public final class Advisor {
  /** Blocked Bloom filters and bitmaps are the fastest, so another must be this much smaller. */
  private static final double WORTH_SWITCHING = 0.8;

  // The rates of three digits from 1e-18 to 0.999, so that one can be printed and typed exactly.
  private static final int RATES_PER_DECADE = 900;
  private static final int DECADES = 18;

  private static final int CURVE_STEPS = 60;
  private static final long CURVE_KEYS = 200_000;

  /**
   * What to use.
   *
   * @param plan empty if no filter is needed, or none will do
   */
  public record Advice(Optional<Plan> plan, String reason) {}

  /** The false-positive rate once a number of keys has been added. */
  public record Point(long keys, double rate) {}

  private Advisor() {}

  /**
   * Plans every kind for the spec's keys and rate; the spec's own kind is of no account. A bitmap
   * is included if the spec has a range, and a kind that cannot reach the rate is left out.
   *
   * @throws IllegalArgumentException if no filter with false positives can meet the request
   */
  public static List<Plan> plans(FilterSpec spec) {
    spec.withKind(Kind.CLASSIC).plan();
    return kinds(spec).stream().flatMap(kind -> tryPlan(spec.withKind(kind)).stream()).toList();
  }

  /** Plans every kind at the lowest rate whose file fits in {@code bytes}, if there is one. */
  public static List<Plan> plansWithin(FilterSpec spec, long bytes) {
    return kinds(spec).stream()
        .flatMap(kind -> bestWithin(spec.withKind(kind), bytes).stream())
        .toList();
  }

  private static List<Kind> kinds(FilterSpec spec) {
    return EnumSet.allOf(Kind.class).stream()
        .filter(kind -> kind != Kind.BITMAP || spec.hasRange())
        .toList();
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

  /** Chooses among plans of one rate, or of one memory limit. */
  public static Advice recommend(List<Plan> plans, Set<Need> needs) {
    if (needs.contains(Need.ONLY_COUNT)) {
      return new Advice(
          Optional.empty(),
          needs.contains(Need.EXACTNESS)
              ? "no filter is needed: count is exact within any memory"
              : "no filter is needed: count --approximate takes 64 KiB and is within about 0.3%");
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
    String why =
        switch (kindOf(chosen)) {
          case BLOOM, SCALABLE -> "the fastest that will do, and near the best for its size";
          case BITMAP -> "exact, and small for this range";
          case EXACT -> "exact; its keys lie on disk besides this size";
          default ->
              "the best for its size" + (required.isEmpty() ? "" : " that has " + words(required));
        };
    return new Advice(Optional.of(chosen), why);
  }

  /** Forgetting keys, or keeping them all on disk, is no virtue unless it was asked for. */
  private static boolean serves(Kind kind, Set<Need> required) {
    return kind.abilities().containsAll(required)
        && (kind != Kind.EXPIRING || required.contains(Need.EXPIRY))
        && (kind != Kind.EXACT || required.contains(Need.EXACTNESS));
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
    return switch (kindOf(plan)) {
      case BLOOM, SCALABLE, BITMAP -> WORTH_SWITCHING * cost;
      case EXACT -> Double.MAX_VALUE;
      default -> cost;
    };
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
   * Returns how a kind's rate rises, until it refuses keys or has three times its capacity. It is
   * read off a real filter, scaled down to 200,000 keys if it is larger. An immutable kind has one
   * point.
   */
  public static List<Point> curve(FilterSpec spec) {
    Plan plan = spec.plan();
    if (plan.fpp() == 0 || !spec.kind().abilities().contains(Need.ADDS)) {
      return List.of(new Point(plan.capacity(), plan.expectedFpp()));
    }
    long keys = Math.min(plan.capacity(), CURVE_KEYS);
    double scale = (double) plan.capacity() / keys;
    FilterSpec small =
        spec.withKeys(keys)
            .withTtl(Duration.ofHours(1))
            .withClock(InstantSource.fixed(Instant.EPOCH));
    List<Point> points = new ArrayList<>();
    try (FilterBuilder empty = small.builder()) {
      MutableFilter filter = (MutableFilter) empty.finish();
      boolean full = false;
      for (long step = 1, added = 0; step <= CURVE_STEPS && !full; step++) {
        long[] more =
            LongStream.range(added, Math.max(added + 1, 3 * keys * step / CURVE_STEPS)).toArray();
        try {
          filter.add(more, new boolean[more.length]);
          added += more.length;
        } catch (FilterFullException e) {
          full = true;
          added = Math.max(added, filter.health().keys());
        }
        points.add(new Point(Math.round(added * scale), filter.expectedFpp()));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    return points;
  }
}
