package org.bitsieve.bloom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.MergeableFilterContract;
import org.bitsieve.filter.Plan;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClassicBloomFilterTest extends MergeableFilterContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.CLASSIC);
  }

  /** The last row is 8 bits per key. */
  @ParameterizedTest
  @CsvSource({"0.01, 114.3, 7", "0.001, 171.4, 10", "0.0215, 95.37, 6"})
  void hasTheTextbookSize(double fpp, double mebibytes, int hashes) {
    Plan plan = ClassicBloomFilter.plan(100_000_000, fpp);

    assertThat(plan.bytes() / 0x1p20).isCloseTo(mebibytes, withinPercentage(0.5));
    assertThat(plan.hashes()).isEqualTo(hashes);
  }
}
