package org.bitsieve;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.Plan;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdvisorTest {
  private static final long KEYS = 10_000_000;
  private static final Advisor ADVISOR = Advisor.of(KEYS, Set.of());

  @ParameterizedTest
  @CsvSource({
    "ADDS, 0, bloom",
    "GROWTH, 0, scalable",
    "REMOVAL, 0, cuckoo",
    "REMOVAL MERGING, 0, counting",
    "EXPIRY, 0, expiring",
    "FIXED_LIST, 0, fuse",
    "EXACTNESS, 0, exact",
    "ADDS, 50000000, bitmap",
    "ADDS, 4000000000, bloom",
    "EXACTNESS REMOVAL, 4000000000, bitmap",
    "EXACTNESS REMOVAL, 0, exact",
    "EXACTNESS EXPIRY, 0, none",
    "ONLY_COUNT, 0, none"
  })
  void recommendsByNeed(String names, long range, String kind) {
    Set<Need> needs =
        Arrays.stream(names.split(" ", -1)).map(Need::valueOf).collect(Collectors.toSet());
    Advisor advisor =
        range == 0 ? Advisor.of(KEYS, needs) : Advisor.of(KEYS, needs).withRange(0, range);

    assertThat(advisor.recommend(advisor.plans(0.01)).plan().map(Plan::kind).orElse("none"))
        .isEqualTo(kind);
  }

  @Test
  void findsTheBestRateThatFits() {
    List<Plan> plans = ADVISOR.plansWithin(10 << 20);

    assertThat(plans)
        .extracting(Plan::kind)
        .contains("bloom", "cuckoo", "fuse")
        .doesNotContain("exact");
    for (Plan plan : plans) {
      FilterSpec kind = FilterSpec.of(Kind.named(plan.kind()).orElseThrow()).withKeys(KEYS);
      assertThat(kind.withFpp(plan.fpp()).plan().bytes()).isLessThanOrEqualTo(10 << 20);
      assertThat(kind.withFpp(0.97 * plan.fpp()).plan().bytes()).isGreaterThan(10 << 20);
    }
  }

  @Test
  void aCurveEndsWhereAFilterRefusesAndGoesOnWhereItGrows() {
    List<Advisor.Point> fixed = ADVISOR.curve(BloomFilter.plan(KEYS, 0.01));
    List<Advisor.Point> growing = ADVISOR.curve(ScalableBloomFilter.plan(KEYS, 0.01));

    assertThat(fixed.get(fixed.size() - 1).keys()).isBetween(10_000_000L, 10_200_000L);
    assertThat(growing.get(growing.size() - 1).keys()).isEqualTo(30_000_000);
    assertThat(growing).extracting(Advisor.Point::rate).isSorted().allMatch(rate -> rate <= 0.01);
  }
}
