package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.testing.PublicData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a real process shows: pipes, signals, full disks and other processes. */
@Timeout(120)
class ProcessTest extends CommandTest {
  @ParameterizedTest
  @CsvSource({
    "disposable-email-domains.txt, 8335, 8335, ''",
    "urls.txt, 48010, 47941, ''",
    "words.txt, 104334, 104334, ''",
    "adaway-hosts.txt, 6542, 6541, --delimiter whitespace --column 2- --comment '#'"
  })
  void findsEveryKeyOfAPublicList(String name, int lines, int distinct, String flags)
      throws Exception {
    Path list = PublicData.file("keys/" + name);
    shell("\"$@\" " + flags, "build", list, "-o", "list.sieve").ok();

    assertThat(shell("\"$@\" " + flags, "query", "list.sieve", "-c", list).ok())
        .isEqualTo(lines + "\n");
    assertThat(Bitsieve.open(dir.resolve("list.sieve")).health().keys())
        .isBetween(distinct * 98L / 100, distinct * 102L / 100);
  }

  @Test
  void answersASlowPipeAsLinesArrive() throws Exception {
    Process query = new ProcessBuilder(command("query", build("f", "a\nb\n"))).start();
    for (String key : List.of("a", "b")) {
      query.getOutputStream().write((key + "\n").getBytes(UTF_8));
      query.getOutputStream().flush();
      assertThat(query.inputReader().readLine()).isEqualTo(key);
    }

    assertThat(finish(query).ok()).isEmpty();
  }

  @Test
  void endsQuietlyWhenItsReaderGoes() throws Exception {
    Result result = shell("yes a | \"$@\" | head -n 1", "query", build("f", "a\n"));

    assertThat(result.out()).isEqualTo("a\n");
    assertThat(result.err()).doesNotContain("bitsieve", "Exception");
  }

  @Test
  void refusesPipesAndOutputThatWouldLoseOrRepeatKeys() throws Exception {
    build("f", "a\n");
    file("list", "a\n");

    shell("cat f | \"$@\"", "add", "/dev/stdin", "-k", "b").failsWith("regular file");
    shell("\"$@\" >>list", "query", "f", "list").failsWith("also where the output goes");
    assertThat(shell("\"$@\" | cmp - f", "build", "list", "-o", "-").status()).isZero();
  }

  @Test
  void aFullStandardOutputIsAnError() throws Exception {
    assumeTrue(Files.exists(Path.of("/dev/full")), "this system has no /dev/full");

    shell("\"$@\" >/dev/full", "query", build("f", "a\n"), "-k", "a").failsWith("standard output");
  }

  /** A limit on file size makes writes fail as a full disk does, and needs no privilege. */
  @ParameterizedTest
  @CsvSource({
    "add f -k x, cannot write f",
    "build keys -o f --keys 10M, cannot write f",
    "build keys -o f --memory 1m --temp-dir ., temporary file",
    "build keys -o f --keys 10M --memory 1m --temp-dir ., temporary file"
  })
  void aFullDiskChangesNothing(String command, String message) throws Exception {
    file("keys", lines("", 0, 300_000));
    byte[] before = Files.readAllBytes(build("f", "a\n", "--keys", "1M"));

    shell("ulimit -f 200; \"$@\"", (Object[]) command.split(" ", -1)).failsWith(message);
    assertThat(dir.resolve("f")).hasBinaryContent(before);
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("f", "keys");
  }

  @Test
  void aSignalLeavesNoTemporaryFile() throws Exception {
    Process build = new ProcessBuilder(command("build", "-o", dir.resolve("f"))).start();
    // More than a pipe holds, so the build has begun by the time this returns.
    build.getOutputStream().write(lines("", 0, 300_000).getBytes(UTF_8));
    build.getOutputStream().flush();
    assertThat(dir).isNotEmptyDirectory();
    build.toHandle().destroy();
    build.waitFor();

    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void addsAtTheSameTimeLoseNoKey() throws Exception {
    Path filter = build("f", "");
    List<Process> adds = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      adds.add(
          start("add", filter, file("part" + i, lines("", 10_000L * i, 10_000L * i + 10_000))));
    }
    for (Process add : adds) {
      finish(add).ok();
    }

    assertThat(pipe(lines("", 0, 40_000), "query", "-c", filter).ok()).isEqualTo("40000\n");
  }

  private static Process start(Object... args) throws IOException {
    return new ProcessBuilder(command(args)).start();
  }
}
