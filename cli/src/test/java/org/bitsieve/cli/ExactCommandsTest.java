package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ExactCommandsTest extends CommandTest {
  private static final String USERS = "Users\nid,Email\n1,a@x\n2,b@x\n3,A@x\n4,c@x\n";

  @Test
  void dedupeKeepsFirstOccurrencesAndOneBlankLine() {
    assertThat(pipe("b\r\n\na\nb\n\nc\na", "dedupe").ok()).isEqualTo("b\n\na\nc\n");
    assertThat(pipe("b\na\nc\na\nb\nb\n", "dedupe", "--repeated").ok()).isEqualTo("b\na\n");
    assertThat(pipe("b\na\nb\n", "dedupe", "--counts").ok()).isEqualTo("2\tb\n1\ta\n");
    assertThat(
            pipe(USERS, "dedupe", "--column", "email", "--ignore-case", "--repeated", "--counts")
                .ok())
        .isEqualTo("count\tid,Email\n2\t1,a@x\n");
  }

  @Test
  void dedupeComparesBytes() throws IOException {
    String seven = "x.y\nxy\nXY\n\u00C3\u00A9\ne\u00CC\u0081\n\u00FE\n\u00FF\n";
    Path file = Files.writeString(dir.resolve("lines"), seven + seven, ISO_8859_1);

    assertThat(run("count", file).ok()).isEqualTo("7\n");
    run("dedupe", file, "-o", file).ok();
    assertThat(Files.readString(file, ISO_8859_1)).isEqualTo(seven);
  }

  @Test
  void dedupeOfHalfAGigabyteIsTheSameUnderASmallBudget() throws Exception {
    Path file = dir.resolve("lines");
    try (Writer out = Files.newBufferedWriter(file)) {
      for (long i = 0; i < 2_500_000; i++) {
        out.append("x".repeat(192)).append(Long.toString(i * i % 3_000_017)).append('\n');
      }
    }
    run("dedupe", file, "-o", dir.resolve("roomy")).ok();
    shell("\"$@\"", "dedupe", "lines", "-o", "tight", "--memory", "64m", "--temp-dir", ".").ok();

    assertThat(Files.size(dir.resolve("tight")))
        .isGreaterThan(250_000_000)
        .isLessThan(Files.size(file));
    assertThat(Files.mismatch(dir.resolve("tight"), dir.resolve("roomy"))).isEqualTo(-1);
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("lines", "roomy", "tight");
  }

  @Test
  void aCutOffArchiveOrAFullDiskLeavesTheOutputAlone() throws Exception {
    Path archive = dir.resolve("keys.gz");
    pipe(lines("key ", 0, 200_000), "dedupe", "-o", archive).ok();
    assertThat(run("count", archive).ok()).isEqualTo("200000\n");
    Path out = file("out", "precious");

    shell("ulimit -f 200; \"$@\"", "dedupe", archive, "-o", out).failsWith("cannot write");
    shell("ulimit -f 200; \"$@\"", "count", archive, "--memory", "1m", "--temp-dir", ".")
        .failsWith("temporary");
    Files.write(archive, Arrays.copyOf(Files.readAllBytes(archive), 100_000));
    run("dedupe", archive, "-o", out).failsWith("keys.gz");
    assertThat(out).hasContent("precious");
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("keys.gz", "out");
  }

  @Test
  void approximateDedupeCarriesItsStateFromRunToRun() {
    Path state = dir.resolve("seen");

    assertThat(pipe("a\nb\na\n", "dedupe", "--approximate", "--state", state).ok())
        .isEqualTo("a\nb\n");
    assertThat(pipe("b\nc\n", "dedupe", "--approximate", "--state", state).ok()).isEqualTo("c\n");
    pipe("", "dedupe", "--approximate", "--state", state, "--trim").failsWith("made without");
    pipe("", "dedupe", "--approximate", "--state", state, "-o", state).failsWith("same file");
    pipe("", "dedupe", "--state", state).failsWith("--approximate");
  }

  @Test
  void countEstimatesWithItsErrorOnStderr() {
    Result result = pipe(lines("", 0, 100_000).repeat(2), "count", "--approximate");

    assertThat(Long.parseLong(result.ok().strip())).isBetween(98_500L, 101_500L);
    assertThat(result.err()).contains("0.3%");
  }

  @Test
  void setCommandsKeepTheOrderOfA() throws IOException {
    Path a = file("a", "d\nb\n\na\nb\nc\n");
    Path b = file("b", "a\nb\ne\n");

    assertThat(pipe("b\r\nd\r\na\r\n", "intersect", a, b, "-").ok()).isEqualTo("b\na\n");
    assertThat(run("subtract", a, b).ok()).isEqualTo("d\nc\n");
    run("union", a, b, "-o", a).ok();
    assertThat(a).hasContent("d\nb\na\nc\ne\n");
    run("intersect", a, Files.writeString(dir.resolve("latin"), "é", ISO_8859_1))
        .failsWith("--other-encoding");
  }

  @Test
  void aTableIsMatchedAgainstAListOrAnotherTable() throws IOException {
    Path users = file("users", USERS);
    Path alike = file("alike", "Bounces\nEMAIL;when\nb@x;1\n");
    Path unlike = file("unlike", "when,address\n1,b@x\n");

    for (Path other : List.of(file("list", "b@x\nz@x\n"), alike)) {
      assertThat(run("intersect", users, other, "--column", "email").ok())
          .isEqualTo("id,Email\n2,b@x\n");
    }
    run("intersect", users, unlike, "--column", "email").failsWith("--other-column");
    assertThat(
            run(
                    "subtract",
                    users,
                    unlike,
                    "--column",
                    "email",
                    "--other-column",
                    "address",
                    "--ignore-case")
                .ok())
        .isEqualTo("id,Email\n1,a@x\n3,A@x\n4,c@x\n");
    assertThat(pipe("q\nb@x\n", "subtract", "-", unlike, "--other-column", 2, "--header").ok())
        .isEqualTo("q\n");
    assertThat(
            pipe("{\"e\":\"b@x\"}\n", "intersect", "-", dir.resolve("list"), "--json-field", "/e")
                .ok())
        .contains("b@x");
  }

  @Test
  void aListIsNotMistakenForATable() throws IOException {
    Path words = file("words", "word,n\napple,1\nword,2\nfig,3\n");

    assertThat(pipe("apple\nword\n", "subtract", words, "-", "--column", "word").ok())
        .isEqualTo("word,n\nfig,3\n");
    pipe("\"apple\"\n", "subtract", words, "-", "--column", "word")
        .failsWith("apple", "--other-column");
  }

  @Test
  void aBitmapIsNotMistakenForTextNorReplacesATable() throws IOException {
    Path bitmap = build("ids", "1\n  \n2\n", "--kind", "bitmap");
    Path users = file("users", USERS);

    assertThat(pipe(" \n2\n", "query", bitmap).ok()).isEqualTo("2\n");
    run("count", bitmap).failsWith("Bitsieve");
    run("subtract", users, bitmap, "--column", "id").failsWith("query");
    run("union", bitmap, bitmap, "-o", dir.resolve("ids.txt.gz")).failsWith("use .sieve");
    run("subtract", users, bitmap, "--column", "id", "--integers", "-o", users)
        .failsWith("not a filter");
    assertThat(users).hasContent(USERS);
  }

  @Test
  void integersAndBitmapsCombineInAscendingOrder() throws IOException {
    Path text = file("text", "10\n 007\n-3\n+2\n");
    Path bitmap = build("bitmap", "2\n7\n99\n", "--kind", "bitmap");

    assertThat(run("intersect", text, bitmap).ok()).isEqualTo("2\n7\n");
    assertThat(pipe("7\n", "subtract", text, "-", "--integers").ok()).isEqualTo("-3\n2\n10\n");
    run("union", bitmap, text, "-o", bitmap).ok();
    assertThat(run("export", bitmap).ok()).isEqualTo("-3\n2\n7\n10\n99\n");
    run("union", bitmap, file("ids", "1\n\n1.2E+10\n")).failsWith("ids, line 3", "1.2E+10");
    run("union", bitmap, build("bloom", "1")).failsWith("not a bitmap");
  }

  @Test
  void aBitmapTakesAddsBeyondItsRangeAndNamesABadLine() {
    Path bitmap = build("f", "1\n5\n", "--range", "0..9");
    assertThat(run("info", bitmap).ok()).contains("dense, 0..9");
    run("add", bitmap, "-k", 1L << 40).ok();

    assertThat(pipe("05\n6\n1099511627776\n", "query", bitmap).ok())
        .isEqualTo("05\n1099511627776\n");
    pipe("1\n1,000\n", "query", bitmap).failsWith("line 2", "1,000");
    pipe("1\n10\n", "build", "--range", "0..9", "-o", bitmap).failsWith("line 2", "range");
  }

  @Test
  void anExactIndexAnswersLocatesAndExports() {
    Path first = build("first", "a\nb\nb\n", "--kind", "exact");
    Path second = build("second", "b\nc\n");

    assertThat(run("locate", "b", first, second).ok()).isEqualTo(first + "\n" + second + "\n");
    assertThat(run("locate", "c", first, second).ok()).isEqualTo(second + "\n");
    assertThat(run("locate", "d", first, second).status()).isEqualTo(1);
    assertThat(run("export", first).ok().lines()).containsExactlyInAnyOrder("a", "b");
    assertThat(run("measure", first).ok()).contains("(0 of 1,000,000");
    run("export", second).failsWith("scalable");
  }

  @Test
  void theOrderOfAnExportCostsNoLine() {
    String lines = IntStream.range(0, 200_000).mapToObj(i -> "k" + i + "\n").collect(joining());
    String exported = run("export", build("all", lines, "--kind", "exact")).ok();
    Path grown = build("grown", "first\n");
    pipe(exported, "add", grown).ok();

    assertThat(pipe(exported, "dedupe", "--approximate", "--keys", 1000, "--fpp", "1e-12").ok())
        .hasSameSizeAs(lines);
    assertThat(Integer.parseInt(pipe(lines.replace('k', 'x'), "query", "-c", grown).ok().strip()))
        .isLessThan(2300);
  }
}
