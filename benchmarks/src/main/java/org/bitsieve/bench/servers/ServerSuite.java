package org.bitsieve.bench.servers;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.bitsieve.testing.RespClient;

/** {@code bitsieve serve} against {@code redis-server}, both under redis-benchmark. */
public final class ServerSuite {
  private static final int ROUNDS = 7;
  private static final int STORED = 1_000_000;
  private static final int GROWN = 20_000_000;
  private static final int FILTERS = 200_000;
  private static final long ADDED_RANGE = 2_000_000_000L;
  private static final String RANDOM = "__rand_int__";

  private record Run(double perSecond, double p99) {}

  private ServerSuite() {}

  public static void run() throws IOException {
    Path dir = Files.createTempDirectory(Harness.DIR, "serve");
    try (RedisServer redis =
            RedisServer.start(
                dir, "appendonly yes", "appendfsync always", "auto-aof-rewrite-percentage 0");
        Served served = new Served(dir)) {
      compare(served.client, served.port, redis);
      compareGrown(served.client, served.port);
      compareRestarts(dir);
    } finally {
      Programs.output(List.of("rm", "-r", dir.toString()));
    }
  }

  /** A running server, and a client of it. */
  private static final class Served implements AutoCloseable {
    final int port = Programs.freePort();
    final Process process;
    final RespClient client;

    Served(Path dir) throws IOException {
      process =
          new ProcessBuilder(
                  "./bitsieve", "serve", dir.toString(), "--port", Integer.toString(port))
              .start();
      Harness.check(
          String.valueOf(process.errorReader().readLine()).startsWith("serving"), "start");
      client = new RespClient(port);
    }

    @Override
    public void close() throws IOException {
      process.destroyForcibly().onExit().join();
      client.close();
    }
  }

  private static void compareGrown(RespClient client, int port) throws IOException {
    client.call("BF.RESERVE", "reserved", 0.01, GROWN);
    List<String> keys = List.of("grown", "reserved");
    for (int from = 0; from < GROWN; from += STORED) {
      List<String> items = items(2 * from);
      for (String key : keys) {
        client.call("BF.MADD", key, items);
      }
    }
    List<List<Run>> runs = List.of(new ArrayList<>(), new ArrayList<>());
    for (int round = 0; round <= ROUNDS; round++) {
      for (int i = 0; i < keys.size(); i++) {
        runs.get(i)
            .add(load(port, 16, 1_500_000, 2L * GROWN, "BF.EXISTS " + keys.get(i) + " " + RANDOM));
      }
    }
    for (String key : keys) {
      Harness.check(client.countPresent(key, items(0)) == STORED, "a stored item is denied");
      Harness.check(client.countPresent(key, items(1)) <= STORED / 95, "the rate");
    }
    double grown = median(runs.get(0), Run::perSecond);
    double reserved = median(runs.get(1), Run::perSecond);
    new Table("20 million items", "Never reserved", "Reserved", "Ratio")
        .row("BF.EXISTS per second, pipelines of 16", grown, reserved, grown / reserved);
  }

  private static void compareRestarts(Path dir) throws IOException {
    double many = restartSeconds(dir.resolve("many"), FILTERS);
    double one = restartSeconds(dir.resolve("one"), 1);
    new Table("200,000 logged adds", "To 200,000 filters", "To one filter", "Ratio")
        .row("Seconds to restart", many, one, many / one);
  }

  private static double restartSeconds(Path dir, int filters) throws IOException {
    try (Served served = new Served(dir)) {
      for (int i = 0; i < FILTERS; i++) {
        served.client.send("BF.ADD", "key" + i % filters, i);
      }
      Harness.check(!served.client.rest().contains("-"), "adds");
    }
    double[] seconds = new double[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      try (Served served = new Served(dir)) {
        seconds[round] = (System.nanoTime() - start) / 1e9;
        Harness.check(served.client.call("DBSIZE").equals(":" + filters), "the keys");
        Harness.check(served.client.call("BF.EXISTS", "key0", 0).equals(":1"), "an item");
      }
    }
    Arrays.sort(seconds);
    return seconds[ROUNDS / 2];
  }

  private static void compare(RespClient client, int port, RedisServer redis) throws IOException {
    // Every other one of the items that redis-benchmark will draw.
    List<String> stored = items(0);
    client.call("BF.RESERVE", "stored", 0.01, STORED);
    client.call("BF.MADD", "stored", stored);
    redis.call("SETBIT", "stored", "12345", "1");

    Table table =
        new Table(
            "50 clients",
            "Bitsieve, per second",
            "Redis",
            "Ratio",
            "Bitsieve, p99 ms",
            "Redis",
            "Ratio");
    for (boolean adds : new boolean[] {false, true}) {
      for (int depth : new int[] {1, 16}) {
        int requests = depth == 1 ? 200_000 : 1_500_000;
        List<Run> ours = new ArrayList<>();
        List<Run> theirs = new ArrayList<>();
        // The first round warms up.
        for (int round = 0; round <= ROUNDS; round++) {
          if (adds) {
            client.call("DEL", "added");
            client.call("BF.RESERVE", "added", 0.01, requests);
            redis.call("FLUSHALL");
            ours.add(load(port, depth, requests, ADDED_RANGE, "BF.ADD added " + RANDOM));
            // Redis logs only a SETBIT that changes something, and takes no zero-padded offset.
            theirs.add(
                load(redis.port(), depth, requests, ADDED_RANGE, "SETBIT " + RANDOM + " 7 1"));
            checkCount(client.call("BF.CARD", "added").substring(1), requests);
            checkCount(redis.call("DBSIZE"), requests);
          } else {
            ours.add(load(port, depth, requests, 2L * STORED, "BF.EXISTS stored " + RANDOM));
            theirs.add(load(redis.port(), depth, requests, 2L * STORED, "GETBIT stored 12345"));
          }
        }
        String name =
            (adds ? "BF.ADD, SETBIT" : "BF.EXISTS, GETBIT")
                + (depth == 1 ? "" : ", pipelines of " + depth);
        double mine = median(ours, Run::perSecond);
        double peer = median(theirs, Run::perSecond);
        double myTail = median(ours, Run::p99);
        double peerTail = median(theirs, Run::p99);
        table.row(name, mine, peer, mine / peer, myTail, peerTail, myTail / peerTail);
      }
    }
    Harness.check(client.countPresent("stored", stored) == STORED, "a stored item is denied");
    Harness.check(client.countPresent("stored", items(1)) <= STORED / 100, "the rate");
  }

  private static List<String> items(int first) {
    return IntStream.range(0, STORED)
        .mapToObj(i -> String.format(Locale.ROOT, "%012d", first + 2 * i))
        .toList();
  }

  private static void checkCount(String counted, int requests) {
    Harness.check(
        Math.abs(Long.parseLong(counted) - requests) < requests / 100, "adds: " + counted);
  }

  private static double median(List<Run> runs, ToDoubleFunction<Run> figure) {
    return runs.stream().skip(1).mapToDouble(figure).sorted().toArray()[ROUNDS / 2];
  }

  /** redis-benchmark stops at an error reply, and then prints no figures. */
  private static Run load(int port, int depth, int requests, long range, String command)
      throws IOException {
    List<String> words = new ArrayList<>(List.of(Programs.find("redis-benchmark"), "--csv"));
    words.addAll(
        List.of(
            ("-p " + port + " -P " + depth + " -n " + requests + " -r " + range + " " + command)
                .split(" ")));
    String output = Programs.output(words);
    List<String> cells = List.of(output.substring(output.lastIndexOf('\n') + 1).split("\",\""));
    Harness.check(cells.size() == 8, output);
    return new Run(Double.parseDouble(cells.get(1)), Double.parseDouble(cells.get(6)));
  }
}
