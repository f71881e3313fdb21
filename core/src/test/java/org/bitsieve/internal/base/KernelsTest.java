package org.bitsieve.internal.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Suites with this tag run twice: with the Vector API's module and without it. */
@Tag("kernels")
class KernelsTest {
  private static final boolean VECTOR =
      ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();

  @Test
  void followsTheModule() {
    assertThat(Kernels.ACTIVE.getClass().getSimpleName())
        .isEqualTo(VECTOR ? "VectorKernels" : "Kernels");
  }

  @Test
  void countsBits() {
    long[] words = new SplittableRandom(1).longs(700).toArray();
    Arrays.fill(words, 0, 300, -1);
    for (int round = 0; round < 20_000; round++) {
      int from = round % 7;
      int to = 7 + round % 694;

      assertThat(Kernels.ACTIVE.bitCount(words, from, to))
          .isEqualTo(Arrays.stream(words, from, to).map(Long::bitCount).sum());
    }
  }

  @Test
  void twinsGiveTheSameBits() {
    assumeTrue(VECTOR, "runs in the pass that has the Vector API's module");
    SplittableRandom random = new SplittableRandom(1);
    // Enough rounds for the compiled form to take over from the interpreter.
    for (int round = 0; round < 20_000; round++) {
      int count = round % 70;
      long seed = random.nextLong();
      long[] keys = random.longs(count + 3).toArray();
      long[] first = random.longs(count).map(word -> word | random.nextLong()).toArray();
      long[] second = random.longs(count).map(word -> word | random.nextLong()).toArray();
      long[][] hashes = new long[2][count];
      boolean[][] answers = new boolean[2][count];
      for (int twin = 0; twin < 2; twin++) {
        Kernels kernels = twin == 0 ? Kernels.SCALAR : Kernels.ACTIVE;
        if (kernels instanceof VectorKernels vector) {
          vector.hashInLanes(seed, keys, 3, count, hashes[twin]);
        } else {
          kernels.hash(seed, keys, 3, count, hashes[twin]);
        }
        kernels.probePairs(hashes[twin], first.clone(), second, count, answers[twin]);
      }

      assertThat(hashes[1]).isEqualTo(hashes[0]);
      assertThat(answers[1]).isEqualTo(answers[0]);
    }
  }
}
