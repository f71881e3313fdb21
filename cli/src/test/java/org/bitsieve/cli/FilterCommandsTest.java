package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.Bitsieve;
import org.bitsieve.key.Key;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilterCommandsTest extends CommandTest {
  @ParameterizedTest
  @ValueSource(strings = {"bloom", "scalable", "classic"})
  void queryPrintsMembersInInputOrder(String kind) {
    Path filter = build("f", lines("key-", 0, 200_000), "--kind", kind, "--fpp", "1e-10");
    String candidates = lines("key-", 100_000, 300_000);

    assertThat(pipe(candidates, "query", filter).ok()).isEqualTo(lines("key-", 100_000, 200_000));
    assertThat(pipe(candidates, "query", filter, "-v", "-").ok())
        .isEqualTo(lines("key-", 200_000, 300_000));
    assertThat(pipe(candidates, "query", filter, "-c").ok()).isEqualTo("100000\n");
  }

  @Test
  void queryExitsWithOneWhenItSelectsNothing() {
    Path filter = build("f", "a\n");

    assertThat(run("query", filter, "-k", "b")).isEqualTo(new Result(1, "", ""));
    assertThat(run("query", filter, "-c", "-k", "b")).isEqualTo(new Result(1, "0\n", ""));
  }

  @Test
  void aKeyArgumentStaysText() throws IOException {
    String at = "@" + file("args", "--help");
    Path filter = build("f", at + "\n-v\n");

    assertThat(run("query", filter, "-k", at, "-k", "-v").ok()).isEqualTo(at + "\n-v\n");
    run("query", filter, "-k", "caf\uFFFD").failsWith("locale");
  }

  @Test
  void buildChoosesTheKindFromItsFlags() {
    assertThat(run("info", build("a", "x\n"), "--json").ok()).contains("\"kind\":\"scalable\"");
    assertThat(run("info", build("b", "x\n", "--keys", "1k"), "--json").ok())
        .contains("\"kind\":\"bloom\"", "\"keys\":1,", "\"capacity\":1000,", "\"fpp\":0.01,")
        .contains("\"bytes\":" + dir.resolve("b").toFile().length(), "\"currentFpp\":");
  }

  @Test
  void buildShowsTheFirstKeyOnATerminalOnly() {
    Path out = dir.resolve("f");

    assertThat(onTerminals("2", "\033[2Jx\ny\n", "build", "-o", out).err())
        .hasLineCount(1)
        .contains("2 keys", "first key \"\\x1b[2Jx\"");
    assertThat(pipe("x\n", "build", "-o", out).err()).hasLineCount(1).doesNotContain("first key");
  }

  @Test
  void aFailedBuildChangesNothing() throws IOException {
    Path old = build("old", "precious");
    byte[] before = Files.readAllBytes(old);
    Path list = file("list", "precious");

    pipe(lines("", 0, 9000), "build", "--keys", 100, "-o", old).failsWith("full", "--keys");
    run("build", dir.resolve("missing"), "-o", old).failsWith("missing", "no such file");
    run("build", "-o", list).failsWith("not a filter");
    run("merge", old, "-o", list).failsWith("not a filter");
    run("build", list, "-o", dir.resolve("no/folder")).failsWith("cannot write", "no such file");
    assertThat(old).hasBinaryContent(before);
    assertThat(list).hasContent("precious");
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("old", "list");
  }

  @Test
  void addGrowsADefaultFilter() {
    Path filter = build("f", lines("", 0, 1000));

    assertThat(pipe(lines("", 1000, 50_000), "add", filter).err()).doesNotContain("full");
    run("add", filter, "-k", "one more").ok();
    assertThat(pipe(lines("", 0, 50_000) + "one more", "query", "-c", filter).ok())
        .isEqualTo("50001\n");
  }

  @Test
  void addWarnsOfANearlyFullFilterAndRefusesToOverfillIt() throws IOException {
    Path filter = build("f", "", "--keys", 1000);

    assertThat(pipe(lines("", 0, 700), "add", filter).err()).doesNotContain("full");
    assertThat(pipe(lines("", 700, 900), "add", filter).err()).containsPattern("is (8|9)\\d% full");
    assertThat(run("info", filter).ok()).containsPattern("\\[#{17,19}-+] (8|9)\\d%");
    byte[] before = Files.readAllBytes(filter);
    pipe(lines("", 900, 2000), "add", filter).failsWith("full", "nothing was added");
    assertThat(filter).hasBinaryContent(before);
  }

  @Test
  void mergeGivesTheFileOfOneBuild() {
    Path a = build("a", lines("", 0, 400), "--keys", 1000);
    Path b = build("b", lines("", 400, 900), "--keys", 1000);
    run("merge", a, b, "-o", a).ok();

    assertThat(a).hasSameBinaryContentAs(build("both", lines("", 0, 900), "--keys", 1000));
    run("merge", a, build("c", "", "--keys", 5000), "-o", a).failsWith("1,000", "5,000", "--keys");
    run("merge", build("d", "x"), b, "-o", a).failsWith("scalable", "--keys");
    run("merge", a, build("e", lines("x", 0, 900), "--keys", 1000), "-o", a).failsWith("full");
  }

  @Test
  void aDamagedFileIsAnErrorAndNeverAnAnswer() throws IOException {
    Path filter = build("f", lines("", 0, 100_000));
    assertThat(run("verify", filter).ok()).endsWith(": ok\n");
    byte[] bytes = Files.readAllBytes(filter);
    bytes[bytes.length / 2] ^= 1;
    Files.write(filter, bytes);

    run("verify", filter).failsWith(filter.toString(), "damaged");
    run("add", filter, "-k", "x").failsWith("damaged");
    Result query = pipe(lines("", 0, 100_000), "query", "-v", filter);
    query.failsWith("damaged");
    assertThat(query.out()).isEmpty();
    run("info", file("list", "a\nb\n")).failsWith("not a Bitsieve file");
  }

  @Test
  void keyOptionsTravelWithTheFile() {
    Path filter = build("f", " Café \n", "--ignore-case", "--trim", "--seed", 7);

    assertThat(pipe("CAFÉ\ncafe\n", "query", filter).ok()).isEqualTo("CAFÉ\n");
  }

  @Test
  void columnsMakeTheKeyThatJavaMakes() throws IOException {
    String csv = "Tenant;id;note\r\nacme;7;\"a;b\"\r\n";
    Path filter = build("f", csv, "--column", "tenant", "--column", "id");

    assertThat(Bitsieve.open(filter).mightContain(Key.of("acme", 7))).isTrue();
    assertThat(
            pipe(csv + "acme;8;c\r\n", "query", filter, "--column", "tenant", "--column", "id")
                .ok())
        .isEqualTo("Tenant;id;note\nacme;7;\"a;b\"\n");
  }

  @Test
  void textInAnotherCharsetIsRefusedUntilItIsNamed() throws IOException {
    Path filter = build("f", "café\n");
    Path latin = Files.writeString(dir.resolve("latin"), "x\ncafé\n", ISO_8859_1);

    run("query", filter, latin).failsWith("line 2", "--encoding", "--raw");
    assertThat(run("query", filter, latin, "--encoding", "latin1").ok()).isEqualTo("café\n");
  }

  @Test
  void measureSetsTheRealRateBesideThePredictedOne() {
    Path filter = build("f", lines("", 0, 100_000), "--keys", 100_000, "--fpp", "5%");

    assertThat(run("measure", filter).ok())
        .containsPattern("measured +4\\.\\d+% \\(.* of 1,000,000 ")
        .containsPattern("predicted +4\\.\\d+%");
    assertThat(pipe(lines("x", 0, 50_000), "measure", filter, "-").ok()).contains("of 50,000");
    assertThat(pipe(lines("", 0, 100), "measure", filter, "-").err()).contains("in the filter?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1e8", "100M", "100_000_000", "0.1b"})
  void planReadsCountsAsPeopleWriteThem(String keys) {
    assertThat(run("plan", "--keys", keys, "--fpp", "0.1%").ok())
        .containsPattern("classic +171.\\d MiB");
  }

  @Test
  void planPredictsTheSizeThatBuildWrites() {
    long size = build("f", "x", "--keys", 12_345).toFile().length();

    assertThat(run("plan", "--keys", 12_345, "--json").ok())
        .containsPattern(
            "^\\[\\{\"kind\":\"bloom\",\"bits\":\\d+,\"bytes\":" + size + ",\"hashes\":6");
  }

  @ParameterizedTest
  @CsvSource({
    "plan --keys 0, --keys",
    "plan --keys 100.000, --keys",
    "plan --keys 1e30, --keys",
    "plan --keys 5 --fpp 1, --fpp",
    "plan --keys 5 --fpp NaN, --fpp",
    "plan --keys 1e10 --fpp 1e-12, collide",
    "build -o x --kind ribbon, scalable",
    "build -o x --memory 12, unit",
    "build, --output",
    "qurey, --help",
    "query f -k 1 --column a, whole key",
    "info nowhere, no such file"
  })
  void aMistakeGetsOneLine(String command, String word) {
    run((Object[]) command.split(" ", -1)).failsWith(word);
  }

  @Test
  void helpFitsEightyColumnsAndGroupsItsFlags() {
    for (String name : Main.commandLine("").getSubcommands().keySet()) {
      assertThat(run(name, "--help").ok().lines()).allMatch(line -> line.length() <= 80);
    }
    assertThat(run("subtract", "--help").ok())
        .containsSubsequence(
            "Options:",
            "--rejects",
            "Memory and disk:",
            "--temp-dir",
            "Input:",
            "--column",
            "Later inputs:",
            "--other-column");
  }

  @Test
  void everyCommandHasHelpWithAnExample() {
    for (String name : Main.commandLine("").getSubcommands().keySet()) {
      assertThat(run("--help").ok()).contains("  " + name + " ");
      assertThat(run(name, "--help").ok()).contains("Examples:", "bitsieve " + name + " ");
    }
  }

  @Test
  void aMergeWithAnOlderFilterNamesItsSeed() {
    Path old = dir.resolve("old.sieve");
    Path fresh = dir.resolve("new.sieve");
    pipe("a\n", "build", "--keys", 10, "--seed", 0, "-o", old).ok();
    pipe("b\n", "build", "--keys", 10, "-o", fresh).ok();

    run("merge", old, fresh, "-o", old).failsWith("has seed 0", "--seed");
  }
}
