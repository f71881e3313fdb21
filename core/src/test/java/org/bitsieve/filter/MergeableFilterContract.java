package org.bitsieve.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.util.stream.LongStream;
import org.bitsieve.FilterSpec;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.key.KeyHasher;
import org.junit.jupiter.api.Test;

/** What every filter that merges promises. */
public abstract class MergeableFilterContract extends MutableFilterContract {
  @Test
  void mergesToTheSameBitsAsOneBuild() throws IOException {
    FilterSpec spec = spec().withKeys(100_000);
    long[] evens = LongStream.range(0, 50_000).map(i -> 2 * i).toArray();
    long[] odds = LongStream.range(0, 50_000).map(i -> 2 * i + 1).toArray();
    MergeableFilter merged = (MergeableFilter) reopened(build(spec, evens));
    merged.merge(reopened(build(spec, odds)));

    assertThat(bytes(merged)).isEqualTo(bytes(build(spec, range(0, 100_000))));
  }

  @Test
  void refusesAnOverfullMergeWithNothingChanged() throws IOException {
    MergeableFilter filter = (MergeableFilter) build(spec().withKeys(1000), range(0, 900));
    Filter other = build(spec().withKeys(1000), range(900, 1800));
    byte[] before = bytes(filter);

    assertThatThrownBy(() -> filter.merge(other)).isInstanceOf(FilterFullException.class);
    assertThat(bytes(filter)).isEqualTo(before);
  }

  @Test
  void refusesToMergeUnlikeFiltersAndShowsBothValues() throws IOException {
    MergeableFilter filter = (MergeableFilter) create(1000, 0.01);
    KeyHasher seeded = KeyHasher.DEFAULT.withSeed(9);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.merge(create(5000, 0.01)))
        .withMessageContainingAll("1,000", "5,000");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.merge(create(1000, 0.02)))
        .withMessageContainingAll("0.01", "0.02");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> filter.merge(build(spec().withKeys(1000).withHasher(seeded), range(0, 1))))
        .withMessageContainingAll("seed 2977242718", "seed 9", "withSeed");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.merge(ScalableBloomFilter.create(1000, 0.01)))
        .withMessageContainingAll(filter.kind(), "scalable");
  }
}
