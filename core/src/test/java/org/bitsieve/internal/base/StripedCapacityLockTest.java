package org.bitsieve.internal.base;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.range;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bitsieve.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StripedCapacityLockTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3, 64})
  void sharesOutAllOfItsCapacity(int stripes) {
    StripedCapacityLock lock = new StripedCapacityLock(stripes, 1003);

    assertThat(lock.lockAll()).isEqualTo(1003);
    assertThat(lock.isLockedWhole()).isTrue();
    lock.unlockAll(5);
    assertThat(lock.isLockedWhole()).isFalse();
    assertThat(lock.remaining()).isEqualTo(5);
  }

  @Test
  void aBatchThatMightNotFitWritesNothing() {
    StripedCapacityLock lock = new StripedCapacityLock(4, 40);
    List<Integer> written = new ArrayList<>();
    StripedCapacityLock.Write write = index -> written.add(index) ? 1 : 0;

    assertThat(lock.writeByStripe(new long[9], 9, 5, () -> true, write)).isFalse();
    assertThat(lock.writeByStripe(new long[3], 3, 1, () -> false, write)).isFalse();
    assertThat(written).isEmpty();
    assertThat(lock.writeByStripe(new long[3], 3, 2, () -> true, write)).isTrue();
    assertThat(written).containsExactly(0, 1, 2);
    assertThat(lock.remaining()).isEqualTo(37);
  }

  @Test
  void writersOfEveryKindExcludeEachOtherAndLoseNoCapacity() throws Exception {
    int rounds = 20_000;
    StripedCapacityLock lock = new StripedCapacityLock(4, 10_000_000);
    long[] writes = new long[4];
    Fixtures.race(
        6,
        thread -> {
          for (int round = 0; round < rounds; round++) {
            if (thread % 3 == 0) {
              for (int region = 0; region < writes.length; region++) {
                long remaining = lock.lock(lock.stripe(region));
                writes[region]++;
                lock.unlock(lock.stripe(region), remaining - 1);
              }
            } else if (thread % 3 == 1) {
              lock.writeByStripe(range(0, 4), 4, 3, () -> true, i -> Long.signum(++writes[i]));
            } else {
              long remaining = lock.lockAll();
              Arrays.setAll(writes, i -> writes[i] + 1);
              lock.unlockAll(remaining - 4);
            }
          }
        });

    assertThat(writes).containsOnly(6L * rounds);
    assertThat(lock.remaining()).isEqualTo(10_000_000 - 24L * rounds);
  }
}
