package org.bitsieve.bench.servers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.redis.RedisFilters;
import org.bitsieve.redis.SharedBloomFilter;
import org.bitsieve.testing.RedisServer;
import org.redisson.Redisson;
import org.redisson.api.RBloomFilter;
import org.redisson.api.RedissonClient;
import org.redisson.client.codec.StringCodec;
import org.redisson.config.Config;

/** The shared filter against Redisson's, from one thread, on one server with no replica. */
public final class RedisSuite {
  private static final int CAPACITY = 1_000_000;
  private static final int BATCH = 1000;
  private static final int ROUNDS = 10;
  private static final int SINGLES = 5000;

  /** Each call takes some keys and returns how many were new, or present. */
  @SuppressWarnings("ArrayRecordComponent") // Filled in as the rounds go, and never compared.
  private record Client(String name, List<ToLongFunction<List<String>>> calls, double[][] rates) {
    static final int ADD = 0;
    static final int ADD_ONE = 1;
    static final int QUERY = 2;
    static final int QUERY_ONE = 3;
  }

  private RedisSuite() {}

  public static void run() throws IOException {
    try (RedisServer server = RedisServer.start(Harness.DIR);
        RedisFilters redis = RedisFilters.connect(server.url())) {
      Config config = new Config();
      config.useSingleServer().setAddress(server.url());
      RedissonClient redisson = Redisson.create(config);
      try {
        for (Client client : List.of(ours(redis, "warm-ours"), theirs(redisson, "warm-theirs"))) {
          warmUp(client);
        }
        compare(ours(redis, "ours"), theirs(redisson, "theirs"));
      } finally {
        redisson.shutdown();
      }
    }
  }

  /** Otherwise the first calls to be timed share the two cores with the compiler. */
  private static void warmUp(Client client) {
    List<String> keys = urls(0, 10 * SINGLES);
    for (int call = 0; call < client.calls.size(); call++) {
      time(client, call, 0, keys, call % 2 == 0 ? BATCH : 1);
    }
  }

  private static Client ours(RedisFilters redis, String name) {
    redis.create(name, CAPACITY, 0.01);
    SharedBloomFilter filter = redis.open(name);
    boolean[] answers = new boolean[BATCH];
    return new Client(
        "Bitsieve",
        List.of(
            keys -> {
              filter.add(keys, answers);
              return count(answers, keys.size());
            },
            keys -> filter.add(keys.get(0)) ? 1 : 0,
            keys -> {
              filter.mightContain(keys, answers);
              return count(answers, keys.size());
            },
            keys -> filter.mightContain(keys.get(0)) ? 1 : 0),
        new double[4][ROUNDS]);
  }

  private static Client theirs(RedissonClient redisson, String name) {
    RBloomFilter<String> filter = redisson.getBloomFilter(name, StringCodec.INSTANCE);
    filter.tryInit(CAPACITY, 0.01);
    return new Client(
        "Redisson",
        List.of(
            keys -> filter.add(keys),
            keys -> filter.add(keys.get(0)) ? 1 : 0,
            keys -> filter.contains(keys),
            keys -> filter.contains(keys.get(0)) ? 1 : 0),
        new double[4][ROUNDS]);
  }

  private static long count(boolean[] answers, int size) {
    return IntStream.range(0, size).filter(i -> answers[i]).count();
  }

  /** The two alternate, round by round, on the same keys. */
  private static void compare(Client ours, Client theirs) {
    List<Client> both = List.of(ours, theirs);
    int step = CAPACITY / ROUNDS;
    for (int round = 0; round < ROUNDS; round++) {
      List<String> keys = urls(round * step, step);
      for (Client client : both) {
        time(client, Client.ADD, round, keys.subList(SINGLES, step), BATCH);
        time(client, Client.ADD_ONE, round, keys.subList(0, SINGLES), 1);
      }
    }
    long[] falsePositives = new long[2];
    for (int round = 0; round < ROUNDS; round++) {
      List<String> present = urls(round * step, step / 2);
      List<String> mixed = new ArrayList<>(present);
      mixed.addAll(urls(CAPACITY + round * step, step / 2));
      Collections.shuffle(mixed, new Random(round));
      for (int i = 0; i < 2; i++) {
        Client client = both.get(i);
        Harness.check(
            time(client, Client.QUERY, round, present, BATCH) == present.size(),
            client.name + " lost keys");
        falsePositives[i] += time(client, Client.QUERY, round, mixed, BATCH) - present.size();
        Harness.check(
            time(client, Client.QUERY_ONE, round, present.subList(0, SINGLES), 1) == SINGLES,
            client.name + " lost keys");
      }
    }

    Table table =
        new Table(
            "Keys per second", "batch add", "single add", "batch query", "single query", "rate, %");
    for (int i = 0; i < 2; i++) {
      Client c = both.get(i);
      table.row(
          c.name,
          median(c, 0),
          median(c, 1),
          median(c, 2),
          median(c, 3),
          200.0 * falsePositives[i] / CAPACITY);
    }
    IntFunction<Double> ratio = call -> median(ours, call) / median(theirs, call);
    table.row("Ratio", ratio.apply(0), ratio.apply(1), ratio.apply(2), ratio.apply(3), "-");
  }

  private static List<String> urls(int from, int count) {
    return LongStream.range(from, (long) from + count).mapToObj(Keys::url).toList();
  }

  private static long time(Client client, int call, int round, List<String> keys, int batch) {
    long hits = 0;
    long start = System.nanoTime();
    for (int from = 0; from < keys.size(); from += batch) {
      hits += client.calls.get(call).applyAsLong(keys.subList(from, from + batch));
    }
    client.rates[call][round] = 1e9 * keys.size() / (System.nanoTime() - start);
    return hits;
  }

  private static double median(Client client, int call) {
    return Arrays.stream(client.rates[call]).sorted().toArray()[ROUNDS / 2];
  }
}
