package org.bitsieve;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.key.Key;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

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
    for (Filter filter : List.of(Bitsieve.verify(path), Bitsieve.load(path))) {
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

  @Test
  void everyKindHasOne() throws IOException {
    assertThat(Files.readString(GOLDEN.resolveSibling("golden.csv")))
        .contains(Stream.of(Kind.values()).map(kind -> "," + kind + ",").toList());
  }
}
