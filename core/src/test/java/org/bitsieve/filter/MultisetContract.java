package org.bitsieve.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.count;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.race;
import static org.bitsieve.Fixtures.range;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bitsieve.Bitsieve;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every filter of a multiset promises. */
public interface MultisetContract {
  RemovableFilter multiset(long keys, double fpp) throws IOException;

  @Test
  default void holdsAKeyUntilItsLastCopyIsRemoved() throws IOException {
    RemovableFilter filter = multiset(100, 1e-6);
    filter.add("a");
    filter.add("a");

    assertThat(filter.remove("a")).isTrue();
    assertThat(filter.mightContain("a")).isTrue();
    assertThat(filter.remove("a")).isTrue();
    assertThat(filter.mightContain("a")).isFalse();
    assertThat(filter.remove("a")).isFalse();
  }

  @Test
  default void removingAMuchRepeatedKeyLosesNoOther() throws IOException {
    for (long a = 1; a < 300; a++) {
      RemovableFilter filter = multiset(2, 0.3);
      filter.add("b");
      for (int i = 0; i < 32; i++) {
        assertThat(i < 16 ? filter.add(a) || filter.mightContain(a) : filter.remove(a)).isTrue();
      }

      assertThat(filter.mightContain("b")).isTrue();
    }
  }

  @Test
  default void removalMakesRoomAndLowersTheRate() throws IOException {
    RemovableFilter filter = multiset(20_000, 0.01);
    boolean[] answers = new boolean[20_000];
    for (long round = 0; round < 5; round++) {
      long[] keys = range(round * 20_000, round * 20_000 + 20_000);
      filter.add(keys, answers);
      filter.remove(keys, answers);

      assertThat(count(answers)).isEqualTo(keys.length);
      assertThat(present(filter, keys)).isLessThanOrEqualTo(binomialCeiling(keys.length, 1e-6));
      assertThat(filter.health().keys()).isZero();
    }
  }

  /** Loose rates make keys look alike often, which is where removal goes wrong. */
  @ParameterizedTest
  @ValueSource(doubles = {0.3, 0.01, 1e-4, 1e-12})
  default void neverLosesAKeyInRandomSequences(double fpp) throws IOException {
    for (int seed = 0; seed < 30; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      int universe = 1 + random.nextInt(3000);
      RemovableFilter filter = multiset(universe, fpp);
      List<Long> copies = new ArrayList<>();
      for (int step = 0; step < 12_000; step++) {
        if (copies.isEmpty() || random.nextInt(10) < (step / 3000 % 2 == 0 ? 8 : 3)) {
          copies.add(
              1000L * seed
                  + random.nextInt(random.nextInt(20) == 0 ? Math.min(3, universe) : universe));
          filter.add(copies.get(copies.size() - 1));
        } else {
          Long taken = copies.set(random.nextInt(copies.size()), copies.get(copies.size() - 1));
          copies.remove(copies.size() - 1);
          assertThat(filter.remove(taken)).isTrue();
        }
        if (step % 1000 == 999) {
          filter = (RemovableFilter) Bitsieve.readFrom(new ByteArrayInputStream(bytes(filter)));
          assertThat(copies.stream().allMatch(filter::mightContain)).isTrue();
        }
      }
    }
  }

  @Test
  default void neverDeniesAKeyWhileOthersComeAndGo() throws Exception {
    RemovableFilter filter = multiset(2000, 1e-3);
    long[] kept = range(0, 1900);
    filter.add(kept, new boolean[kept.length]);
    AtomicBoolean done = new AtomicBoolean();
    race(
        3,
        thread -> {
          for (long key = 10_000; thread == 0 && key < 400_000; key++) {
            filter.add(key);
            filter.add(key % 1900);
            filter.remove(key % 1900);
            assertThat(key < 10_100 || filter.remove(key - 100)).isTrue();
          }
          done.compareAndSet(false, thread == 0);
          for (int round = 0; round < 20_000 && !done.get(); round++) {
            long found =
                thread == 1
                    ? present(filter, kept)
                    : Arrays.stream(kept).filter(filter::mightContain).count();
            assertThat(found).isEqualTo(kept.length);
          }
        });
  }
}
