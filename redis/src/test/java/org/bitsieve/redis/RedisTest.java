package org.bitsieve.redis;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Closes the servers and clients that a test has started. */
@Timeout(120)
abstract class RedisTest {
  @TempDir Path dir;
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  synchronized <T extends AutoCloseable> T own(T resource) {
    open.push(resource);
    return resource;
  }

  RedisFilters connect(String url) {
    return own(RedisFilters.connect(url));
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }

  static SharedBloomFilter create(RedisFilters redis, String name, long capacity, double fpp) {
    redis.create(name, capacity, fpp);
    return redis.open(name);
  }

  static long[] range(long from, long to) {
    return LongStream.range(from, to).toArray();
  }

  static long present(Filter filter, long[] keys) {
    boolean[] answers = new boolean[keys.length];
    filter.mightContain(keys, answers);
    return IntStream.range(0, keys.length).filter(i -> answers[i]).count();
  }

  Path file(long capacity, long[] keys) throws IOException {
    BloomFilter filter = BloomFilter.create(capacity, 1e-6);
    filter.add(keys, new boolean[keys.length]);
    Path file = Files.createTempFile(dir, "", ".sieve");
    filter.save(file);
    return file;
  }

  static <T> List<T> together(List<Callable<T>> tasks) throws Exception {
    ExecutorService pool = Executors.newCachedThreadPool();
    try {
      List<T> results = new ArrayList<>();
      for (Future<T> result : pool.invokeAll(tasks)) {
        results.add(result.get());
      }
      return results;
    } finally {
      pool.shutdownNow();
    }
  }

  /**
   * Opens the filter "f" with a short timeout, for a test that waits for one. On a busy machine any
   * call to it may time out, so those that should succeed go through {@link #eventually}.
   */
  SharedBloomFilter openWithShortTimeout(String url) throws IOException {
    RedisFilters redis = connect(url);
    return eventually(() -> redis.open("f"));
  }

  static long infoField(RespClient client, String pattern) throws IOException {
    Matcher field = Pattern.compile(pattern + "(\\d+)").matcher(client.call("INFO", "all"));
    return field.find() ? Long.parseLong(field.group(1)) : 0;
  }

  static void runEventually(Runnable call) throws IOException {
    eventually(
        () -> {
          call.run();
          return true;
        });
  }

  /** Repeats a call until Redis is available for it. */
  static <T> T eventually(Supplier<T> call) throws IOException {
    List<T> result = new ArrayList<>();
    List<FilterUnavailableException> failures = new ArrayList<>();
    try {
      Programs.await(
          "Redis",
          () -> {
            try {
              return result.add(call.get());
            } catch (FilterUnavailableException e) {
              failures.add(0, e);
              return false;
            }
          });
    } catch (IOException e) {
      throw new IOException(e.getMessage(), failures.get(0));
    }
    return result.get(0);
  }
}
