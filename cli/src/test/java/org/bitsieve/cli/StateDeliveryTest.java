package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A state holds a key only if its row was delivered, wherever the rows go. */
@Timeout(120)
class StateDeliveryTest extends CommandTest {
  /** More than {@code head} reads at once, and less than a pipe holds. */
  private static final String ROWS = lines("", 0, 5000);

  private Object[] dedupe(boolean approximate) {
    List<Object> args = new ArrayList<>(List.of("dedupe", "-q", "--state", dir.resolve("state")));
    args.addAll(approximate ? List.of("--approximate", "--fpp=1e-9", "--keys=10k") : List.of());
    return args.toArray();
  }

  private static void send(Process process) throws IOException {
    process.getOutputStream().write(ROWS.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /** The reader has all the rows, as {@code sort} has when the same Ctrl-C ends it. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSignalRepeatsTheRowsThatWentIntoAPipe(boolean approximate) throws Exception {
    pipe("0\n", dedupe(approximate)).ok();
    Process process = new ProcessBuilder(command(dedupe(approximate))).start();
    send(process);
    assertThat(process.inputReader(UTF_8).lines().limit(4999).count()).isEqualTo(4999);
    process.toHandle().destroy();

    assertThat(process.errorReader(UTF_8).readLine()).contains("not saved");
    process.waitFor();
    assertThat(dir.toFile().list()).containsExactly("state");
    assertThat(pipe(ROWS, dedupe(approximate)).ok()).isEqualTo(lines("", 1, 5000));
  }

  /** Ctrl-C ends the writer before this command too, which looks like the end of the input. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReaderThatEndsBeforeTheInputHasDeliveredNothing(boolean approximate) throws Exception {
    Process process = new ProcessBuilder(command(dedupe(approximate))).start();
    send(process);
    assertThat(process.inputReader(UTF_8).lines().limit(5000).count()).isEqualTo(5000);
    process.getInputStream().close();
    process.getOutputStream().close();

    assertThat(process.waitFor()).isEqualTo(2);
    assertThat(pipe(ROWS, dedupe(approximate)).ok()).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux tells a writer what is unread")
  @CsvSource({"false, -", "true, -", "false, /dev/stdout"})
  void rowsLeftInAPipeAreRepeated(boolean approximate, String output) throws Exception {
    List<String> command = command(dedupe(approximate));
    command.addAll(List.of(file("rows", ROWS).toString(), "-o", output));
    Process process = new ProcessBuilder(command).start();
    Programs.await("the rows", () -> process.getInputStream().available() == ROWS.length());
    assertThat(process.getInputStream().read()).isEqualTo('0');
    process.getInputStream().close();

    assertThat(process.errorReader(UTF_8).readLine()).contains("not saved");
    assertThat(process.waitFor()).isEqualTo(2);
    assertThat(pipe(ROWS, dedupe(approximate)).ok()).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @EnabledOnOs(value = OS.LINUX, disabledReason = "only Linux tells a writer what is unread")
  @ValueSource(booleans = {false, true})
  void aSlowReaderIsWaitedFor(boolean approximate) throws Exception {
    Process process = new ProcessBuilder(command(dedupe(approximate))).start();
    send(process);
    process.getOutputStream().close();
    Programs.await("the new state", () -> dir.resolve(".state.bitsieve-new").toFile().length() > 0);

    assertThat(dir.resolve("state")).doesNotExist();
    assertThat(finish(process).ok()).isEqualTo(ROWS);
    assertThat(pipe(ROWS, dedupe(approximate)).ok()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPipelineThatEndsWellStoresItsKeys(boolean approximate) throws Exception {
    String rows = lines("", 0, 100_000);
    file("rows", rows);

    assertThat(shell("\"$@\" rows | gzip | gzip -d", dedupe(approximate)))
        .isEqualTo(new Result(0, rows, ""));
    assertThat(pipe(rows + "new\n", dedupe(approximate)).ok()).isEqualTo("new\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aSignalStoresWhatWentToAFileAndTheNextRunWaitsForIt(boolean approximate) throws Exception {
    Path out = dir.resolve("out");
    Process first =
        new ProcessBuilder(command(dedupe(approximate))).redirectOutput(out.toFile()).start();
    send(first);
    Programs.await("the rows", () -> Files.size(out) == ROWS.length());

    Process second =
        new ProcessBuilder(command(dedupe(approximate)))
            .redirectInput(file("next", ROWS + "new\n").toFile())
            .start();
    assertThat(second.errorReader(UTF_8).readLine()).contains("waiting");
    first.toHandle().destroy();
    assertThat(finish(second).ok()).isEqualTo("new\n");
  }
}
