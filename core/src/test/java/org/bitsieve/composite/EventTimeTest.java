package org.bitsieve.composite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Fixtures;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An expiring filter that goes by the times of its events. */
class EventTimeTest {
  private static final Instant NOON = Instant.parse("2026-05-01T12:00:00Z");
  private static final long TTL = 60_000;

  private record Event(long key, long time) {}

  private static ExpiringFilter ofAMinute(double fpp) {
    return ExpiringFilter.create(1000, fpp, Duration.ofMillis(TTL));
  }

  @Test
  void aFewEventsFromThePastOrTheFutureDropNoKey() {
    ExpiringFilter filter = ExpiringFilter.create(1000, 1e-9, Duration.ofHours(1));
    filter.at(NOON).addAll(range(0, 1000));
    for (int i = 0; i < 100; i++) {
      filter.at(NOON.minus(Duration.ofDays(9)).plus(Duration.ofMinutes(20L * i))).add("late " + i);
    }
    for (int i = 0; i < 100; i++) {
      filter.at(NOON.plus(Duration.ofDays(1)).plusMillis(i)).add("early " + i);
    }

    assertThat(present(filter.at(NOON.plusSeconds(1)), range(0, 1000))).isEqualTo(1000);
  }

  @Test
  void neverCallsARepeatFromASlowPartitionNew() {
    ExpiringFilter filter = ExpiringFilter.create(10_000, 1e-9, Duration.ofMinutes(10));
    int refused = 0;
    for (int second = 0; second < 7200; second += 10) {
      for (int partition = 0; partition < 12; partition++) {
        Instant time = NOON.plusSeconds(second - 480L * partition);
        try {
          filter.at(time).addIfAbsent(partition + " " + second);
          assertThat(
                  second < 3600 || !filter.at(time).addIfAbsent(partition + " " + (second - 590)))
              .isTrue();
        } catch (LateEventException late) {
          assertThat(partition).isPositive();
          refused++;
        }
      }
    }
    assertThat(refused).isPositive();
  }

  /**
   * Partitions lag by different amounts, pause, replay old events, and now and then send a wild
   * time.
   */
  @ParameterizedTest
  @CsvSource({
    "1, 0, 5000",
    "2, 15000, 15000",
    "3, 15000, 400000",
    "4, 400000, 400000",
    "5, 90000, 200000"
  })
  void followsAnExactMap(long seed, long lateness, long mostLag) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    ExpiringFilter filter = ofAMinute(1e-9).withLateness(Duration.ofMillis(lateness));
    long[] lags = random.longs(2 + seed * 2, 0, mostLag).toArray();
    Map<Long, Long> added = new HashMap<>();
    List<Event> history = new ArrayList<>();
    long now = 0;
    long newest = Long.MIN_VALUE / 2;
    int[] outcomes = new int[3];
    for (int step = 1; step <= 40_000; step++) {
      now += random.nextInt(step % 7000 == 0 ? 9_000_000 : 200);
      boolean wild = step % 3001 == 0;
      Event event =
          step > 100 && !wild && random.nextInt(20) == 0
              ? history.get(history.size() - 1 - random.nextInt(Math.min(history.size(), 3000)))
              : new Event(
                  wild ? -step : random.nextInt(2000),
                  now
                      + (wild
                          ? random.nextLong(1L << 33, 1L << 40)
                          : -lags[random.nextInt(lags.length)]));
      if (!wild) {
        history.add(event);
        newest = Math.max(newest, event.time);
      }
      ExpiringFilter then = filter.at(Instant.ofEpochMilli(event.time));
      long age = event.time - added.getOrDefault(event.key, Long.MIN_VALUE / 2);
      boolean renews = random.nextBoolean();
      try {
        boolean isNew = renews ? then.add(event.key) : then.addIfAbsent(event.key);
        assertThat(isNew ? age > TTL : age < TTL + TTL / 4)
            .as("step %d, age %d", step, age)
            .isTrue();
        if (isNew || renews) {
          added.merge(event.key, event.time, Math::max);
        }
        outcomes[isNew ? 0 : 1]++;
      } catch (LateEventException e) {
        assertThat(newest - event.time).isGreaterThan(lateness);
        assertThatThrownBy(() -> then.mightContain(Long.MAX_VALUE))
            .isInstanceOf(LateEventException.class);
        assertThatThrownBy(() -> Fixtures.present(then, range(5000, 5002)))
            .isInstanceOf(LateEventException.class);
        outcomes[2]++;
      }
      if (step % 997 == 0) {
        filter = Bitsieve.fromBytes(filter.toByteArray(), ExpiringFilter.class);
      }
    }
    assertThat(outcomes).doesNotContain(0);
  }

  @Test
  void oneTimeInTheFutureDropsNothingHoweverManyKeysHaveIt() {
    ExpiringFilter filter = ofAMinute(1e-9);
    filter.at(NOON).addAll(range(0, 1000));
    LongStream.range(1000, 9000).forEach(filter.at(NOON.plus(Duration.ofDays(365)))::add);

    assertThat(filter.at(NOON.plusSeconds(1)).addAll(range(0, 9000))).isZero();
  }

  @Test
  void refusesOutliersOnceItHasNoRoomForThemAndGoesOnAfterAPause() {
    ExpiringFilter filter = ofAMinute(0.01);
    int refused = 0;
    for (long second = 0; second < 2000; second++) {
      filter
          .at(NOON.plusSeconds(second + second / 500 * 9000))
          .addAll(range(20 * second, 20 * second + 20));
      try {
        if (second % 10 == 9) {
          filter.at(NOON.plus(Duration.ofDays(second))).add("wild");
        }
      } catch (FilterFullException e) {
        refused++;
      }
    }
    ExpiringFilter then = filter.at(NOON.plusSeconds(29_000));

    assertThat(refused).isBetween(1, 200 - 128);
    assertThat(present(then, range(38_820, 40_000))).isEqualTo(1180);
    assertThat(present(then, range(0, 38_000))).isLessThanOrEqualTo(binomialCeiling(38_000, 0.01));
  }

  @Test
  void aProducerWithAFastClockLocksNoOtherOut() {
    SplittableRandom random = new SplittableRandom(1);
    ExpiringFilter filter = ofAMinute(1e-9);
    for (long key = 0; key < 50_000; key++) {
      long error = random.nextInt(5) == 0 ? 2 * TTL : 0;

      assertThat(filter.at(NOON.plusMillis(20 * key + error)).addIfAbsent(key)).isTrue();
    }
  }

  @Test
  void aStreamOfRareEventsNeverRunsOutOfRoom() {
    ExpiringFilter filter = ExpiringFilter.create(1_000_000, 0.01, Duration.ofMillis(TTL));
    for (long i = 0; i < 2000; i++) {
      filter.at(NOON.plusSeconds(i < 1000 ? 15 * i : 900 * i)).add(i);
    }

    assertThat(filter.health().bytes()).isLessThan(ExpiringFilter.plan(1_000_000, 0.01).bytes());
  }

  @Test
  void aNewFileCallsNoEventLate() throws IOException {
    Filter loaded = Bitsieve.fromBytes(ofAMinute(0.01).toByteArray());

    assertThat(((ExpiringFilter) loaded).at(Instant.EPOCH).mightContain("any")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 10})
  void keepsItsRateAndTheStatedSizeWithLateness(int minutes) {
    ExpiringFilter filter =
        FilterSpec.of(Kind.EXPIRING)
            .withKeys(60_000)
            .withTtl(Duration.ofMinutes(1))
            .withLateness(Duration.ofMinutes(minutes))
            .create(ExpiringFilter.class);
    for (long second = 0; second < 1500; second++) {
      filter.at(NOON.plusSeconds(second)).addAll(range(1000 * second, 1000 * second + 1000));
    }
    double bitsPerKey = 8.0 * filter.health().bytes() / (60_000 * (1.5 + minutes));

    assertThat(falsePositives(filter, 200_000)).isLessThanOrEqualTo(binomialCeiling(200_000, 0.01));
    assertThat(filter.expectedFpp()).isLessThanOrEqualTo(0.01);
    assertThat(bitsPerKey).isLessThan(20 + 1.5 * Math.log(1 + 4 * minutes) / Math.log(2));
  }

  @Test
  void aViewOfObjectsDedupesOnTheirTimes() {
    var seen = ofAMinute(1e-9).keyedBy(Event::key);

    assertThat(
            LongStream.of(0, 59, 100)
                .filter(
                    second -> seen.at(NOON.plusSeconds(second)).addIfAbsent(new Event(7, second))))
        .containsExactly(0L, 100L);
  }
}
