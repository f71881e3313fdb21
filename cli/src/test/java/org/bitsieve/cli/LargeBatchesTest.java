package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What is read in a faster way once there is enough of it. */
class LargeBatchesTest extends CommandTest {
  @Test
  void integersInsideAndOutsideTheRangeOfTheFirstOnes() throws IOException {
    long[] first =
        LongStream.concat(
                new Random(1).longs(400_000, -1000, 3_000_000),
                new Random(2).longs(50_000, -9_000_000, 9_000_000))
            .toArray();
    long[] second = new Random(3).longs(400_000, 2_000_000, 4_000_000).toArray();
    Path a = file("a", text(Arrays.stream(first)));
    Path b = file("b", text(Arrays.stream(second)));
    Set<Long> inSecond = Arrays.stream(second).boxed().collect(Collectors.toSet());

    assertSame(
        run("intersect", a, b, "--integers").ok(), Arrays.stream(first).filter(inSecond::contains));
    assertSame(
        run("subtract", a, b, "--integers").ok(),
        Arrays.stream(first).filter(n -> !inSecond.contains(n)));
    assertSame(
        run("union", b, a, "--integers").ok(),
        LongStream.concat(Arrays.stream(first), Arrays.stream(second)));
  }

  private static void assertSame(String printed, LongStream expected) {
    assertThat(printed.equals(text(expected.sorted().distinct()))).isTrue();
  }

  private static String text(LongStream values) {
    return values.mapToObj(n -> n + "\n").collect(Collectors.joining());
  }

  @Test
  void aDictionaryCountsOnlyTheWordsThatRowsHave() throws Exception {
    Path file =
        parquet(
            "few.parquet",
            "SELECT nullif(range % 50 + range // 90000 * 7, 3) AS n FROM range(200000)",
            "");

    assertThat(run("count", file, "--column", "n").ok().strip())
        .isEqualTo(duckDb("SELECT count(DISTINCT n) FROM %s", file).get(0));
    assertThat(pipe("n\n3\n63\n63\n64\n", "intersect", "-", file, "--column", "n").ok())
        .isEqualTo("n\n63\n63\n");
  }

  @Test
  void noJsonValueRunsIntoTheNextLine() {
    String padded = "{\"a\":\"" + "x".repeat(20_000) + "\",\"k\":5}" + " ".repeat(20_000);
    String good = "{\"k\":1}\n{\"k\":2} \n";
    for (String bad :
        List.of(
            "{\"k\":3,\n\"x\":1}",
            "{\"k\":3}{\"k\":4}",
            "{\"k\":3} 4",
            "{\"k\":\"3",
            padded + "x",
            "\r ",
            "7")) {
      String lines = good + bad + "\n" + padded + "\n{\"k\":6}\n";
      pipe(lines, "count", "--json-field", "/k").failsWith("line 3");
      assertThat(pipe(lines, "dedupe", "--json-field", "/k", "--skip-bad").ok())
          .isEqualTo(good + padded + "\n{\"k\":6}\n");
    }
  }
}
