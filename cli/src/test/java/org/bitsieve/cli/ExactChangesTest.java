package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Exact files that change, that carry a state, and that are inputs. */
class ExactChangesTest extends CommandTest {
  private Path exact(String name, String keys, Object... flags) {
    return build(
        name, keys, Stream.concat(Stream.of("--kind", "exact"), Stream.of(flags)).toArray());
  }

  private static void assertHolds(Path file, String keys) {
    run("verify", file).ok();
    assertThat(run("export", file).ok().lines().sorted().toList())
        .isEqualTo(keys.lines().sorted().toList());
    assertThat(pipe(keys, "query", file).ok()).isEqualTo(keys);
  }

  @Test
  void addsRemovesAndMerges() {
    Path set = exact("a", lines("key", 0, 30_000));
    pipe(lines("key", 20_000, 50_000), "add", set, "--memory", "1m").ok();
    assertThat(pipe(lines("key", -10, 10_000), "remove", set).err())
        .contains("removed 10,000")
        .hasLineCount(1);
    assertHolds(set, lines("key", 10_000, 50_000));

    Path seeded = exact("b", lines("key", 45_000, 60_000), "--seed", 7);
    run("merge", set, seeded, exact("c", ""), "-o", set).ok();
    assertHolds(set, lines("key", 10_000, 60_000));
    assertThat(run("info", set).ok()).contains("add, remove, merge");

    run("merge", set, exact("d", "x", "--trim"), "-o", set).failsWith("key options", "add one");
    run("merge", set, build("e", "x"), "-o", set).failsWith("scalable");
    assertHolds(set, lines("key", 10_000, 60_000));
  }

  @Test
  void aDamagedFileIsNeverRewritten() throws IOException {
    Path set = exact("a", lines("key", 0, 50_000));
    byte[] bytes = Files.readAllBytes(set);
    bytes[bytes.length / 2] ^= 1;
    Files.write(set, bytes);

    pipe(lines("key", 40_000, 100_000), "add", set).failsWith("damaged");
    pipe(lines("key", 0, 50_000), "dedupe", "--state", set).failsWith("damaged");
    assertThat(set).hasBinaryContent(bytes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"32k", "64m"})
  void aStatePrintsEachKeyInOneRunOnly(String memory) {
    Path state = dir.resolve("seen.sieve");
    for (int day = 0; day < 3; day++) {
      String input = lines("key", 0, 20_000L * (day + 1));
      assertThat(pipe(input + input, "dedupe", "--state", state, "--memory", memory).ok())
          .isEqualTo(lines("key", 20_000L * day, 20_000L * (day + 1)));
    }
    assertThat(pipe("key5\n", "dedupe", "--state", state).ok()).isEmpty();
    assertHolds(state, lines("key", 0, 60_000));
  }

  @Test
  void aStateKeepsItsOptionsAndNoBlankCell() {
    Path state = dir.resolve("seen.sieve");
    String table = "id,mail\n1,Ann\n2,\n3,ANN\n";
    assertThat(pipe(table, "dedupe", "--column", "mail", "--ignore-case", "--state", state).ok())
        .isEqualTo("id,mail\n1,Ann\n2,\n");
    assertThat(pipe(table + "4,Bob\n", "dedupe", "--column", "mail", "--state", state).ok())
        .isEqualTo("id,mail\n2,\n4,Bob\n");
    assertHolds(state, "ann\nbob\n");

    pipe("x\n", "dedupe", "--trim", "--state", state).failsWith("made without");
    pipe("x\n", "dedupe", "--approximate", "--state", state).failsWith("--approximate");
    pipe("x\n", "dedupe", "--state", build("bloom", "x")).failsWith("--approximate");
  }

  @Test
  void aStateHoldsOnlyWhatWasDelivered() throws Exception {
    Path state = exact("seen.sieve", "old\n");
    Path bad = file("bad.csv", "id,n\na,1\nb,2,3\nc,4\n");
    run("dedupe", bad, "--column", "id", "--state", state, "-o", dir.resolve("out"))
        .failsWith("line 3");
    assertHolds(state, "old\n");
    assertThat(run("dedupe", bad, "--column", "id", "--state", state).out())
        .isEqualTo("id,n\na,1\n");
    assertHolds(state, "old\na\n");

    Path many = file("many", lines("key", 0, 200_000));
    assertThat(shell("\"$@\" | head -1", "dedupe", many, "--state", state).err())
        .contains("not saved");
    assertHolds(state, "old\na\n");
  }

  @Test
  void anExactFileIsAnInputWithItsOptions() throws IOException {
    Path set = exact("set", lines("Key", 0, 20_000), "--ignore-case");
    Path derived = dir.resolve("derived");
    run("build", set, "--kind", "fuse", "-o", derived).ok();
    assertThat(pipe(lines("KEY", 0, 20_000), "query", "-c", derived).ok()).isEqualTo("20000\n");

    Path list = file("list", "KEY7\nnew\n");
    assertThat(run("subtract", list, set).ok()).isEqualTo("new\n");
    assertThat(run("intersect", set, list).ok()).isEqualTo("key7\n");
    assertThat(run("union", set, list).ok()).hasLineCount(20_001);
    assertThat(pipe("id,k\n1,key1\n2,x\n", "subtract", "-", set, "--column", "k").ok())
        .isEqualTo("id,k\n2,x\n");

    run("add", build("plain", "x"), set).failsWith("case ignored");
    run("build", derived, "-o", dir.resolve("again")).failsWith("kind fuse");
    run("union", exact("broken", "a\nb\0", "-z"), list).failsWith("line break");
  }
}
