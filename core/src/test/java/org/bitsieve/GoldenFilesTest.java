package org.bitsieve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.composite.ExpiringFilter;
import org.bitsieve.composite.LateEventException;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.key.Key;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Files of format 1, which every later release must open. Never write them again: a new format gets
 * new files beside them.
 *
 * <p>Each holds the integers 0 to 199 and, unless it is a bitmap, the texts "Clé 0" to "Clé 49".
 * The digest is of its answers for other keys, so it pins the false positives too.
 */
class GoldenFilesTest {
  private static final Path GOLDEN = Path.of("src/test/resources/golden");
  private static final List<String> TEXTS =
      IntStream.range(0, 50).mapToObj(i -> "Clé " + i).toList();

  static int digest(Filter filter) {
    boolean[] answers = new boolean[100_000];
    filter.mightContain(Fixtures.range(-50_000, 50_000), answers);
    return Arrays.hashCode(answers);
  }

  @ParameterizedTest
  @CsvFileSource(resources = "/golden.csv", useHeadersInDisplayName = true)
  void opensWholeAndAnswersAsItDid(String file, String kind, long keys, int digest)
      throws IOException {
    Path path = GOLDEN.resolve(file);
    for (Filter filter :
        List.of(
            Bitsieve.verify(path),
            Bitsieve.load(path),
            Bitsieve.open(path, Workspace.defaults().withMemory(0)))) {
      assertThat(filter.kind()).isEqualTo(kind);
      assertThat(filter.health().keys()).isBetween(keys * 98 / 100, keys * 102 / 100);
      assertThat(digest(filter)).isEqualTo(digest);
      if (filter instanceof MutableFilter mutable) {
        mutable.add(200);
        assertThat(filter.mightContain(200)).isTrue();
      }
      assertThat(Fixtures.present(filter, Fixtures.range(0, 200))).isEqualTo(200);
      assertThat(kind.equals("bitmap") || TEXTS.stream().allMatch(filter::mightContain)).isTrue();
    }
  }

  @Test
  void keepsKeyOptionsAndCopies() throws IOException {
    assertThat(Bitsieve.open(GOLDEN.resolve("bloom-options.sieve")).mightContain(" CLÉ 7\t"))
        .isTrue();
    assertThat(Bitsieve.open(GOLDEN.resolve("exact.sieve")).mightContain(Key.of("a", 1))).isTrue();
    for (String file : List.of("cuckoo.sieve", "counting.sieve")) {
      RemovableFilter filter = (RemovableFilter) Bitsieve.load(GOLDEN.resolve(file));
      assertThat(Stream.generate(() -> filter.remove(7)).limit(5))
          .containsExactly(true, true, true, true, false);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"scalable.sieve", "cuckoo.sieve"})
  void aFileOfLayersTakesNewKeysIntoOneMoreTable(String file) throws IOException {
    MutableFilter filter = Bitsieve.open(GOLDEN.resolve(file), MutableFilter.class);
    ToIntFunction<Filter> tables =
        f ->
            f instanceof CuckooFilter cuckoo
                ? cuckoo.layerCount()
                : ((ScalableBloomFilter) f).layerCount();
    int layers = tables.applyAsInt(filter);
    filter.addAll(Fixtures.range(200, 100_000));
    Filter saved = Bitsieve.fromBytes(filter.toByteArray());

    assertThat(tables.applyAsInt(saved)).isEqualTo(layers + 1).isGreaterThan(2);
    assertThat(Fixtures.present(saved, Fixtures.range(0, 100_000))).isEqualTo(100_000);
    assertThat(Fixtures.falsePositives(saved, 1_000_000))
        .isLessThanOrEqualTo(Fixtures.binomialCeiling(1_000_000, saved.health().fpp()));
    for (long key = 0; saved instanceof RemovableFilter removable && key < 100_000; key++) {
      assertThat(removable.remove(key)).isTrue();
    }
    assertThat(TEXTS).allMatch(saved::mightContain);
  }

  @Test
  void readsAStoredStreamOfObjectsAndAFilterOfEventTimes() throws Exception {
    ExpiringFilter filter =
        (ExpiringFilter)
            Fixtures.deserialized(Files.readAllBytes(GOLDEN.resolve("event-time.ser")));

    assertThat(filter.mightContain("seen")).isTrue();
    assertThat(filter.at(Instant.ofEpochSecond(59)).mightContain("seen")).isTrue();
    assertThat(filter.at(Instant.ofEpochSecond(75)).mightContain("seen")).isFalse();
  }

  @Test
  void everyKindHasOne() throws IOException {
    assertThat(Files.readString(GOLDEN.resolveSibling("golden.csv")))
        .contains(Stream.of(Kind.values()).map(kind -> "," + kind + ",").toList());
  }

  @Test
  void readsAnExpiringFilterWithItsLatenessAndItsTime() throws IOException {
    // It holds the keys 0 to 29,999, a hundred in each second, with a time to live of a minute.
    ExpiringFilter filter = Bitsieve.load(GOLDEN.resolve("lateness.sieve"), ExpiringFilter.class);

    assertThat(filter.lateness()).hasSeconds(30);
    assertThat(Fixtures.present(filter.at(Instant.ofEpochSecond(255)), Fixtures.range(0, 30_000)))
        .isEqualTo(10_500);
    assertThatThrownBy(() -> filter.at(Instant.ofEpochSecond(254)).add(0))
        .isInstanceOf(LateEventException.class);
  }
}
