package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bitsieve.Kind;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server as a process: killed, on a full disk, and with its flags. */
class ServeTest extends CommandTest {
  /** CONTRIBUTING.md says how to run many more. */
  private static final int KILLS = Integer.getInteger("bitsieve.kills", 3);

  private Process server;
  private int port;

  private static final String SCRIPT =
      "redis.call('BF.ADD', 3, ARGV[1]) redis.call('CF.ADD', 'one', 'x') return redis.call('CF.ADD', 'other', 'x')";

  private void serve(String before, Object... flags) throws IOException {
    serveIn(List.of(), before, flags);
  }

  private void serveIn(List<String> wrapper, String before, Object... flags) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(List.of("sh", "-c", before + " exec \"$@\"", "sh"));
    command.addAll(command("serve", dir, "--port", 0));
    Stream.of(flags).map(Object::toString).forEach(command::add);
    server = new ProcessBuilder(command).start();
    String line = server.errorReader().readLine();
    line = line.startsWith("Picked up") ? server.errorReader().readLine() : line;
    assertThat(line).startsWith("serving");
    port = Integer.parseInt(line.replaceAll(".* ", ""));
  }

  @AfterEach
  void kill() {
    if (server != null) {
      server.destroyForcibly().onExit().join();
    }
  }

  @Test
  void isNotTakenForARedisThatCanHoldASharedFilter() throws IOException {
    serve("");

    run("query", "users", "--redis", "redis://127.0.0.1:" + port, "-k", "a")
        .failsWith("BF.*", "stored in Redis itself");
  }

  @Test
  void losesNoAcknowledgedItemWhenKilled() throws Exception {
    Random random = new Random(4);
    List<String> loads = List.of("BF.ADD", "BF.ADD", "CF.ADD", "EVAL", "SAVE");
    long[] acknowledged = new long[loads.size()];
    ExecutorService pool = Executors.newCachedThreadPool();
    for (int round = 0; round < KILLS; round++) {
      serve("");
      check(acknowledged);
      long before = acknowledged[0];
      List<Future<?>> running = new ArrayList<>();
      CountDownLatch underWay = new CountDownLatch(loads.size());
      for (int i = 0; i < loads.size(); i++) {
        int load = i;
        running.add(pool.submit(() -> load(loads.get(load), load, acknowledged, underWay)));
      }
      assertThat(underWay.await(1, TimeUnit.MINUTES)).isTrue();
      Thread.sleep(random.nextInt(500));
      kill();
      for (Future<?> load : running) {
        load.get();
      }
      assertThat(acknowledged[0]).isGreaterThan(before);
    }
    pool.shutdown();
    serve("");
    check(acknowledged);
    System.out.println(KILLS + " kills; acknowledged " + Arrays.toString(acknowledged));
  }

  /** Sends a command, or pipelines of adds, until the server dies. */
  private void load(String command, int key, long[] acknowledged, CountDownLatch underWay) {
    try (RespClient client = new RespClient(port)) {
      for (int turn = 0; ; turn++) {
        if (command.equals("SAVE")) {
          assertThat(client.call("SAVE")).isEqualTo("+OK");
          LockSupport.parkNanos(50_000_000);
        } else {
          int depth = 1 + 10 * key;
          for (int i = 0; i < depth; i++) {
            client.send(
                command.equals("EVAL") ? List.of(command, SCRIPT, 0) : List.of(command, key),
                acknowledged[key] + i);
          }
          for (int i = 0; i < depth; i++) {
            assertThat(client.reply()).startsWith(":");
            acknowledged[key]++;
          }
        }
        if (turn == 0) {
          underWay.countDown();
        }
      }
    } catch (IOException killed) {
      // What was acknowledged until now is checked after the restart.
    }
  }

  private void check(long[] acknowledged) throws IOException {
    try (RespClient client = new RespClient(port)) {
      assertThat(client.call("CF.COUNT", "one", "x"))
          .isEqualTo(client.call("CF.COUNT", "other", "x"));
      for (int key = 0; key < 4; key++) {
        for (long from = 0; from < acknowledged[key]; from += 100_000) {
          long to = Math.min(acknowledged[key], from + 100_000);
          List<Long> items = LongStream.range(from, to).boxed().toList();
          String reply = client.call(key == 2 ? "CF.MEXISTS" : "BF.MEXISTS", key, items);
          assertThat(reply.equals("*" + items.size() + " :1".repeat(items.size()))).isTrue();
        }
      }
    }
  }

  /** Adds items until a write is refused, and returns those that were taken. */
  private static List<Long> addUntilRefused(RespClient client) throws IOException {
    List<Long> taken = new ArrayList<>();
    while (true) {
      List<Long> items = LongStream.range(taken.size(), taken.size() + 5000).boxed().toList();
      String reply = client.call("BF.MADD", "ids", items);
      if (reply.startsWith("-")) {
        assertThat(reply).startsWith("-MISCONF writes are refused");
        return taken;
      }
      taken.addAll(items);
    }
  }

  /** A limit on file size makes writes fail as a full disk does, and needs no privilege. */
  @Test
  void aFullDiskRefusesWritesGoesOnReadingAndCanBeFreed() throws Exception {
    String limit = "ulimit -f 2000;";
    serve(limit);
    List<Long> taken;
    try (RespClient client = new RespClient(port)) {
      taken = addUntilRefused(client);
      // Their log alone would have filled it.
      assertThat(client.countPresent("ids", taken)).isEqualTo(taken.size()).isGreaterThan(130_000);
      assertThat(client.call("INFO")).contains("aof_last_write_status:err");
    }
    kill();
    serve(limit);
    try (RespClient client = new RespClient(port)) {
      assertThat(client.countPresent("ids", taken)).isEqualTo(taken.size());
      assertThat(client.call("DEL", "ids")).isEqualTo(":1");
      assertThat(addUntilRefused(client)).hasSizeGreaterThan(130_000);
    }
  }

  @Test
  void aSmallVolumeIsCompactedInTimeAndFreedWhoeverFillsIt() throws Exception {
    List<String> ownMounts = List.of("unshare", "-Urm");
    assumeTrue(
        shell("unshare -Urm mount -t tmpfs none .").status() == 0, "cannot mount a small volume");
    serveIn(ownMounts, "mount -t tmpfs -o size=6m none '" + dir + "';");
    Path other = Path.of("/proc/" + server.pid() + "/root" + dir.resolve("other"));
    try (RespClient client = new RespClient(port)) {
      for (int i = 0; i < 100; i++) {
        assertThat(client.call("BF.MADD", "few", Collections.nCopies(20_000, "x"))).startsWith("*");
      }
      assertThat(client.call("SAVE")).isEqualTo("+OK");
      assertThat(client.call("BF.RESERVE", "large", 0.01, 9_000_000)).isEqualTo("+OK");
      assertThatIOException().isThrownBy(() -> Files.write(other, new byte[6 << 20]));
      addUntilRefused(client);
      String swap = "redis.call('DEL', 'few', ARGV[1]) redis.call('RENAME', 'large', 'few')";
      // With a name this long, it needs more space than the adds that were refused.
      assertThat(client.call("EVAL", swap, 0, "x".repeat(60_000))).startsWith("-MISCONF");
      assertThat(client.call("BF.EXISTS", "few", "x")).isEqualTo(":1");
      assertThat(client.call("DEL", "large")).isEqualTo(":1");
      assertThat(client.call("FLUSHALL")).isEqualTo("+OK");
      assertThat(client.call("SAVE")).isEqualTo("+OK");
      Files.delete(other);
      assertThat(client.call("BF.ADD", "few", "x")).isEqualTo(":1");
    }
  }

  /** The heap's regions have 1 MiB, so 440,000 items take just over half of one. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3000, 290_000, 440_000, 900_000})
  void worksAtItsMemoryLimitWhateverTheFiltersSize(int capacity) throws Exception {
    String heap = "export JAVA_TOOL_OPTIONS='-XX:+UseG1GC -Xmx256m';";
    int count = 0;
    for (int start = 0; start < 2; start++) {
      serve(heap, "--memory", "128m");
      try (RespClient client = new RespClient(port)) {
        for (String reply = "+"; reply.startsWith("+"); ) {
          for (int i = 0; i < 500; i++) {
            client.send("BF.RESERVE", count + i, 0.01, capacity);
          }
          for (int i = 0; i < 500; i++) {
            reply = client.reply();
            assertThat(reply).containsAnyOf("+OK", "Insufficient memory");
            count += reply.startsWith("+") ? 1 : 0;
          }
        }
        assertThat(client.call("DBSIZE")).isEqualTo(":" + count);
        assertThat(client.call("BF.ADD", count - 1, "x")).isEqualTo(start == 0 ? ":1" : ":0");
        assertThat(client.call("SAVE")).isEqualTo("+OK");
      }
      kill();
    }
  }

  @Test
  void refusesASecondProcessAndAnOpenAddress() throws Exception {
    run("serve", dir, "--bind", "0.0.0.0").failsWith("not loopback", "BITSIEVE_PASSWORD");
    run("serve", dir.resolve("typo"), "--read-only").failsWith("typo is not a folder");
    serve("", "--password-file", file("secret", "open sesame\r\n"));
    run("serve", dir, "--port", 0).failsWith("in use by another server");
    run("serve", dir, "--port", 0, "--read-only").failsWith("in use by another server");
    run("serve", dir.resolve("other"), "--port", port).failsWith("cannot listen", "" + port);
    try (RespClient client = new RespClient(port)) {
      assertThat(client.call("PING")).startsWith("-NOAUTH");
      assertThat(client.call("AUTH", "open sesame")).isEqualTo("+OK");
    }
  }

  @Test
  void servesAFileOfEveryKindWithItsKeyOptions() throws Exception {
    for (Kind kind : Kind.values()) {
      List<String> flags = new ArrayList<>(List.of("--kind", kind.toString()));
      flags.addAll(kind == Kind.EXPIRING ? List.of("--ttl", "1h") : List.of());
      build(kind + ".sieve", "1\n2\n", flags.toArray());
    }
    build(
        "breached.sieve",
        "5BAA61E4:9\r\n",
        "--delimiter",
        ":",
        "--column",
        1,
        "--ignore-case",
        "--kind",
        "fuse");
    serve("", "--read-only");
    try (RespClient client = new RespClient(port)) {
      for (Kind kind : Kind.values()) {
        assertThat(client.call("BF.MEXISTS", kind, 1, 2, 3)).isEqualTo("*3 :1 :1 :0");
      }
      assertThat(client.call("BF.EXISTS", "breached", "5baa61e4")).isEqualTo(":1");
    }
    assertThat(dir.resolve("server-state")).doesNotExist();
  }
}
