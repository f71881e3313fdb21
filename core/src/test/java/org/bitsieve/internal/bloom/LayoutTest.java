package org.bitsieve.internal.bloom;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.binomialCeiling;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
  @Test
  void spreadsKeysOverSixteenGigabits() {
    long words = 1L << 28;
    PairLayout pair = new PairLayout(words / 8);
    LineLayout line = LineLayout.of(words / 8, 2);
    ClassicLayout classic = new ClassicLayout(words, 7);
    for (LongToDoubleFunction place :
        List.<LongToDoubleFunction>of(
            hash -> (double) pair.first(hash) / words,
            hash -> (double) line.region(hash) / line.windows(),
            hash -> (double) classic.position(hash, 6) / classic.bits())) {
      int[] sixteenths = new int[16];
      for (int key = 0; key < 160_000; key++) {
        sixteenths[(int) (16 * place.applyAsDouble(KeyHasher.DEFAULT.hash(key)))]++;
      }

      assertThat(Arrays.stream(sixteenths).max().orElseThrow())
          .isLessThanOrEqualTo(binomialCeiling(160_000, 1 / 16.0));
    }
  }

  @Test
  void worksPastIntBits() {
    long past = (1L << 32) / 64;
    long words = past + past / 2;
    Words table = Words.allocate(words, new Workspace(Long.MAX_VALUE, Path.of(".")));
    long[] hashes = new SplittableRandom(1).longs(3000).toArray();
    for (Layout layout :
        List.of(
            new PairLayout(words / 8),
            new LineLayout(words / 512, 2, 32),
            new ClassicLayout(words, 7))) {
      table.clear(0, words);
      long set = Arrays.stream(hashes).map(hash -> layout.set(table, hash)).sum();
      long high = LongStream.range(past, words).map(i -> Long.bitCount(table.get(i))).sum();

      assertThat(Arrays.stream(hashes).allMatch(hash -> table.test(layout, hash))).isTrue();
      // A third of the table lies past bit 2^32; the bounds are six standard deviations.
      assertThat((double) high / set).isBetween(0.28, 0.39);
    }
  }

  @Test
  void worksAcrossTheSegmentsOfALargeMapping(@TempDir Path dir) throws IOException {
    BloomFilter filter =
        BloomFilter.create(900_000_000, 0.01, KeyHasher.DEFAULT, new Workspace(0, dir));
    long[] keys = new SplittableRandom(1).longs(2000).toArray();
    Arrays.stream(keys, 0, 1000).forEach(filter::add);
    filter.save(dir.resolve("large"));
    Filter opened = Bitsieve.open(dir.resolve("large"));
    boolean[] answers = new boolean[keys.length];
    opened.mightContain(keys, answers);

    assertThat(opened.health().bytes()).isGreaterThan(1L << 30);
    assertThat(Arrays.copyOfRange(answers, 0, 1000)).containsOnly(true);
    assertThat(Arrays.copyOfRange(answers, 1000, 2000)).containsOnly(false);
  }

  /** Each key set's true rate is computed from its bits, with the table filled until it refuses. */
  @ParameterizedTest
  @CsvSource({
    "1, 0.01",
    "30, 0.05",
    "100, 0.01",
    "1000, 0.01",
    "20000, 0.01",
    "50, 0.002",
    "500, 0.002",
    "3, 1e-7",
    "100, 1e-4",
    "100, 1e-7",
    "1000, 1e-6",
    "5000, 1e-9",
    "20000, 1e-5"
  })
  void keepsNinetyNineKeySetsInAHundredUnderTheRate(int capacity, double fpp) {
    Shape shape = Sizing.fastest(capacity, fpp);
    SplittableRandom hashes = new SplittableRandom(capacity);
    int sets = Math.min(5000, 10_000_000 / capacity);
    int over = 0;
    for (int set = 0; set < sets; set++) {
      BitTable table = BitTable.empty(shape, Workspace.defaults());
      int taken = 0;
      while (table.add(hashes.nextLong()) != Outcome.REFUSED) {
        taken++;
      }
      assertThat(taken).isGreaterThanOrEqualTo(capacity);
      over += trueRate(shape.layout(), table.words()) > fpp ? 1 : 0;
    }

    assertThat(over).isLessThanOrEqualTo(sets / 100);
  }

  private static double trueRate(Layout layout, Words words) {
    int slices = layout instanceof LineLayout line ? line.slices() : 1;
    int sliceLines = layout instanceof LineLayout line ? line.sliceLines() : 1;
    double sum = 0;
    long word = 0;
    long windows = 0;
    for (; word < words.length(); windows++) {
      double window = 1;
      for (int slice = 0; slice < slices; slice++) {
        double lines = 0;
        for (int line = 0; line < sliceLines; line++) {
          double[] pair = new double[2];
          double all = 1;
          for (int i = 0; i < 8; i++) {
            double fill = Long.bitCount(words.get(word++)) / 64.0;
            pair[i % 2] += fill * (64 * fill - 1) / 63 * (64 * fill - 2) / 62 / 4;
            all *= fill;
          }
          lines += layout instanceof PairLayout ? pair[0] * pair[1] : all;
        }
        window *= lines / sliceLines;
      }
      sum += window;
    }
    return sum / windows;
  }
}
