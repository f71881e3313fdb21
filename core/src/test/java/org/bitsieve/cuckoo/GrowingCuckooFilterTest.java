package org.bitsieve.cuckoo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.count;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.MultisetContract;
import org.bitsieve.filter.MutableFilterContract;
import org.bitsieve.filter.RemovableFilter;
import org.junit.jupiter.api.Test;

/** The contracts again, on filters that must grow several times to hold their keys. */
class GrowingCuckooFilterTest extends MutableFilterContract implements MultisetContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.CUCKOO).withGrowth();
  }

  @Override
  protected long capacityForRacing(long keys) {
    return keys / 7;
  }

  @Override
  public RemovableFilter multiset(long keys, double fpp) {
    return spec().withKeys(1 + keys / 50).withFpp(fpp).create(CuckooFilter.class);
  }

  @Test
  void removesAnyKeyAfterItsSegmentsHaveSplit() {
    CuckooFilter filter = spec().withKeys(1000).create(CuckooFilter.class);
    filter.addAll(range(0, 1_500_000));
    filter.addAll(range(0, 10_000));
    boolean[] removed = new boolean[750_000];
    filter.remove(range(0, 750_000), removed);

    assertThat(count(removed)).isEqualTo(removed.length);
    assertThat(present(filter, range(750_000, 1_500_000))).isEqualTo(750_000);
    assertThat(present(filter, range(0, 10_000))).isEqualTo(10_000);
    assertThat(present(filter, range(10_000, 750_000)))
        .isLessThanOrEqualTo(binomialCeiling(740_000, 0.01));
  }
}
