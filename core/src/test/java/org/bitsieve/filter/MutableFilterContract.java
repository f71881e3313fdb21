package org.bitsieve.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.race;
import static org.bitsieve.Fixtures.range;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.Fixtures;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every filter that takes adds promises. */
public abstract class MutableFilterContract extends FilterContract {
  protected MutableFilter create(long capacity, double fpp) throws IOException {
    return (MutableFilter) build(spec().withKeys(capacity).withFpp(fpp), new long[0]);
  }

  /** A filter that grows starts smaller, so that the race passes through its growth. */
  protected long capacityForRacing(long keys) {
    return keys;
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.05, 0.001, 1e-6})
  void addsAlikeSinglyAndInBatches(double fpp) throws IOException {
    long[] keys = LongStream.range(0, 9001).map(i -> i * i % 5003).toArray();
    List<String> texts = Arrays.stream(keys).mapToObj(Long::toString).toList();
    MutableFilter single = create(capacityForRacing(5003), fpp);
    boolean[] expected = new boolean[keys.length];
    for (int i = 0; i < keys.length; i++) {
      boolean wasPresent = single.mightContain(keys[i]);
      expected[i] = single.add(keys[i]);
      assertThat(expected[i]).isEqualTo(!wasPresent);
    }

    for (int way = 0; way < 3; way++) {
      MutableFilter batched = create(capacityForRacing(5003), fpp);
      boolean[] isNew = new boolean[keys.length];
      switch (way) {
        case 0 -> batched.add(keys, isNew);
        case 1 -> batched.add(texts, isNew);
        default -> batched.add(ByteSlices.of(texts), isNew);
      }
      assertThat(isNew).isEqualTo(expected);
      assertThat(bytes(batched)).isEqualTo(bytes(single));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.9, 0.3, 0.01, 1e-3, 1e-7})
  void neverRefusesWithinItsCapacity(double fpp) throws IOException {
    long next = 0;
    for (int capacity = 1; capacity < 3000; capacity += 1 + capacity / 8) {
      byte[] empty = bytes(create(capacity, fpp));
      for (int set = 0; set < 20; set++) {
        MutableFilter filter = (MutableFilter) onItsClock(Bitsieve.fromBytes(empty));
        long[] keys = range(next, next + capacity);
        next += capacity;
        filter.add(keys, new boolean[capacity]);
        assertThat(present(filter, keys)).isEqualTo(capacity);
      }
    }
  }

  @Test
  void growsOrRefusesPastItsCapacityAndKeepsItsRate() throws IOException {
    assumeApproximate();
    MutableFilter filter = create(5000, 0.01);
    LongStream.Builder accepted = LongStream.builder();
    int refusals = 0;
    byte[] before = null;
    for (long key = 0; key < 100_000 && refusals < 100; key++) {
      try {
        filter.add(key);
        accepted.add(key);
        before = refusals > 0 ? bytes(filter) : null;
      } catch (FilterFullException e) {
        refusals++;
        before = before == null ? bytes(filter) : before;
        assertThat(key).isGreaterThanOrEqualTo(5000);
        assertThat(bytes(filter)).isEqualTo(before);
      }
    }

    long[] keys = accepted.build().toArray();
    assertThat(present(filter, keys)).isEqualTo(keys.length);
    assertThat(falsePositives(filter, 1_000_000))
        .isLessThanOrEqualTo(binomialCeiling(1_000_000, 0.01));
  }

  @Test
  void tellsWhereABatchStopped() throws IOException {
    assumeApproximate();
    long[] keys = range(0, 20_000);
    boolean[] isNew = new boolean[keys.length];
    List<Consumer<MutableFilter>> ways =
        List.of(
            filter -> filter.add(keys, isNew),
            filter -> filter.addAll(keys),
            filter -> filter.addAll(Arrays.stream(keys).mapToObj(Long::toString).toList()));
    for (Consumer<MutableFilter> way : ways) {
      MutableFilter filter = create(10_000, 1e-9);
      var full = catchThrowableOfType(FilterFullException.class, () -> way.accept(filter));

      assertThat(full == null).isEqualTo(filter.grows());
      long added = full == null ? keys.length : full.index();
      assertThat((long) present(filter, range(0, added)))
          .isEqualTo(added)
          .isEqualTo(Fixtures.count(isNew));
      assertThat(present(filter, range(added, keys.length))).isZero();
      assertThat(full == null || full.getMessage().matches(".*index " + added + ".*grow.*"))
          .isTrue();
    }
  }

  @Test
  void holdsItsRateOnTheKeysThatAnExactIndexLists() throws IOException {
    assumeApproximate();
    MutableFilter filter = create(capacityForRacing(50_000), 0.01);
    Iterator<byte[]> listed = ExactIndex.of(LongStream.range(0, 200_000).boxed().toList()).keys();
    for (int i = 0; i < 50_000; i++) {
      filter.add(listed.next());
    }

    assertThat(falsePositives(filter, 1_000_000))
        .isLessThanOrEqualTo(
            binomialCeiling(1_000_000, Math.min(0.01, 1.2 * filter.expectedFpp())));
  }

  @Test
  void isNotFilledByOneKeyRepeated() throws IOException {
    MutableFilter filter = create(5000, 0.01);
    filter.add(7);
    filter.add(7);
    long size = filter.health().bytes();
    for (int i = 0; i < 100_000; i++) {
      assertThat(filter.add(7)).isFalse();
    }

    assertThat(filter.health().keys()).isEqualTo(1);
    assertThat(filter.health().bytes()).isLessThanOrEqualTo(size + 256);
    filter.add(range(8, 4000), new boolean[4000]);
    assertThat(present(filter, range(7, 4000))).isEqualTo(3993);
  }

  @Test
  void changesAPrivateCopyOfAnOpenedFile() throws IOException {
    Path file = dir.resolve("keys.sieve");
    build(spec().withKeys(2000), range(0, 1000)).save(file);
    byte[] saved = Files.readAllBytes(file);
    for (Workspace workspace : readAndMapped()) {
      MutableFilter opened = (MutableFilter) onItsClock(Bitsieve.open(file, workspace));
      LongStream.range(1000, 2000).forEach(opened::add);

      assertThat(present(opened, range(0, 2000))).isEqualTo(2000);
      assertThat(file).hasBinaryContent(saved);
    }
  }

  @Test
  void addsInBulkToATableOnDisk() throws IOException {
    long[] keys = range(0, 400_000);
    Workspace none = new Workspace(0, dir);
    Filter filter = build(spec().withKeys(capacityForRacing(400_000)).withWorkspace(none), keys);

    assertThat(present(filter, keys)).isEqualTo(keys.length);
    assertThat(falsePositives(filter, 1_000_000))
        .isLessThanOrEqualTo(binomialCeiling(1_000_000, 0.01));
  }

  @Test
  void tellsExactlyOneOfManyThreadsThatAKeyIsNew() throws Exception {
    int keys = 1_000_000;
    MutableFilter filter = create(capacityForRacing(keys), 1e-9);
    AtomicIntegerArray toldNew = new AtomicIntegerArray(keys);
    race(
        8,
        thread -> {
          boolean[] isNew = new boolean[100];
          for (int from = 0; from < keys; from += isNew.length) {
            if (thread % 2 == 0) {
              filter.add(range(from, from + isNew.length), isNew);
            }
            for (int i = 0; i < isNew.length; i++) {
              if (thread % 2 == 0 ? isNew[i] : filter.add(from + i)) {
                toldNew.incrementAndGet(from + i);
              }
            }
          }
        });

    assertThat(IntStream.range(0, keys).filter(key -> toldNew.get(key) != 1).count()).isZero();
  }

  @Test
  void neverDeniesAnAddedKeyWhileOthersAddAndSave() throws Exception {
    int keys = 300_000;
    MutableFilter filter = create(capacityForRacing(2L * keys), 0.01);
    AtomicLong added = new AtomicLong();
    race(
        4,
        thread -> {
          if (thread == 0) {
            for (long key = 0; key < keys; key++) {
              filter.add(key);
              added.set(key + 1);
            }
          } else if (thread == 1) {
            LongStream.range(keys, 2L * keys).forEach(filter::add);
          }
          for (int round = 0; round < 200 && added.get() < keys; round++) {
            long known = added.get();
            Filter reader =
                thread == 2 ? filter : Bitsieve.readFrom(new ByteArrayInputStream(bytes(filter)));
            assertThat((long) present(reader, range(0, known))).isEqualTo(known);
          }
        });

    assertThat(present(filter, range(0, 2L * keys))).isEqualTo(2 * keys);
  }

  @Test
  void allocatesNothingInALookup() throws IOException {
    assumeText();
    KeyHasher folding = KeyHasher.DEFAULT.withIgnoreCase(true).withTrim(true);
    // Large enough that a copy of any one table would show.
    Filter heap = build(spec().withHasher(folding).withKeys(300_000), range(0, 300_000));
    var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    byte[] key = {' ', 'K', (byte) 0xC3, (byte) 0x89};
    // Another instance loads the classes, so that the first lookup counts too.
    reopened(heap).mightContain(key);
    for (Filter filter : List.of(heap, reopened(heap))) {
      int lookups = 100_000;
      long before = threads.getCurrentThreadAllocatedBytes();
      for (int i = 0; i < lookups; i++) {
        filter.mightContain(i);
        filter.mightContain(key);
      }

      assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(lookups);
    }
  }

  /** A hash shard has the keys whose hashes share some bits, at the top, middle or bottom. */
  @ParameterizedTest
  @ValueSource(ints = {60, 28, 0})
  void holdsItsRateOnAShardOfKeysChosenByXxh3(int shift) throws IOException {
    assumeApproximate();
    List<String> shard =
        LongStream.range(0, 800_000)
            .mapToObj(i -> "user-" + i)
            .filter(
                key ->
                    ((Hashing.xxh3_64().hashBytesToLong(key.getBytes(UTF_8)) >>> shift) & 15) == 0)
            .toList();
    List<String> members = shard.subList(0, 20_000);
    List<String> others = shard.subList(members.size(), shard.size());
    MutableFilter filter = create(members.size(), 0.01);
    filter.addAll(members);

    assertThat(filter.health().keys()).isBetween(19_500L, 20_500L);
    assertThat((int) others.stream().filter(filter::mightContain).count())
        .isLessThanOrEqualTo(
            binomialCeiling(others.size(), Math.min(0.01, 1.2 * filter.expectedFpp())));
  }

  @Test
  void takesACharacterAsItsText() throws IOException {
    MutableFilter filter = create(100, 1e-9);
    filter.addAll(List.of('7'));
    filter.add('8');

    assertThat(filter.mightContain('7')).isTrue();
    assertThat(filter.mightContain("8")).isTrue();
    assertThat(filter.mightContain((long) '8')).isFalse();
    assertThat(filter.hasher().hash('a')).isEqualTo(filter.hasher().hash("a"));
    if (filter instanceof RemovableFilter removable) {
      assertThat(removable.remove('7')).isTrue();
    }
  }

  @Test
  void addsInBulkToTheFilterItself() throws IOException {
    MutableFilter filter = create(1000, 0.01);
    try (FilterBuilder<? extends MutableFilter> bulk = filter.bulk()) {
      bulk.add(range(0, 1000));

      assertThat(bulk.finish()).isSameAs(filter);
      assertThatThrownBy(() -> bulk.add(range(0, 1))).isInstanceOf(IllegalStateException.class);
    }
    assertThat(present(filter, range(0, 1000))).isEqualTo(1000);
  }

  @Test
  void takesAddsWhileASaveIsHeldUp() throws Exception {
    MutableFilter filter = (MutableFilter) build(spec().withKeys(200_000), range(0, 100_000));
    Filter loaded = Fixtures.savedDuring(filter, () -> filter.addAll(range(100_000, 200_000)));

    assertThat(present(filter, range(0, 200_000))).isEqualTo(200_000);
    assertThat(present(loaded, range(0, 100_000))).isEqualTo(100_000);
    if (filter instanceof RemovableFilter) {
      assertThat(loaded).isEqualTo(build(spec().withKeys(200_000), range(0, 100_000)));
    }
  }
}
