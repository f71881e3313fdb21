package org.bitsieve.bloom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.util.Arrays;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Fixtures;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MergeableFilterContract;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BloomFilterTest extends MergeableFilterContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.BLOOM);
  }

  @ParameterizedTest
  @ValueSource(longs = {100_000, 123_457, 1_000_000, 100_000_000, 10_000_000_000L})
  void takesLittleMoreThanTheClassicSize(long keys) {
    for (double fpp = 0.05; fpp > 0.99e-6; fpp *= Math.pow(2e-5, 0.01)) {
      double classic = -Math.log(fpp) / Math.pow(Math.log(2), 2);

      assertThat(BloomFilter.plan(keys, fpp).bitsPerKey() / classic)
          .as("at %s", fpp)
          .isLessThan(1.12);
    }
  }

  @Test
  void holdsALowRateOnManyKeys() throws IOException {
    Filter filter = build(spec().withKeys(15_000_000).withFpp(1e-4), range(0, 15_000_000));

    assertThat(falsePositives(filter, 10_000_000))
        .isLessThanOrEqualTo(binomialCeiling(10_000_000, 1e-4));
  }

  @Test
  void acceptsKeysItHoldsWhenFull() {
    BloomFilter filter = BloomFilter.create(1000, 0.001);
    boolean[] isNew = new boolean[5000];
    assertThatThrownBy(() -> filter.add(range(0, 5000), isNew))
        .isInstanceOf(FilterFullException.class)
        .hasMessageContaining("1,000");

    filter.add(range(0, 1000), isNew);
    assertThat(Arrays.copyOf(isNew, 1000)).containsOnly(false);
    assertThat(filter.add(999)).isFalse();
    assertThat(filter.health().fill()).isBetween(1.0, 1.2);
  }

  @Test
  void takesReadyMadeHashes() {
    BloomFilter filter = BloomFilter.create(100, 1e-6);
    long[] hashes = {filter.hasher().hash("a"), filter.hasher().hash(2), filter.hasher().hash("c")};
    boolean[] answers = new boolean[3];
    filter.addHashes(hashes, 2, answers);
    filter.mightContainHashes(hashes, 3, answers);

    assertThat(answers).containsExactly(true, true, false);
    assertThat(filter.mightContain("a")).isTrue();
    assertThat(filter.addHash(hashes[2])).isTrue();
    assertThat(filter.mightContain("c")).isTrue();
  }

  @Test
  void copiesAreIndependent() {
    BloomFilter filter = Stream.of("a").collect(BloomFilter.toBloomFilter(100, 1e-6));
    BloomFilter copy = filter.copy();
    copy.add("b");

    assertThat(copy.mightContain("a")).isTrue();
    assertThat(copy.health().keys()).isEqualTo(2);
    assertThat(filter.mightContain("b")).isFalse();
  }

  @Test
  void collectsAParallelStream() throws IOException {
    BloomFilter filter =
        LongStream.range(0, 50_000)
            .boxed()
            .parallel()
            .collect(BloomFilter.toBloomFilter(50_000, 0.01));

    assertThat(present(filter, range(0, 50_000))).isEqualTo(50_000);
    assertThat(bytes(filter)).isEqualTo(bytes(build(spec().withKeys(50_000), range(0, 50_000))));
  }

  @Test
  void batchesSideBySideFillItExactlyToItsLimit() throws Exception {
    BloomFilter filter = BloomFilter.create(3_000_000, 0.01);
    long[] stopped = new long[4];
    Fixtures.race(
        4,
        thread -> {
          long[] keys = Fixtures.range(2_000_000L * thread, 2_000_000L * (thread + 1));
          stopped[thread] = keys.length;
          try {
            filter.addAll(keys);
          } catch (FilterFullException e) {
            stopped[thread] = e.index();
          }
        });
    BloomFilter alone = BloomFilter.create(3_000_000, 0.01);
    for (int thread = 0; thread < 4; thread++) {
      long[] taken = Fixtures.range(2_000_000L * thread, 2_000_000L * thread + stopped[thread]);
      BloomFilter part = BloomFilter.create(3_000_000, 0.01);
      part.addAll(taken);
      alone.merge(part);
    }

    assertThat(LongStream.of(stopped).sum()).isGreaterThan(3_000_000);
    assertThat(filter).isEqualTo(alone);
  }
}
