package org.bitsieve.example;

import com.zaxxer.hikari.HikariDataSource;
import io.lettuce.core.RedisClient;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.GuardStatus;
import org.bitsieve.guard.JdbcKeys;
import org.bitsieve.redis.RedisFilters;
import org.bitsieve.testing.Database;
import org.bitsieve.testing.RedisServer;

/**
 * A million rows under bogus lookups, inserts and a rebuild at once. The argument is a scratch
 * folder.
 */
public final class Example {
  private static final int ROWS = 1_000_000;

  private Example() {}

  public static void main(String[] args) throws Exception {
    try (Database postgres = Database.postgres();
        RedisServer server = RedisServer.start(Path.of(args[0]));
        HikariDataSource database = new HikariDataSource();
        RedisClient client = RedisClient.create(server.url());
        RedisFilters filters = RedisFilters.of(client)) {
      database.setJdbcUrl(postgres.url());
      try (Connection connection = database.getConnection();
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE users (id bigserial PRIMARY KEY, name text)");
        statement.execute(
            "INSERT INTO users (name) SELECT 'user ' || n FROM generate_series(1, " + ROWS + ") n");
      }
      try (CacheGuard guard =
          CacheGuard.shared(JdbcKeys.of(database, "users", "id"), filters.guardStore("users"))
              .fpp(0.005)
              .start()) {
        guard.ready().join();
        long newest = load(new Users(guard, client.connect().sync(), database));
        checkEveryRow(filters, newest);
      }
    }
  }

  /** Returns the last id that was inserted. */
  private static long load(Users users) throws Exception {
    CompletableFuture<Void> rebuild = users.guard().rebuild();
    AtomicLong newest = new AtomicLong(ROWS);
    AtomicLong bogus = new AtomicLong();
    Callable<Boolean> attacker =
        () -> {
          boolean right = true;
          while (!rebuild.isDone() || bogus.get() < 50_000) {
            right &= users.name(10L * ROWS + bogus.incrementAndGet()).isEmpty();
          }
          return right;
        };
    Callable<Boolean> customer =
        () -> {
          boolean right = true;
          for (SplittableRandom random = new SplittableRandom(1); !rebuild.isDone(); ) {
            newest.set(users.insert("new"));
            right &=
                users.name(newest.get()).isPresent()
                    && users.name(1 + random.nextLong(newest.get())).isPresent();
          }
          return right;
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<Boolean>> results = threads.invokeAll(List.of(attacker, customer));
    threads.shutdown();
    rebuild.join();
    GuardStatus status = users.guard().status();
    double stopped = 100.0 * (status.turnedAway() - status.audited()) / bogus.get();
    System.out.printf(
        "%.2f%% of %,d bogus lookups reached neither the cache nor the database%n",
        stopped, bogus.get());
    System.out.printf("%,d rows were inserted during the rebuild%n", newest.get() - ROWS);
    require(results.get(0).get() && results.get(1).get(), "a lookup gave a wrong answer");
    // The audit lets some through each second, so their share depends on the machine.
    require(
        status.turnedAway() >= 0.99 * bogus.get() && newest.get() > ROWS,
        "the guard let too much through, or no row was inserted");
    return newest.get();
  }

  private static void checkEveryRow(RedisFilters filters, long newest) {
    boolean[] known = new boolean[(int) newest];
    filters.open("users").mightContain(LongStream.rangeClosed(1, newest).toArray(), known);
    require(IntStream.range(0, known.length).allMatch(row -> known[row]), "a stored row is denied");
    System.out.printf("none of the %,d rows is denied%n", newest);
  }

  private static void require(boolean right, String otherwise) {
    if (!right) {
      throw new AssertionError(otherwise);
    }
  }
}
