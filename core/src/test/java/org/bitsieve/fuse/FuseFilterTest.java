package org.bitsieve.fuse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterContract;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;

class FuseFilterTest extends FilterContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.FUSE);
  }

  @Test
  void alwaysBuildsAtAwkwardSizesAndEveryWidth() {
    IntStream.concat(IntStream.rangeClosed(0, 100), IntStream.rangeClosed(11_400, 11_600))
        .forEach(
            size -> {
              long[] keys = range(7L * size, 8L * size);
              assertThat(present(FuseFilter.of(keys, Math.scalb(1.5, -1 - size % 48)), keys))
                  .isEqualTo(size);
            });
  }

  @Test
  void buildsShardsToThePlanAndAlikeAtEveryBudget() throws IOException {
    long[] keys = range(0, 4_100_000);
    Filter filter = build(spec(), keys);

    assertThat(present(reopened(filter), keys)).isEqualTo(keys.length);
    long[] mixed =
        LongStream.range(0, 400_000).map(i -> i % 3 == 0 ? 5 : i % 3 == 1 ? i : -i).toArray();
    boolean[] answers = new boolean[mixed.length];
    filter.mightContain(mixed, answers);
    assertThat(
            IntStream.range(0, mixed.length)
                .allMatch(i -> answers[i] == filter.mightContain(mixed[i])))
        .isTrue();
    assertThat(falsePositives(filter, 2_000_000))
        .isLessThanOrEqualTo(binomialCeiling(2_000_000, 0x1p-7));
    assertThat(filter.health().bytes()).isEqualTo(FuseFilter.plan(keys.length, 0.01).bytes());
    assertThat(8.0 * filter.health().bytes() / keys.length).isLessThan(1.09 * 7);
    assertThat(bytes(build(spec().withWorkspace(new Workspace(1 << 16, dir)), keys)))
        .isEqualTo(bytes(filter));
  }

  @Test
  void takesOneKeyRepeatedMillionsOfTimes() throws IOException {
    long[] keys = LongStream.range(0, 3_000_000).map(i -> i % 1000 == 0 ? i : 5).toArray();
    Filter filter = build(spec().withWorkspace(new Workspace(0, dir)), keys);

    assertThat(filter.health().keys()).isEqualTo(3001);
    assertThat(present(filter, keys)).isEqualTo(keys.length);
  }

  @Test
  void buildsFromKeysThatCrowdOneRegion() {
    long[] keys =
        LongStream.range(0, 400_000)
            .filter(key -> KeyHasher.DEFAULT.hash(key) >>> 60 == 3)
            .toArray();

    assertThat(present(FuseFilter.of(keys, 0.01), keys)).isEqualTo(keys.length);
  }
}
