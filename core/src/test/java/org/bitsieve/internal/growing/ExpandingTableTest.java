package org.bitsieve.internal.growing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.bitsieve.internal.container.Words;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpandingTableTest {

  @TempDir Path dir;

  private static int falsePositives(LongPredicate table, int probes) {
    return (int) new SplittableRandom(-1).longs(probes).filter(table).count();
  }

  @Test
  void knowsItsRateExactly() {
    ExpandingTable table = ExpandingTable.empty(0.05, Workspace.defaults());
    LongStream.range(0, 1_000_000).forEach(hash -> table.add(hash, false));
    double expected = 5_000_000 * table.health().currentFpp();

    assertThat((double) falsePositives(table::contains, 5_000_000))
        .isCloseTo(expected, within(6 * Math.sqrt(expected)));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 20, 44})
  void spreadsHashesThatShareMostBits(int shift) {
    ExpandingTable table = ExpandingTable.empty(1e-6, Workspace.defaults());
    LongStream.range(0, 10_000).forEach(i -> table.add(i << shift, false));

    assertThat(table.section(false).child(0).child(0).params().get(0)).as("stashed").isLessThan(20);
  }

  @Test
  void growsOnDiskBeyondItsWorkspace() {
    ExpandingTable table = ExpandingTable.empty(0.001, new Workspace(300_000, dir));
    LongStream.range(0, 600_000).forEach(hash -> table.add(hash, false));

    assertThat(table.section(false).children().stream().mapToLong(s -> s.words().heapBytes()).sum())
        .isLessThanOrEqualTo(300_000);
    assertThat(LongStream.range(0, 600_000).allMatch(table::contains)).isTrue();
  }

  /** A whole table takes ten million keys to get there, so a small segment is doubled by hand. */
  @Test
  void anEntryThatRunsOutOfBitsStaysPresentWithItsCopies() {
    SegmentShape shape = new SegmentShape(0, 6, 4, 16);
    Segment segment = new Segment(shape, 0, Words.onHeap((int) shape.words()));
    long[] hashes = new SplittableRandom(1).longs(40).toArray();
    for (long hash : hashes) {
      segment.insert(SegmentShape.entry(hash, shape.length()));
      segment.addCopy(hash);
    }
    for (int bits = 7; bits <= 16; bits++) {
      shape = new SegmentShape(0, bits, 4, 16);
      Segment larger = new Segment(shape, 0, Words.onHeap((int) shape.words()));
      segment.moveInto(larger, larger);
      assertThat(larger.rate()).isEqualTo(segment.rate());
      segment = larger;
    }

    assertThat(segment.entries()).isEqualTo(8L * hashes.length);
    for (long hash : hashes) {
      assertThat(segment.count(hash)).isEqualTo(2);
      segment.remove(hash);
      assertThat(segment.contains(hash)).isTrue();
      segment.remove(hash);
      assertThat(segment.contains(hash)).isFalse();
    }
  }

  @Test
  void stashesEntriesThatShareTheirPlaces() {
    SegmentShape shape = SegmentShape.first(0.01);
    Segment segment = new Segment(shape, 0, Words.onHeap((int) shape.words()));
    long[] hashes = LongStream.range(0, 20).map(i -> i << 20).toArray();
    LongStream.of(hashes).forEach(hash -> segment.insert(SegmentShape.entry(hash, shape.length())));
    SegmentShape next = shape.next(0.01, 0.01);
    Segment larger = new Segment(next, 0, Words.onHeap((int) next.words()));
    Segment.restore(segment.section(false), false).moveInto(larger, larger);

    for (long hash : hashes) {
      assertThat(larger.contains(hash)).isTrue();
      larger.remove(hash);
      assertThat(larger.contains(hash)).isFalse();
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.2, 0.0025, 1e-4, 3e-6})
  void itsFingerprintsKeepTheRateUpToAHundredBillionKeys(double rate) {
    double spent = 0;
    double keys = 0;
    for (SegmentShape shape = SegmentShape.first(rate);
        keys < 1e11;
        shape = shape.next(rate, rate - spent)) {
      double most = Math.scalb((double) shape.limit(), shape.depth());
      spent += Math.scalb(most - keys, -shape.length());
      keys = most;

      assertThat(spent).isLessThan(rate);
      assertThat(rate != 0.0025 || keys > 4e9 || keys < 60_000 || shape.width() == 16).isTrue();
    }
  }
}
