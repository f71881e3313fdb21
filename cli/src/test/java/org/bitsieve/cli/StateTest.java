package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.spi.StateFile;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code dedupe --state} over time, in a dry run, and when it is stopped. */
class StateTest extends CommandTest {
  private Path state() {
    return dir.resolve("seen.sieve");
  }

  /** Saves a run as if it had been some days ago. */
  private void printedEarlier(String keys, int days) throws IOException {
    ExactIndex index = ExactIndex.of(keys.lines().toList());
    Instant time = Instant.now().minus(Duration.ofDays(days));
    try (OutputFile file = OutputFile.begin(state())) {
      if (Files.exists(state())) {
        StateFile.read(state(), Workspace.defaults()).add(index, time, file);
      } else {
        StateFile.create(index, time, file);
      }
      file.commit();
    }
  }

  @Test
  void aKeyIsPrintedAgainOnceItsTimeHasPassedHoweverOftenItCame() throws IOException {
    printedEarlier(lines("old", 0, 20_000), 91);
    printedEarlier("recent\n", 89);
    long size = Files.size(state());
    assertThat(pipe("old1\nrecent\n", "dedupe", "--state", state()).ok()).isEmpty();

    Result result =
        pipe("old1\nrecent\nnew\nold1\n", "dedupe", "--state", state(), "--repeat-after", "90d");
    assertThat(result.ok()).isEqualTo("old1\nnew\n");
    assertThat(result.err()).contains("20,000 keys forgotten");
    assertThat(run("export", state()).ok().lines())
        .containsExactlyInAnyOrder("old1", "recent", "new");
    assertThat(Files.size(state())).isLessThan(size / 20);
    assertThat(run("info", state()).ok()).containsPattern("runs +\\S+Z  1 key\n +\\S+Z  2 keys\n");
    assertThat(run("info", state(), "--json").ok()).contains("\"runs\"", "\"time\"");
  }

  @Test
  void keysFromOtherCommandsCountFromTheNextRun() {
    build("seen.sieve", "built\n", "--kind", "exact");
    assertThat(run("info", state()).ok()).doesNotContain("runs");
    assertThat(pipe("built\n", "dedupe", "--state", state(), "--repeat-after", "1ms").ok())
        .isEmpty();
    run("add", state(), "-k", "added").ok();
    assertThat(run("info", state()).ok()).contains("no time yet");

    assertThat(pipe("built\nadded\n", "dedupe", "--state", state(), "--repeat-after", "1ms").ok())
        .isEqualTo("built\n");
  }

  @Test
  void aLineThatNeverStopsIsShownInEachPeriodButNeverAgainInAWindow() throws Exception {
    String stream = "for i in $(seq 40); do echo same; sleep 0.1; done";
    String script =
        stream + " | \"$@\" --repeat-after 500ms >a & " + stream + " | \"$@\" --window 2s >b; wait";
    shell(script, "dedupe", "--approximate").ok();

    assertThat(Files.readAllLines(dir.resolve("a"))).hasSizeBetween(2, 20);
    assertThat(dir.resolve("b")).hasContent("same");
  }

  @Test
  void refusesATimeThatCannotWork() {
    pipe("", "dedupe", "--repeat-after", "1d").failsWith("--state", "--approximate");
    pipe("", "dedupe", "--repeat-after", "0s", "--state", state()).failsWith("longer time");
    pipe("", "dedupe", "--approximate", "--repeat-after", "1d", "--window", "1d")
        .failsWith("choose one");
    pipe("a\n", "dedupe", "--approximate", "--repeat-after", "1d", "--state", state()).ok();
    pipe("", "dedupe", "--approximate", "--repeat-after", "2d", "--state", state())
        .failsWith("this --repeat-after");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--keep=first", "--approximate"})
  void aDryRunPrintsWhatARunWouldAndChangesNothing(String mode) throws IOException {
    assertThat(pipe("a\na\n", "dedupe", mode, "--state", state(), "--dry-run").ok())
        .isEqualTo("a\n");
    assertThat(dir).isEmptyDirectory();

    pipe("a\n", "dedupe", mode, "--state", state()).ok();
    byte[] before = Files.readAllBytes(state());
    Path list = file("list", "a\nb\nb\n");
    assertThat(run("dedupe", list, mode, "--state", state(), "--dry-run").ok()).isEqualTo("b\n");
    assertThat(
            run(
                    "dedupe",
                    list,
                    mode,
                    "--state",
                    state(),
                    "--dry-run",
                    "-o",
                    list,
                    "--rejects",
                    dir.resolve("dropped"))
                .err())
        .contains("1 kept", "dry run");
    assertThat(state()).hasBinaryContent(before);
    assertThat(list).hasContent("a\nb\nb\n");
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("list", "seen.sieve");
  }

  @Test
  void aFullDiskLeavesTheStateAsItWas() throws Exception {
    printedEarlier(lines("old", 0, 50_000), 1);
    byte[] before = Files.readAllBytes(state());
    Path list = file("list", lines("new", 0, 10_000));
    // The limit is in blocks of 512 bytes, and falls within the append.
    shell(
            "ulimit -f " + (before.length / 512 + 20) + "; \"$@\" >out",
            "dedupe",
            list,
            "--state",
            state())
        .failsWith("cannot write", "seen.sieve");

    assertThat(state()).hasBinaryContent(before);
    assertThat(run("dedupe", list, "--state", state()).ok()).hasLineCount(10_000);
  }

  @Test
  void anAddressThatComesAgainBesideANewOneIsStoredOnce() {
    pipe(
            lines("x", 0, 9).replace("\n", "@example.org\n"),
            "dedupe",
            "--as",
            "email",
            "--state",
            state())
        .ok();
    pipe("x1@example.org, y@example.org\n", "dedupe", "--state", state()).ok();

    assertThat(run("info", state()).ok()).containsPattern("keys +10\n");
  }

  @Test
  void aMergeKeepsTheLaterTimeOfAKeyInEitherOrder() throws IOException {
    printedEarlier(lines("key", 0, 100), 91);
    Path old = Files.move(state(), dir.resolve("old"));
    printedEarlier("key7\n", 1);
    Path merged = dir.resolve("merged");
    for (List<Path> order : List.of(List.of(old, state()), List.of(state(), old))) {
      run("merge", order.get(0), order.get(1), "-o", merged).ok();
      assertThat(pipe("key6\nkey7\n", "dedupe", "--state", merged, "--repeat-after", "90d").ok())
          .isEqualTo("key6\n");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "--column=email|id,Email;1,a",
        "--column=2|1,a",
        "--json-field=/to/email|{\"to\":{\"email\":\"a\"}}"
      })
  void aStateOfAColumnTakesAListButNotTheLinesOfItsTable(String flag, String rows) {
    String table = rows.replace(';', '\n') + "\n";
    pipe(table, "dedupe", flag, "--state", state()).ok();

    pipe(table, "dedupe", "--state", state()).failsWith("whole lines", "--column");
    for (String command : List.of("add", "remove", "query")) {
      pipe(table, command, state()).failsWith("whole lines");
    }
    assertThat(pipe("a\nb\n", "dedupe", "--state", state()).ok()).isEqualTo("b\n");
  }

  @Test
  void aBuildDoesNotReplaceAStateByItsKeysAlone() throws IOException {
    printedEarlier("a\n", 1);
    byte[] before = Files.readAllBytes(state());

    run("build", state(), "--kind", "exact", "-o", state()).failsWith("seen.sieve");
    assertThat(state()).hasBinaryContent(before);
  }
}
