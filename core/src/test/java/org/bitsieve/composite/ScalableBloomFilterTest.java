package org.bitsieve.composite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MutableFilterContract;
import org.junit.jupiter.api.Test;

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
  void holdsItsRateAfterEachGrowth() throws IOException {
    ScalableBloomFilter filter = ScalableBloomFilter.create(100, 0.01);
    for (int key = 0, layers = 1; key < 1_000_000; key++) {
      filter.add(key);
      if (filter.layerCount() > layers) {
        layers++;
        assertThat(falsePositives(filter, 500_000))
            .isLessThanOrEqualTo(binomialCeiling(500_000, 0.01));
      }
    }

    assertThat(filter.layerCount()).isEqualTo(14);
    assertThat(present(reopened(filter), range(0, 1_000_000))).isEqualTo(1_000_000);
    assertThat(present(filter.copy(), range(0, 1_000_000))).isEqualTo(1_000_000);
  }

  @Test
  void isSmallWhenFittedToItsKeys() throws IOException {
    ScalableBloomFilter filter = (ScalableBloomFilter) build(spec(), range(0, 300_000));

    assertThat(filter.layerCount()).isEqualTo(1);
    assertThat(filter.health().bytes() * 8 / 300_000.0).isLessThan(1.2 * CLASSIC_BITS);
  }

  @Test
  void staysSmallWhenGrownTenThousandFold() {
    ScalableBloomFilter filter = ScalableBloomFilter.create(300, 0.01);
    int keys = 300 * ((1 << 14) - 1);
    filter.add(range(0, keys), new boolean[keys]);

    assertThat(filter.layerCount()).isEqualTo(14);
    assertThat(filter.health().bytes() * 8.0 / keys).isLessThan(2.3 * CLASSIC_BITS);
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
