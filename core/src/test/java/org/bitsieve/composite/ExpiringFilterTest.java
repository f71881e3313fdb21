package org.bitsieve.composite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.MutableFilterContract;
import org.junit.jupiter.api.Test;

class ExpiringFilterTest extends MutableFilterContract {
  private static final long TTL = 60_000;
  private static final long SLACK = 15_000;

  private long now = System.currentTimeMillis();
  private final InstantSource clock = () -> Instant.ofEpochMilli(now);

  /** The contracts reopen files on the system's clock, so keys must outlast them. */
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.EXPIRING).withTtl(Duration.ofDays(1)).withClock(clock);
  }

  private ExpiringFilter ofAMinute(long keys, double fpp) throws IOException {
    return (ExpiringFilter)
        build(spec().withKeys(keys).withFpp(fpp).withTtl(Duration.ofMillis(TTL)), new long[0]);
  }

  @Test
  void keepsAKeyForItsTimeThroughARestartAndRenewsIt() throws IOException {
    ExpiringFilter filter = ofAMinute(100, 1e-9);
    now += 14_999;
    filter.add("once");
    filter.add("renewed");
    now += 59_900;
    filter = ((ExpiringFilter) reopened(filter)).copy(clock);

    assertThat(filter.slack()).isEqualTo(Duration.ofMillis(SLACK));
    assertThat(filter.mightContain("once")).isTrue();
    assertThat(filter.add("renewed")).isFalse();
    now += 100 + SLACK;
    assertThat(filter.mightContain("once")).isFalse();
    assertThat(filter.mightContain("renewed")).isTrue();
  }

  @Test
  void aClockThatStepsBackExpiresNothingEarly() throws IOException {
    ExpiringFilter filter = ofAMinute(100, 1e-9);
    filter.add("before");
    now -= 3_600_000;
    filter.add("during");
    assertThat(filter.mightContain("before")).isTrue();
    now += 3_600_000 + TTL - 1;
    filter.add("after");

    assertThat(filter.mightContain("before")).isTrue();
    assertThat(filter.mightContain("during")).isTrue();
  }

  @Test
  void followsAModelOfAges() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    ExpiringFilter filter = ofAMinute(10, 1e-12);
    Map<Long, Long> added = new HashMap<>();
    for (int step = 0; step < 50_000; step++) {
      now += random.nextInt(step % 5000 == 0 ? 200_000 : 300);
      long key = random.nextInt(500);
      long age = now - added.getOrDefault(key, 0L);
      boolean[] answer = new boolean[1];
      if (random.nextBoolean()) {
        filter.add(new long[] {key}, answer);
        answer[0] = !answer[0];
        added.put(key, now);
      } else {
        filter.mightContain(new long[] {key}, answer);
        assertThat(filter.mightContain(key)).isEqualTo(answer[0]);
      }
      assertThat(answer[0] ? age < TTL + SLACK : age > TTL).as("age %d", age).isTrue();
    }
  }

  @Test
  void aSteadyStreamKeepsItsRateAndItsSize() throws IOException {
    ExpiringFilter filter = ofAMinute(60_000, 0.01);
    for (long second = 0; second < 600; second++, now = clock.millis() + 1000) {
      filter.add(range(1000 * second, 1000 * second + 1000), new boolean[1000]);
    }

    assertThat(falsePositives(filter, 1_000_000))
        .isLessThanOrEqualTo(binomialCeiling(1_000_000, 0.01));
    assertThat((double) filter.health().bytes())
        .isLessThan(1.5 * ExpiringFilter.plan(60_000, 0.01).bytes());
  }
}
