package org.bitsieve.redis;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;

class GuardProcessesTest extends RedisGuardFixture {
  private static final int ROWS_PER_WRITE = 10;

  /** Inserts rows until told to stop. Then it records one, commits it when told, and dies. */
  static final class OtherProcess {
    public static void main(String[] args) throws IOException {
      Path table = Path.of(args[1]);
      CacheGuard guard = guard(RedisFilters.connect(args[0]), rowsOf(table));
      BufferedReader orders =
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      for (int row = 0; !orders.ready(); row += ROWS_PER_WRITE) {
        insert(guard, table, rows(row, row + ROWS_PER_WRITE).toArray(String[]::new));
      }
      orders.readLine();
      record(guard.beginWrite(), "slow");
      System.out.println("recorded");
      orders.readLine();
      Files.createFile(table.resolve("slow"));
      Runtime.getRuntime().halt(0);
    }
  }

  private static List<String> rows(int from, int to) {
    return IntStream.range(from, to).mapToObj(row -> "row" + row).toList();
  }

  @Test
  void anotherProcessesWritesSurviveRebuildsAndItsDeath() throws Exception {
    CacheGuard guard = readyGuard(rowsOf(table));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    Path log = dir.resolve("other.log");
    Process other =
        new ProcessBuilder(
                java, "-cp", classes, OtherProcess.class.getName(), server.url(), table.toString())
            .redirectError(log.toFile())
            .start();
    own(() -> other.destroyForcibly().waitFor());
    PrintStream orders = new PrintStream(other.getOutputStream(), true, StandardCharsets.UTF_8);
    Programs.await("the first row", () -> table.toFile().list().length > 0 || !other.isAlive());
    for (int rebuilds = 0, rows = 0; rebuilds < 20 || rows < 3000; rebuilds++) {
      assertThat(other.isAlive()).as(Files.readString(log)).isTrue();
      guard.rebuild().get();
      rows = table.toFile().list().length;
      assertThat(rows(Math.max(0, rows - 50), rows)).allMatch(row -> passes(guard, row));
    }
    orders.println("stop");
    assertThat(other.inputReader().readLine()).as(Files.readString(log)).isEqualTo("recorded");
    guard.rebuild().get();
    orders.println("commit");
    other.waitFor();

    awaitDenial(guard, "never");
    assertThat(table.toFile().list()).contains("slow").allMatch(row -> passes(guard, row));
  }
}
