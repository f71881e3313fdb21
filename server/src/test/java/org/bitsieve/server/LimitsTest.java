package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitsTest extends ServerTest {
  @ParameterizedTest
  @CsvSource({"BF.MADD", "CF.INSERT"})
  void fullMemoryRefusesWritesAndEvictsNothing(String add) throws IOException {
    memory = 100_000;
    restart();
    List<String> command = add.equals("BF.MADD") ? List.of(add, "a") : List.of(add, "a", "ITEMS");
    String reply = client.call(command, items(0, 200_000));
    assertThat(reply).contains("-ERR problem inserting into filter", "memory limit");
    int taken = Integer.parseInt(reply.substring(1, reply.indexOf(' '))) - 1;
    assertThat(taken).isGreaterThan(10_000);
    expect("BF.RESERVE b 0.01 100000 -> -ERR Insufficient memory ...\nEXISTS b -> :0");
    restart();
    assertThat(client.call(add.substring(0, 3) + "MEXISTS", "a", items(0, taken)))
        .doesNotContain(":0");
    expect("DEL a -> :1\nBF.RESERVE b 0.01 50000 -> +OK");
  }

  @Test
  void refusesAnOversizeRequestBeforeItArrives() throws IOException {
    assertThat(client.write("*2\r\n$4\r\nECHO\r\n$999999999\r\n").reply())
        .contains("at most 64 MiB");
    try (RespClient many = connect();
        RespClient endless = connect()) {
      assertThat(many.write("*2000000000\r\n").reply()).contains("arguments");
      assertThat(endless.write("x".repeat(1 << 20)).reply()).contains("too big inline");
    }
  }

  @Test
  void refusesConnectionsPastTheLimit() throws IOException {
    maxConnections = 1;
    restart();
    call("PING");
    try (RespClient second = connect()) {
      assertThat(second.call("PING")).isEqualTo("-ERR max number of clients reached");
    }
    expect("PING -> +PONG");
  }

  @Test
  void aClientThatNeverReadsIsDroppedAndStallsNoOne() throws IOException {
    try (RespClient deaf = connect();
        RespClient slow = connect()) {
      slow.write("*3\r\n$6\r\nBF.ADD\r\n$1\r\na").flush();
      byte[] megabyte = new byte[1 << 20];
      assertThatThrownBy(
              () -> {
                for (int i = 0; i < 500; i++) {
                  deaf.send("ECHO", megabyte);
                  assertThat(client.call("BF.ADD", "a", i)).startsWith(":");
                }
              })
          .isInstanceOf(IOException.class);
      assertThat(notes).singleElement().asString().contains("unread replies");
      assertThat(slow.write("\r\n$1\r\nx\r\n").reply()).startsWith(":");
    }
  }

  @Test
  void halfSentRequestsShareOneLimit() throws IOException {
    List<RespClient> hoarders = new ArrayList<>();
    String start = "*2\r\n$4\r\nECHO\r\n$60000000\r\n" + "x".repeat(50_000_000);
    for (int i = 0; i < 6; i++) {
      hoarders.add(connect());
      try {
        hoarders.get(i).write(start).flush();
      } catch (IOException dropped) {
        break;
      }
    }
    Programs.await("a drop", () -> notes.toString().contains("all clients' requests"));
    expect("BF.ADD a x -> :1");
    for (RespClient hoarder : hoarders) {
      hoarder.close();
    }
  }

  @Test
  void slowReadersAndHalfSentRequestsTogetherTakeNoMoreThanTheFilters() throws IOException {
    List<RespClient> hoarders = new ArrayList<>();
    String start = "*2\r\n$4\r\nECHO\r\n$12000000\r\n" + "x".repeat(12_000_000);
    for (int i = 0; i < 12; i++) {
      hoarders.add(connect());
      try {
        hoarders.get(i).write(start).write(i % 2 == 0 ? "" : "\r\n").flush();
      } catch (IOException dropped) {
        assertThat(notes).isNotEmpty();
      }
      expect("BF.ADD a " + i + " -> :1");
      // A buffer is counted just before a client is dropped to make room for it.
      Programs.await("the limit", () -> heldByClients() <= memory);
    }
    assertThat(notes).isNotEmpty().allMatch(note -> note.contains("at most 64 MiB, and this one"));
    for (RespClient hoarder : hoarders) {
      hoarder.close();
    }
  }

  @Test
  void repliesCountOnlyUntilTheyAreRead() throws IOException {
    try (RespClient slow = connect()) {
      slow.send("ECHO", new byte[20 << 20]);
      slow.flush();
      Programs.await("the reply", () -> heldByClients() > 20 << 20);
      assertThat(slow.reply()).hasSizeGreaterThan(20 << 20);
      Programs.await("its release", () -> heldByClients() < 32 << 10);
    }
  }

  /** Each could read a quarter of a megabyte ahead, which together is past the limit. */
  @Test
  void manyBulkLoadersAreSlowedAndNotDropped() throws Exception {
    maxConnections = 300;
    restart();
    String item = "x".repeat(1000);
    String requests = ("*3\r\n$6\r\nBF.ADD\r\n$1\r\na\r\n$1000\r\n" + item + "\r\n").repeat(800);
    call("BF.ADD a " + item);
    Callable<String> loader =
        () -> {
          try (RespClient own = connect()) {
            return own.write(requests).rest();
          }
        };
    ExecutorService pool = Executors.newCachedThreadPool();
    for (Future<String> replies : pool.invokeAll(Collections.nCopies(250, loader))) {
      assertThat(replies.get()).isEqualTo(":0\r\n".repeat(800));
    }
    pool.shutdown();
  }

  private long heldByClients() throws IOException {
    return Pattern.compile("tot-mem=(\\d+)")
        .matcher(call("CLIENT LIST"))
        .results()
        .mapToLong(found -> Long.parseLong(found.group(1)))
        .sum();
  }

  @Test
  void answersALongPipelineThatIsSentBeforeAnyReplyIsRead() throws IOException {
    call("BF.RESERVE a 1e-12 300000");
    for (String item : items(0, 300_000)) {
      client.send("BF.ADD", "a", item);
      client.send("BF.EXISTS", "a", item);
    }
    assertThat(client.rest().equals(":1\r\n".repeat(600_000))).isTrue();
  }

  @Test
  void expiredItemsMakeRoomForNewOnes() throws IOException {
    memory = 20 << 20;
    restart();
    expect("BF.RESERVE t 0.01 10000000 TTL 1 -> +OK");
    Programs.await("an add", () -> call("BF.ADD t x").equals(":1"));
    Programs.await("the item to expire", () -> call("BF.EXISTS t x").equals(":0"));
    expect("BF.ADD t x -> :1");
  }

  @Test
  void aSingleAddThatNeedsALargeLayerIsStillNew() throws IOException {
    call("BF.RESERVE a 1e-9 50 EXPANSION 32768");
    for (String item : items(0, 200)) {
      expect("BF.ADD a " + item + " -> :1");
    }
    expect("BF.CARD a -> :200");
  }

  @Test
  void aTransactionCannotRepeatWhatIsSlow() throws IOException {
    assertThat(client.write("MULTI\n" + "KEYS *\n".repeat(17) + "EXEC\n").rest())
        .contains("at most 16", "EXECABORT");
  }

  @Test
  void theDeathOfTheWriterEndsTheWait() throws IOException {
    ServerSettings usual = settings();
    stop();
    Consumer<String> broken =
        note -> {
          throw new AssertionError("broken");
        };
    server =
        Server.start(
            new ServerSettings(
                dir, usual.address(), null, null, false, usual.workspace(), 9, broken));
    client = connect();
    // A snapshot that fails makes the writer leave a note.
    Files.delete(journal());
    Files.createDirectories(journal().resolve("in the way"));
    call("BGSAVE");
    assertThatThrownBy(server::awaitClose).hasMessageContainingAll("died", "broken");
  }
}
