package org.bitsieve.cuckoo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.io.OutputStream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.MultisetContract;
import org.bitsieve.filter.MutableFilterContract;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CuckooFilterTest extends MutableFilterContract implements MultisetContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.CUCKOO);
  }

  @Override
  public RemovableFilter multiset(long keys, double fpp) {
    return CuckooFilter.create(keys, fpp);
  }

  @Test
  void losesNoKeyWhenFilledAtAnyWidth() {
    for (int width = Geometry.MIN_WIDTH; width <= Geometry.MAX_WIDTH; width++) {
      Geometry geometry = new Geometry(9000, 10_007, width, 0);
      CuckooTable table = empty(geometry);
      int taken = 0;
      while (table.add(Mix.draw(width, taken)) != Outcome.REFUSED) {
        taken++;
      }

      assertThat(taken).isGreaterThan(9300);
      assertThat(table.sections(true).get(0).child(0).params().get(0))
          .as("keys in the stash")
          .isZero();
      for (int key = 0; key < taken; key++) {
        assertThat(table.contains(Mix.draw(width, key))).isTrue();
      }
    }
  }

  @Test
  void stashesWithinItsCapacityWhatHasNoSlot() {
    // A table with no slack at all cannot place every key.
    CuckooTable table = empty(new Geometry(1000, 1000, 30, 0));
    for (int key = 0; key < 1000; key++) {
      assertThat(table.add(Mix.draw(1, key))).isEqualTo(Outcome.NEW);
    }
    CuckooTable read =
        CuckooTable.restore(table.sections(false).get(0), false, Workspace.defaults());

    assertThat(read.sections(true).get(0).child(0).params().get(0))
        .as("keys in the stash")
        .isPositive();
    for (int key = 0; key < 1000; key++) {
      assertThat(read.count(Mix.draw(1, key))).isEqualTo(1);
      assertThat(read.contains(Mix.draw(1, key))).isTrue();
      read.remove(Mix.draw(1, key));
      assertThat(read.contains(Mix.draw(1, key))).isFalse();
    }
  }

  @Test
  void countsTheCopiesOfARepeatedKey() {
    CuckooFilter filter = CuckooFilter.create(1000, 1e-6);
    for (int i = 0; i < 10_000; i++) {
      filter.add(7);
    }

    assertThat(filter.countHash(filter.hasher().hash(7))).isEqualTo(10_000);
    assertThat(filter.health().bytes()).isEqualTo(CuckooFilter.plan(1000, 1e-6).bytes());
  }

  @ParameterizedTest
  @CsvSource({"10, 1.30", "14, 1.22"})
  void isCloseToTheBound(int bits, double most) {
    var plan = CuckooFilter.plan(20_000_000, Math.scalb(1.0, -bits));

    assertThat(plan.bitsPerKey() / (-Math.log(plan.expectedFpp()) / Math.log(2))).isLessThan(most);
  }

  @Test
  void worksPastIntBits() throws IOException {
    CuckooFilter filter = CuckooFilter.create(400_000_000, 0.001);
    filter.add(range(0, 1000), new boolean[1000]);

    long[] position = {0};
    long[] usedPastIntBits = {0};
    filter.writeTo(
        new OutputStream() {
          @Override
          public void write(int b) {
            write(new byte[] {(byte) b}, 0, 1);
          }

          @Override
          public void write(byte[] bytes, int offset, int length) {
            for (int i = 0; position[0] > 1L << 29 && position[0] < 9L << 26 && i < length; i++) {
              usedPastIntBits[0] += bytes[offset + i] != 0 ? 1 : 0;
            }
            position[0] += length;
          }
        });

    // The 64 MiB after bit 2^32 are a tenth of the table, so about 100 keys lie there.
    assertThat(usedPastIntBits[0]).isGreaterThan(50);
    assertThat(present(filter, range(0, 1000))).isEqualTo(1000);
    assertThat(falsePositives(filter, 1000)).isLessThanOrEqualTo(binomialCeiling(1000, 1e-8));
  }

  private static CuckooTable empty(Geometry geometry) {
    return new CuckooTable(
        geometry, Words.onHeap((int) geometry.words()), false, Workspace.defaults());
  }
}
