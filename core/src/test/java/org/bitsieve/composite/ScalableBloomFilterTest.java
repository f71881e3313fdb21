package org.bitsieve.composite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MutableFilterContract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScalableBloomFilterTest extends MutableFilterContract {
  private static final double CLASSIC_BITS = -Math.log(0.01) / Math.pow(Math.log(2), 2);

  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.SCALABLE);
  }

  @Override
  protected long capacityForRacing(long keys) {
    return keys / 30;
  }

  @Test
  void holdsAndReportsItsRateAndStaysSmallAsItGrows() throws IOException {
    ScalableBloomFilter filter = ScalableBloomFilter.create(100, 0.01);
    long keys = 0;
    for (long next = 150; next < 3_000_000; keys = next, next += next / 9) {
      filter.addAll(range(keys, next));
      Health health = filter.health();

      assertThat(health.currentFpp()).isLessThanOrEqualTo(0.01);
      assertThat(falsePositives(filter, 100_000))
          .isLessThanOrEqualTo(binomialCeiling(100_000, 0.01));
      assertThat(health.keys()).isCloseTo(next, withinPercentage(next < 1000 ? 10 : 1));
      assertThat(next < 100_000 || health.bytes() * 8 <= 24 * next).isTrue();
    }

    assertThat(filter.layerCount()).isEqualTo(2);
    assertThat((long) bytes(filter).length).isEqualTo(filter.health().bytes());
    assertThat((long) present(reopened(filter), range(0, keys))).isEqualTo(keys);
  }

  @ParameterizedTest
  @ValueSource(ints = {1000, 100_000, 400_000})
  void holdsAndReportsItsRateOnKeysSortedByHash(int capacity) {
    ScalableBloomFilter filter = ScalableBloomFilter.create(capacity, 0.01);
    long[] hashes = LongStream.range(0, 800_000).map(filter.hasher()::hash).sorted().toArray();
    for (int part = 0; part < 8; part++) {
      long[] some = Arrays.copyOfRange(hashes, 100_000 * part, 100_000 * (part + 1));
      filter.addHashes(some, some.length, new boolean[some.length]);

      assertThat(falsePositives(filter, 500_000))
          .isLessThanOrEqualTo(
              binomialCeiling(500_000, Math.min(0.01, 1.5 * filter.expectedFpp())));
    }
  }

  @Test
  void aCopyAndItsOriginalGrowApart() {
    ScalableBloomFilter filter = ScalableBloomFilter.create(100, 1e-9);
    filter.addAll(range(0, 5000));
    ScalableBloomFilter copy = filter.copy();
    filter.addAll(range(5000, 5100));
    copy.addAll(range(6000, 9000));

    assertThat(present(filter, range(0, 9000))).isEqualTo(5100);
    assertThat(present(copy, range(0, 9000))).isEqualTo(8000);
  }

  @Test
  void isSmallWhenFittedToItsKeys() throws IOException {
    ScalableBloomFilter filter = (ScalableBloomFilter) build(spec(), range(0, 300_000));

    assertThat(filter.layerCount()).isEqualTo(1);
    assertThat(filter.health().bytes() * 8 / 300_000.0).isLessThan(1.2 * CLASSIC_BITS);
  }

  @Test
  void refusesToGrowPastTheFloorOfItsHash() {
    ScalableBloomFilter filter = ScalableBloomFilter.create(10, 1e-15);

    assertThatThrownBy(() -> filter.add(range(0, 100_000), new boolean[100_000]))
        .isInstanceOf(FilterFullException.class);
    assertThat(filter.health().keys()).isGreaterThan(1000);
    assertThat(filter.expectedFpp()).isLessThanOrEqualTo(1e-15);
  }
}
