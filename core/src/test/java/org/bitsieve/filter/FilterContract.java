package org.bitsieve.filter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.deserialized;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;
import static org.bitsieve.Fixtures.serialized;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.nio.CharBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Fixtures;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every kind of filter promises. Each kind's suite extends this one. */
public abstract class FilterContract {
  @TempDir protected Path dir;

  protected abstract FilterSpec spec();

  /** Kinds that hold only integers skip the tests of text. */
  protected void assumeText() {}

  /** Exact kinds skip the tests of a rate that was asked for. */
  protected void assumeApproximate() {}

  protected static Filter build(FilterSpec spec, long[] keys) throws IOException {
    try (FilterBuilder<?> builder = spec.builder()) {
      builder.add(keys);
      return builder.finish();
    }
  }

  protected static Filter build(FilterSpec spec, List<String> keys) throws IOException {
    try (FilterBuilder<?> builder = spec.builder()) {
      builder.add(ByteSlices.of(keys));
      return builder.finish();
    }
  }

  protected Filter reopened(Filter filter) throws IOException {
    Path file = Files.createTempFile(dir, "filter", ".sieve");
    filter.save(file);
    return onItsClock(Bitsieve.open(file));
  }

  /** A small file is read onto the heap, unless there is no memory for that. */
  protected List<Workspace> readAndMapped() {
    return List.of(Workspace.defaults(), new Workspace(0, dir));
  }

  /** A kind that has a clock must be given it after loading. */
  protected Filter onItsClock(Filter loaded) {
    return loaded;
  }

  @ParameterizedTest
  @CsvSource({
    "1000, 0.3",
    "1000, 0.01",
    "4099, 0.05",
    "65536, 0.001",
    "65537, 0.0005",
    "100003, 0.01",
    "100003, 0.0001",
    "300000, 0.000001"
  })
  void holdsItsRateAtCapacity(int keys, double fpp) throws IOException {
    long[] members = range(0, keys);
    Filter filter = build(spec().withKeys(keys).withFpp(fpp), members);

    assertThat(present(filter, members)).isEqualTo(keys);
    assertThat(falsePositives(filter, 2_000_000))
        .isLessThanOrEqualTo(binomialCeiling(2_000_000, fpp));
    assertThat(filter.expectedFpp()).isLessThanOrEqualTo(fpp);
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 20, 30, 32, 44})
  void holdsItsRateOnStridedKeys(int shift) throws IOException {
    long[] members = LongStream.range(0, 100_000).map(i -> i << shift).toArray();
    long[] others = LongStream.range(100_000, 500_000).map(i -> i << shift).toArray();
    Filter filter = build(spec().withKeys(members.length), members);

    assertThat(present(filter, members)).isEqualTo(members.length);
    assertThat(present(filter, others)).isLessThanOrEqualTo(binomialCeiling(others.length, 0.01));
  }

  @ParameterizedTest
  @ValueSource(strings = {"用户", "https://example.org/a/long/common/prefix?id=", "\0\r\n"})
  void holdsItsRateOnKeysWithACommonPrefix(String prefix) throws IOException {
    assumeText();
    LongFunction<String> key = i -> prefix + i;
    List<String> members = LongStream.range(0, 100_000).mapToObj(key).toList();
    List<String> others = LongStream.range(100_000, 400_000).mapToObj(key).toList();
    Filter filter = build(spec().withKeys(members.size()), members);
    boolean[] answers = new boolean[others.size()];
    filter.mightContain(others, answers);

    assertThat(members.stream().allMatch(filter::mightContain)).isTrue();
    assertThat(Fixtures.count(answers)).isLessThanOrEqualTo(binomialCeiling(others.size(), 0.01));
  }

  @ParameterizedTest
  @CsvSource({"1, 1e-5", "2, 1e-5", "10, 1e-5", "100, 1e-5", "10, 1e-7"})
  void holdsALowRateWhenTiny(int keys, double fpp) throws IOException {
    // Only at the higher rate are there enough false positives to show twice the rate.
    long[] probes = range(-100_000, 0);
    long falsePositives = 0;
    for (long set = 0; set < 100; set++) {
      long[] members = range(set * keys, (set + 1) * keys);
      Filter filter = build(spec().withKeys(keys).withFpp(fpp), members);
      assertThat(present(filter, members)).isEqualTo(keys);
      falsePositives += present(filter, probes);
    }

    assertThat(falsePositives).isLessThanOrEqualTo(binomialCeiling(100L * probes.length, fpp));
  }

  @Test
  void worksAtAVeryLooseRate() throws IOException {
    Filter filter = build(spec().withKeys(3).withFpp(0.99), range(0, 3));

    assertThat(present(filter, range(0, 3))).isEqualTo(3);
  }

  @Test
  void refusesImpossibleRequests() {
    assumeApproximate();
    for (double fpp : new double[] {0, 1, -0.1, Double.NaN, 1e-18}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> spec().withKeys(1000).withFpp(fpp).builder())
          .withMessageContaining("rate");
    }
    for (long keys : new long[] {-1, Long.MAX_VALUE, 1L << 50}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> spec().withKeys(keys).builder())
          .withMessageContaining("key");
    }
  }

  @Test
  void takesACapacityOfZero() throws IOException {
    assumeApproximate();
    FilterSpec spec = spec().withKeys(0);

    assertThat(spec.plan().bytes()).isPositive();
    assertThat(present(reopened(build(spec, new long[0])), range(0, 100))).isZero();
  }

  @Test
  void equalsItsCopiesAndNoOther() throws Exception {
    Filter filter = build(spec().withKeys(200_000), range(0, 100_000));
    Filter other = build(spec().withKeys(200_000), range(1, 100_001));

    for (Object copy :
        List.of(
            reopened(filter),
            Bitsieve.fromBytes(filter.toByteArray()),
            deserialized(serialized(reopened(filter))))) {
      assertThat(copy).isEqualTo(filter).hasSameHashCodeAs(filter).isNotEqualTo(other);
    }
  }

  @Test
  void refusesADamagedStreamOfObjects() throws Exception {
    Filter filter = build(spec(), range(0, 50));
    byte[] good = serialized(filter);
    for (int i = 0; i < good.length; i++) {
      byte[] bad = good.clone();
      bad[i] ^= (byte) (1 << (i % 8));
      try {
        // Java ignores a few bits of its own framing.
        assertThat(deserialized(bad)).isEqualTo(filter);
      } catch (IOException | ClassNotFoundException | IllegalStateException refused) {
        assertThat(refused).isNotInstanceOf(NotSerializableException.class);
      }
    }
    byte[] longer = Arrays.copyOf(filter.toByteArray(), filter.toByteArray().length + 1);
    longer[longer.length - 1] = '\n';
    assertThatThrownBy(() -> Bitsieve.fromBytes(longer)).hasMessageContaining("too long");
  }

  @Test
  void aFinishedBuilderRefusesMoreWork() throws IOException {
    try (FilterBuilder<?> builder = spec().builder()) {
      builder.finish();

      assertThatThrownBy(() -> builder.add(range(0, 1))).isInstanceOf(IllegalStateException.class);
      assertThatThrownBy(builder::finish).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void holdsNothingWhenEmpty() throws IOException {
    Filter filter = reopened(build(spec(), new long[0]));

    assertThat(present(filter, range(-500, 500))).isZero();
    assertThat(filter.health().keys()).isZero();
  }

  @Test
  void takesAnIntegerAndItsTextAsOneKey() throws IOException {
    Filter fromText = build(spec().withFpp(1e-9), List.of("5", "-9223372036854775808"));
    Filter fromLongs = build(spec().withFpp(1e-9), new long[] {5, Long.MIN_VALUE});

    assertThat(fromText.mightContain(5)).isTrue();
    assertThat(fromText.mightContain(Long.MIN_VALUE)).isTrue();
    assertThat(fromLongs.mightContain("5")).isTrue();
    assertThat(fromLongs.mightContain("x5".getBytes(UTF_8), 1, 1)).isTrue();
    assertThat(fromLongs.mightContain("6")).isFalse();
  }

  @Test
  void takesOddKeys() throws IOException {
    assumeText();
    UUID id = UUID.fromString("123E4567-E89B-12D3-A456-426614174000");
    Filter filter = build(spec().withFpp(1e-9), List.of("", "a\0b", "a\nb", id.toString()));

    assertThat(filter.mightContain(new byte[0])).isTrue();
    assertThat(filter.mightContain("a\0b")).isTrue();
    assertThat(filter.mightContain(CharBuffer.wrap("a\nb"))).isTrue();
    assertThat(filter.mightContain(id)).isTrue();
    assertThat(filter.mightContain("a")).isFalse();
  }

  @Test
  void keepsItsKeyOptionsInItsFile() throws IOException {
    assumeText();
    KeyHasher hasher = KeyHasher.DEFAULT.withSeed(-7).withTrim(true).withIgnoreCase(true);
    Filter filter = reopened(build(spec().withHasher(hasher), List.of(" CAFÉ\t", "42 ")));

    assertThat(filter.hasher()).isEqualTo(hasher);
    assertThat(filter.mightContain("café")).isTrue();
    assertThat(filter.mightContain(42)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.2, 0.01, 0.001, 1e-5})
  void answersAlikeSinglyAndInBatchesWhereverItLives(double fpp) throws IOException {
    Filter heap = build(spec().withFpp(fpp), range(0, 20_000));
    long[] probes = range(10_000, 30_003);
    List<String> texts = Arrays.stream(probes).mapToObj(Long::toString).toList();
    boolean[] expected = new boolean[probes.length];
    for (int i = 0; i < probes.length; i++) {
      expected[i] = heap.mightContain(probes[i]);
    }
    Filter scratch =
        Bitsieve.readFrom(new ByteArrayInputStream(bytes(heap)), new Workspace(0, dir));

    for (Filter filter : List.of(heap, reopened(heap), scratch)) {
      boolean[][] answers = new boolean[4][probes.length];
      filter.mightContain(probes, answers[0]);
      filter.mightContain(texts, answers[1]);
      filter.mightContain(ByteSlices.of(texts), answers[2]);
      for (int i = 0; i < probes.length; i++) {
        answers[3][i] = filter.mightContain(probes[i]);
      }
      assertThat(answers).isDeepEqualTo(new boolean[][] {expected, expected, expected, expected});
    }
  }

  @Test
  void buildsWithinATinyBudgetAndLeavesNoFile() throws IOException {
    long[] keys = LongStream.range(0, 600_000).map(i -> i % 200_000 * 31).toArray();
    long[] given = keys.clone();
    Filter filter = build(spec().withWorkspace(new Workspace(1 << 16, dir)), given);

    assertThat(given).isEqualTo(keys);
    assertThat(present(filter, keys)).isEqualTo(keys.length);
    assertThat(filter.health().keys()).isBetween(195_000L, 205_000L);
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void writesWhatItPlanned() throws IOException {
    assumeApproximate();
    FilterSpec spec = spec().withKeys(50_000).withFpp(0.02);
    Filter filter = build(spec, range(0, 50_000));
    Plan plan = spec.plan();
    double measured = falsePositives(filter, 2_000_000) / 2e6;

    assertThat(filter.kind()).isEqualTo(plan.kind());
    assertThat((long) bytes(filter).length).isEqualTo(plan.bytes());
    assertThat(filter.health().bytes()).isEqualTo(plan.bytes());
    assertThat(plan.expectedFpp()).isBetween(0.85 * measured, 1.15 * measured);
    assertThat(filter.expectedFpp()).isBetween(0.85 * measured, 1.15 * measured);
  }

  @Test
  void readsExactlyOneFilterFromAStream() throws IOException {
    Filter small = build(spec(), range(0, 10));
    Filter large = build(spec(), LongStream.range(0, 200_000).map(i -> 7 * i).toArray());
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    large.writeTo(out);
    small.writeTo(out);
    out.write(77);
    InputStream in = new ByteArrayInputStream(out.toByteArray());

    assertThat(bytes(Bitsieve.readFrom(in))).isEqualTo(bytes(large));
    assertThat(bytes(Bitsieve.readFrom(in))).isEqualTo(bytes(small));
    assertThat(in.readAllBytes()).containsExactly(77);
  }

  @Test
  void refusesAFileWithAnyByteChanged() throws IOException {
    long[] keys = range(0, 50);
    byte[] good = bytes(build(spec(), keys));
    for (int i = 0; i < good.length; i++) {
      byte[] bad = good.clone();
      bad[i] ^= (byte) (1 << (i % 8));
      Path file = Files.write(dir.resolve("changed" + i), bad);

      assertUnreadable(file, bad);
      for (Workspace workspace : readAndMapped()) {
        assertThatThrownBy(() -> present(Bitsieve.open(file, workspace), keys))
            .isInstanceOfAny(InvalidFileException.class, FilterUnavailableException.class);
        assertThatThrownBy(() -> Bitsieve.open(file, workspace).mightContain(keys[0]))
            .isInstanceOfAny(InvalidFileException.class, FilterUnavailableException.class);
      }
    }
  }

  @Test
  void refusesAFileCutAtAnyLength() throws IOException {
    byte[] good = bytes(build(spec(), range(0, 50)));
    for (int length = 0; length < good.length; length++) {
      byte[] cut = Arrays.copyOf(good, length);
      Path file = Files.write(dir.resolve("cut"), cut);

      assertUnreadable(file, cut);
      assertThatThrownBy(() -> Bitsieve.open(file)).isInstanceOf(InvalidFileException.class);
    }
  }

  private static void assertUnreadable(Path file, byte[] content) {
    assertThatThrownBy(() -> Bitsieve.verify(file)).isInstanceOf(InvalidFileException.class);
    assertThatThrownBy(() -> Bitsieve.load(file)).isInstanceOf(InvalidFileException.class);
    assertThatThrownBy(() -> Bitsieve.readFrom(new ByteArrayInputStream(content)))
        .isInstanceOf(InvalidFileException.class);
  }
}
