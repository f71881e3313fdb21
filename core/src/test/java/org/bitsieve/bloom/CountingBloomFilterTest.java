package org.bitsieve.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.MergeableFilterContract;
import org.bitsieve.filter.MultisetContract;
import org.bitsieve.filter.RemovableFilter;
import org.junit.jupiter.api.Test;

class CountingBloomFilterTest extends MergeableFilterContract implements MultisetContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.COUNTING);
  }

  @Override
  public RemovableFilter multiset(long keys, double fpp) {
    return CountingBloomFilter.create(keys, fpp);
  }

  @Test
  void mergedCountsAddUpOrSaturate() {
    for (int mine = 0; mine <= 15; mine++) {
      for (int theirs = 0; theirs <= 15; theirs++) {
        CountingBloomFilter filter = holding(mine);
        filter.merge(holding(theirs));
        int removals = 0;
        while (removals < 40 && filter.remove("a")) {
          removals++;
        }

        assertThat(removals).isEqualTo(mine + theirs < 15 ? mine + theirs : 40);
      }
    }
  }

  private static CountingBloomFilter holding(int copies) {
    CountingBloomFilter filter = CountingBloomFilter.create(10, 0.01);
    for (int i = 0; i < copies; i++) {
      filter.add("a");
    }
    return filter;
  }
}
