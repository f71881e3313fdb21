package org.bitsieve.composite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.deserialized;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;
import static org.bitsieve.Fixtures.serialized;

import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MutableFilterContract;
import org.bitsieve.internal.filter.TrustedClock;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiringFilterTest extends MutableFilterContract {
  private static final long TTL = 60_000;
  private static final long SLACK = 15_000;

  private long now = System.currentTimeMillis();
  private final InstantSource clock = () -> Instant.ofEpochMilli(now);

  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.EXPIRING).withTtl(Duration.ofDays(1)).withClock(clock);
  }

  @Override
  protected Filter onItsClock(Filter loaded) {
    return ((ExpiringFilter) loaded).moveTo(clock);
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
    assertThat(filter.mightContain("during")).isTrue();
    now += 3_600_000 + TTL - 1;
    filter.add("after");

    assertThat(filter.mightContain("before")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(longs = {40_000, 3_600_000, 31_536_000_000L})
  void oneWrongTimeLosesNoKeyAndStopsNoExpiry(long error) throws IOException {
    ExpiringFilter filter = ofAMinute(1000, 1e-9);
    for (long second = 0; second < 900; second++, now += 1000) {
      filter.add(second);
      if (second % 200 == 100) {
        now += error + second;
        filter.add("wrong " + second);
        now -= error + second;
        filter = (ExpiringFilter) reopened(filter);
      }

      long oldest = Math.max(0, second - 59);
      assertThat((long) present(filter, range(oldest, second + 1))).isEqualTo(second + 1 - oldest);
      assertThat(present(filter, range(0, second - 75))).isZero();
    }
  }

  @Test
  void aWrongTimeLosesNoKeyAtTheLowestRates() {
    ExpiringFilter filter = ExpiringFilter.create(1000, 1e-14, Duration.ofSeconds(400));
    LongStream.rangeClosed(0, 410).forEach(key -> filter.at(Instant.ofEpochSecond(key)).add(key));
    filter.at(Instant.ofEpochSecond(3_000_000)).add("wrong");

    assertThat(present(filter.at(Instant.ofEpochSecond(410)), range(11, 411))).isEqualTo(400);
  }

  @Test
  void aFilterOfEventTimesDoesNotGoByTheSystemsClock() throws IOException {
    ExpiringFilter filter = ExpiringFilter.create(100, 1e-9, Duration.ofMillis(TTL));
    filter.at(Instant.EPOCH).add("seen");

    for (ExpiringFilter plain :
        List.of(filter, Bitsieve.fromBytes(filter.toByteArray(), ExpiringFilter.class))) {
      assertThat(plain.mightContain("seen")).isTrue();
      assertThat(plain.health().keys()).isEqualTo(1);
      assertThatThrownBy(() -> plain.add("other")).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void expiryGoesOnAfterTheSystemsClockWasLongAhead() throws IOException {
    now += 31_536_000_000L;
    ExpiringFilter filter = ofAMinute(1000, 0.01).moveTo(new TrustedClock(clock));
    for (long second = 0; second < 600; second++, now += 1000) {
      now -= second == 300 ? 31_536_000_000L : 0;
      filter.addAll(range(100 * second, 100 * second + 100));
    }

    assertThat(present(filter, range(54_100, 60_000))).isEqualTo(5900);
    assertThat(present(filter, range(32_000, 52_000)))
        .isLessThanOrEqualTo(binomialCeiling(20_000, 0.01));
  }

  @Test
  void dedupesOnEventTimeWithoutRenewing() throws Exception {
    ExpiringFilter filter = ExpiringFilter.create(100, 1e-9, Duration.ofMillis(TTL));
    List<Long> passed = new ArrayList<>();
    for (long second = 0; second < 200; second += 5) {
      if (filter.at(Instant.ofEpochSecond(second)).addIfAbsent("alarm")) {
        passed.add(second);
      }
      filter = (ExpiringFilter) deserialized(serialized(filter));
    }

    assertThat(passed).containsExactly(0L, 75L, 150L);
  }

  @Test
  void aFilterOnItsOwnClockDoesNotLoadOntoTheSystems() throws IOException {
    now = 1_000_000;
    ExpiringFilter filter = ofAMinute(100, 1e-9);
    filter.add("seen");
    ExpiringFilter loaded = Bitsieve.fromBytes(filter.toByteArray(), ExpiringFilter.class);

    assertThat(loaded.mightContain("seen")).isTrue();
    assertThatThrownBy(() -> loaded.add("seen")).hasMessageContaining("moveTo");
    assertThat(loaded.moveTo(clock).add("seen")).isFalse();
    assertThat(loaded.moveTo(Clock.systemUTC()).mightContain("seen")).isFalse();
  }

  @Test
  void aFittedBuildThatOutlastsAGenerationKeepsItsRate() throws IOException {
    AtomicLong time = new AtomicLong();
    InstantSource racing = () -> Instant.ofEpochMilli(time.addAndGet(20));
    Filter filter =
        build(spec().withTtl(Duration.ofMillis(TTL)).withClock(racing), range(0, 300_000));
    filter = ((ExpiringFilter) filter).at(Instant.ofEpochMilli(time.get()));

    assertThat(present(filter, range(0, 300_000))).isEqualTo(300_000);
    assertThat(falsePositives(filter, 1_000_000))
        .isLessThanOrEqualTo(binomialCeiling(1_000_000, 0.01));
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
    ExpiringFilter filter = ofAMinute(60_000, 0.01).moveTo(new TrustedClock(clock));
    for (long second = 0; second < 600; second++, now = clock.millis() + 1000) {
      filter.add(range(1000 * second, 1000 * second + 1000), new boolean[1000]);
    }

    assertThat(falsePositives(filter, 1_000_000))
        .isLessThanOrEqualTo(binomialCeiling(1_000_000, 0.01));
    assertThat((double) filter.health().bytes())
        .isLessThan(1.5 * ExpiringFilter.plan(60_000, 0.01).bytes());
  }

  @Test
  void growsFarAtTheLowestRates() {
    ExpiringFilter filter = ExpiringFilter.create(1000, 1e-12, Duration.ofHours(1));
    filter.addAll(range(0, 2_000_000));

    assertThat(present(filter, range(0, 2_000_000))).isEqualTo(2_000_000);
    assertThat(filter.expectedFpp()).isLessThanOrEqualTo(1e-12);
  }

  @Test
  void aKeyExpiresOnTheSystemsClockAndNeverEarly() throws InterruptedException {
    ExpiringFilter filter = ExpiringFilter.create(100, 1e-9, Duration.ofMillis(2400));
    long before = System.nanoTime();
    filter.add("key");
    while (filter.mightContain("key")) {
      assertThat(Duration.ofNanos(System.nanoTime() - before)).isLessThan(Duration.ofMinutes(1));
      Thread.sleep(10);
    }

    assertThat(Duration.ofNanos(System.nanoTime() - before))
        .isGreaterThanOrEqualTo(Duration.ofMillis(2399));
  }
}
