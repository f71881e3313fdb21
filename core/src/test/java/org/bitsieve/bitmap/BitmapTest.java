package org.bitsieve.bitmap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.bitsieve.Fixtures.race;
import static org.bitsieve.Fixtures.range;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Fixtures;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterContract;
import org.bitsieve.filter.Health;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class BitmapTest extends FilterContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.BITMAP);
  }

  @Override
  protected void assumeText() {
    abort("a bitmap holds only integers");
  }

  @Override
  protected void assumeApproximate() {
    abort("a bitmap is exact");
  }

  @Test
  void aRangeOfABillionTakesOneBitEach() {
    assertThat(DenseBitmap.plan(0, 999_999_999).bytes() / 0x1p20).isBetween(119.2, 119.25);
  }

  @Test
  void buildsTheSmallerForm() throws IOException {
    assertThat(build(spec(), new SplittableRandom(1).longs(300_000, 0, 1_000_000).toArray()))
        .isInstanceOf(DenseBitmap.class);
    assertThat(build(spec(), range(0, 1_000_000))).isInstanceOf(CompressedBitmap.class);
    assertThat(build(spec(), new long[] {Long.MIN_VALUE, Long.MAX_VALUE}))
        .isInstanceOf(CompressedBitmap.class);
  }

  @Test
  void aValueOutOfRangeIsAnErrorThatChangesNothing() {
    DenseBitmap set = DenseBitmap.create(-3, 70);
    CompressedBitmap wider = CompressedBitmap.create();
    wider.add(new long[] {5, 71}, new boolean[2]);

    for (long value : new long[] {-4, 71, 1L << 32, Long.MIN_VALUE}) {
      assertThatThrownBy(() -> set.add(value)).isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> set.get(value)).hasMessageContaining("-3 to 70");
      assertThat(set.mightContain(value)).isFalse();
    }
    assertThatThrownBy(() -> set.or(wider)).isInstanceOf(IndexOutOfBoundsException.class);
    assertThatThrownBy(() -> set.add(new long[] {1, 99}, new boolean[2]))
        .hasMessageContaining("99");
    assertThat(set.count()).isZero();
    set.add(-3);
    set.grow(-1000, 71);
    set.or(wider);
    assertThat(set).containsExactly(-3L, 5L, 71L);
  }

  @ParameterizedTest
  @ValueSource(longs = {1L << 31, 1L << 32, (1L << 32) + 64})
  void worksPastIntBits(long bits) {
    DenseBitmap set = DenseBitmap.create(0, bits - 1);
    set.add(bits - 1);

    assertThat(set.get((int) (bits - 1) & 0x3FFFFFFF)).isFalse();
    assertThat(set.add(63)).isTrue();
    assertThat(set).containsExactly(63L, bits - 1);
  }

  @Test
  void addingAndSubtractingAValueLeavesTheSetUnchanged() {
    CompressedBitmap set = CompressedBitmap.create();
    CompressedBitmap one = CompressedBitmap.create();
    set.add(7);
    one.add(140664568792144L);
    for (int i = 0; i < 100; i++) {
      set.add(140664568792144L);
      set.andNot(one);
      set.or(one);
      set.remove(140664568792144L);
    }

    assertThat(set).containsExactly(7L);
    assertThat(set.count()).isEqualTo(1);
  }

  @Test
  void readsTextAsIntegersOrRefusesIt() throws IOException {
    Filter set = build(spec(), List.of(" 7 ", "+8", "009", "-0", "00000000000000000000000010"));

    assertThat((Bitmap) set).containsExactly(0L, 7L, 8L, 9L, 10L);
    assertThat(set.mightContain("\t+07")).isTrue();
    for (String bad :
        List.of("", "-", "1.2E+10", "1,000", "٤", "+-1", "9223372036854775808", "1".repeat(30))) {
      assertThatThrownBy(() -> set.mightContain(List.of("1", bad), new boolean[2]))
          .isInstanceOfSatisfying(
              InvalidKeyException.class, e -> assertThat(e.index()).isEqualTo(1));
    }
  }

  @Test
  void aLookupVerifiesOnlyItsPartOfACompressedFile() throws IOException {
    Path file = dir.resolve("sparse");
    build(spec(), LongStream.range(0, 1_000_000).map(i -> 1000 * i).toArray()).save(file);
    byte[] bytes = Files.readAllBytes(file);
    bytes[bytes.length / 2] ^= 1;
    Bitmap opened = (Bitmap) Bitsieve.open(Files.write(file, bytes));

    assertThat(opened.mightContain(2000)).isTrue();
    assertThat(opened.count()).isEqualTo(1_000_000);
    assertThatThrownBy(() -> opened.forEach(value -> {}))
        .isInstanceOf(FilterUnavailableException.class);
  }

  @Test
  void tellsExactlyOneThreadThatAValueIsNewAlsoWhileItGrows() throws Exception {
    int values = 100_000;
    for (Bitmap set :
        List.of(
            DenseBitmap.create(0, values),
            DenseBitmap.create(0, values, new Workspace(0, dir)),
            CompressedBitmap.create())) {
      AtomicIntegerArray toldNew = new AtomicIntegerArray(values);
      race(
          6,
          thread -> {
            for (int value = 0; value < values; value++) {
              toldNew.addAndGet(value, set.add(value) ? 1 : 0);
              assertThat(set.mightContain(value)).isTrue();
              if (thread == 0 && value % 5000 == 0) {
                set.or(CompressedBitmap.create());
                if (set instanceof DenseBitmap dense) {
                  dense.grow(-value, values);
                }
              }
            }
          });

      assertThat(IntStream.range(0, values).map(toldNew::get).distinct()).containsExactly(1);
      assertThat(set.count()).isEqualTo(values);
    }
  }

  @Test
  void largeRangesCombineOnSeveralThreadsWithNoWordMissedOrRepeated() {
    DenseBitmap mine = DenseBitmap.create(-64, 150_000_000);
    DenseBitmap theirs = DenseBitmap.create(0, 149_999_999);
    long[] oneInEachWord = LongStream.range(0, 150_000_000 / 64).map(word -> 64 * word).toArray();
    theirs.add(oneInEachWord, new boolean[oneInEachWord.length]);
    mine.xor(theirs);
    assertThat(mine.count()).isEqualTo(oneInEachWord.length);
  }

  @Test
  void reportsItsHealthWithoutPackingItself() {
    Bitmap set = CompressedBitmap.create(new Workspace(0, dir.resolve("packing would fail here")));
    set.addAll(LongStream.range(0, 100_000).map(i -> i * i).toArray());
    Health health = set.health();
    Bitmap packed = CompressedBitmap.create();
    packed.or(set);

    assertThat(health.keys()).isEqualTo(100_000);
    assertThat(health.bytes()).isCloseTo(packed.toByteArray().length, withinPercentage(10));
  }

  @Test
  void givesBackTheSizeOfWhatItRemoves() {
    Bitmap set = CompressedBitmap.create();
    for (int i = 0; i < 100_000; i++) {
      set.add(7);
      set.remove(7);
    }

    assertThat(set.health().bytes()).isLessThan(1000);
  }

  static Stream<Bitmap> emptySets() {
    return Stream.of(DenseBitmap.create(0, 1 << 20), CompressedBitmap.create());
  }

  @ParameterizedTest
  @MethodSource("emptySets")
  void addsInBulkToTheSetItself(Bitmap set) throws IOException {
    set.add(1);
    try (Bitmap.Builder bulk = set.bulk()) {
      bulk.add(range(2, 4));

      assertThat(bulk.finish()).isSameAs(set);
      assertThatThrownBy(() -> bulk.add(range(9, 10))).isInstanceOf(IllegalStateException.class);
    }
    assertThat(set).containsExactly(1L, 2L, 3L);
  }

  @ParameterizedTest
  @MethodSource("emptySets")
  void refusesABlankKeyInEveryCall(Bitmap set) {
    List<String> keys = List.of("1", " ");
    List<ThrowingCallable> calls =
        List.of(
            () -> set.mightContain(" "),
            () -> set.mightContain(keys, new boolean[2]),
            () -> set.mightContain(ByteSlices.of(keys), new boolean[2]),
            () -> set.add(" "),
            () -> set.addAll(keys),
            () -> set.remove(ByteSlices.of(keys), new boolean[2]),
            () -> set.bulk().addAll(keys));

    calls.forEach(call -> assertThatThrownBy(call).isInstanceOf(InvalidKeyException.class));
  }

  @ParameterizedTest
  @MethodSource("emptySets")
  void takesAddsWhileASaveIsHeldUp(Bitmap set) throws IOException {
    set.add(1);

    assertThat((Bitmap) Fixtures.savedDuring(set, () -> set.add(1 << 20))).containsExactly(1L);
    assertThat(set).containsExactly(1L, 1L << 20);
  }

  @Test
  void looksUpEveryKindOfStoredContainer() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int round = 0; round < 60; round++) {
      BitSet model = new BitSet();
      for (int parts = 1 + round % 16; parts > 0; parts--) {
        int start = random.nextInt(16) << 16;
        switch (random.nextInt(round % 2 == 0 ? 2 : 3)) {
          case 0 -> random.ints(1 + random.nextInt(50), start, start + 65_536).forEach(model::set);
          case 1 -> random.ints(6000, start, start + 65_536).forEach(model::set);
          default ->
              random.ints(5, start, start + 65_000).forEach(from -> model.set(from, from + 500));
        }
      }
      CompressedBitmap set = CompressedBitmap.create();
      set.addAll(model.stream().toArray());
      Filter stored = reopened(set);

      assertThat(
              IntStream.range(0, 1 << 20)
                  .filter(
                      v -> (v % 7 == 0 || model.get(v)) && stored.mightContain(v) != model.get(v)))
          .isEmpty();
    }
  }

  @Test
  void readersNeverMissAValueThatStaysWhileOthersComeAndGo() throws Exception {
    CompressedBitmap set = CompressedBitmap.create();
    long[] staying = LongStream.range(0, 500).map(i -> 131 * i).toArray();
    set.addAll(staying);
    Fixtures.race(
        3,
        thread -> {
          SplittableRandom random = new SplittableRandom(thread);
          for (int i = 0; i < 200_000; i++) {
            long value =
                131L * random.nextInt(500)
                    + 1
                    + random.nextInt(4)
                    + ((long) (i % 50 == 0 ? i : 0) << 16);
            if (thread > 0) {
              assertThat(set.mightContain(staying[i % 500])).isTrue();
            } else if (!set.add(value)) {
              set.remove(value);
            }
          }
        });
  }
}
