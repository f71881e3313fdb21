package org.bitsieve.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.bitsieve.testing.RespClient;

/** {@code bitsieve serve} against {@code redis-server}, both under redis-benchmark. */
final class ServerSuite {
  private static final int ROUNDS = 7;
  private static final int STORED = 1_000_000;
  private static final long ADDED_RANGE = 2_000_000_000L;
  private static final String RANDOM = "__rand_int__";

  private record Run(double perSecond, double p99) {}

  private ServerSuite() {}

  static void run() throws IOException, InterruptedException {
    Path dir = Files.createTempDirectory(Bench.DIR, "serve");
    int port = Programs.freePort();
    Process server =
        new ProcessBuilder("./bitsieve", "serve", dir.toString(), "--port", Integer.toString(port))
            .start();
    try (RedisServer redis =
        RedisServer.start(
            dir, "appendonly yes", "appendfsync always", "auto-aof-rewrite-percentage 0")) {
      Bench.check(String.valueOf(server.errorReader().readLine()).startsWith("serving"), "start");
      try (RespClient client = new RespClient(port)) {
        compare(client, port, redis);
      }
    } finally {
      server.destroy();
      server.waitFor();
      Programs.output(List.of("rm", "-r", dir.toString()));
    }
  }

  private static void compare(RespClient client, int port, RedisServer redis) throws IOException {
    // Every other one of the items that redis-benchmark will draw.
    List<String> stored = items(0);
    client.call("BF.RESERVE", "stored", 0.01, STORED);
    client.call("BF.MADD", "stored", stored);
    redis.call("SETBIT", "stored", "12345", "1");

    Table table =
        new Table("50 clients", "Bitsieve, a second", "Redis", "Bitsieve, p99 ms", "Redis");
    Map<String, Double> ratios = new LinkedHashMap<>();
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
        table.row(name, mine, peer, median(ours, Run::p99), median(theirs, Run::p99));
        ratios.put(name, mine / peer);
      }
    }
    Bench.check(client.countPresent("stored", stored) == STORED, "a stored item is denied");
    Bench.check(client.countPresent("stored", items(1)) <= STORED / 100, "the rate");
    Table targets = Table.ofTargets();
    ratios.forEach((name, ratio) -> targets.atLeast(name + ": times Redis's speed", 1, ratio));
  }

  private static List<String> items(int parity) {
    return IntStream.range(0, STORED)
        .mapToObj(i -> String.format(Locale.ROOT, "%012d", 2 * i + parity))
        .toList();
  }

  private static void checkCount(String counted, int requests) {
    Bench.check(Math.abs(Long.parseLong(counted) - requests) < requests / 100, "adds: " + counted);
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
    Bench.check(cells.size() == 8, output);
    return new Run(Double.parseDouble(cells.get(1)), Double.parseDouble(cells.get(6)));
  }
}
