package org.bitsieve.internal.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class RadixSortTest {
  @Test
  void agreesWithTheJdkAtEveryWidthAndSign() {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 640; round++) {
      int shift = round % 64;
      long base = round % 3 == 0 ? 0 : random.nextLong();
      long[] values = random.longs(300).map(value -> base + (value >> shift)).toArray();
      int count = random.nextInt(300);
      long[] expected = Arrays.stream(values, 0, count).sorted().toArray();

      assertThat(Arrays.copyOf(RadixSort.sort(values, count), count)).isEqualTo(expected);
    }
  }
}
