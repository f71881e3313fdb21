package org.bitsieve.redis;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.KeySource;
import org.bitsieve.guard.Write;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.BeforeEach;

/**
 * The database is a folder, with a file per row.
 *
 * <p>A guard waits less than a second for Redis, which a busy machine can miss. It then fails a
 * write and lets a lookup pass. So tests repeat a write that fails, and wait for a denial.
 */
abstract class RedisGuardFixture extends RedisTest {
  RedisServer server;
  Path table;

  @BeforeEach
  void start() throws IOException {
    server = own(RedisServer.start(dir));
    table = Files.createDirectory(dir.resolve("table"));
  }

  static KeySource rowsOf(Path table) {
    return sink -> Stream.of(table.toFile().list()).forEach(sink);
  }

  static CacheGuard guard(RedisFilters redis, KeySource source) {
    return CacheGuard.shared(source, redis.guardStore("rows")).fpp(1e-6).audit(0).start();
  }

  CacheGuard readyGuard(KeySource source) {
    CacheGuard guard = own(guard(connect(server.url()), source));
    guard.ready().join();
    return guard;
  }

  static void record(Write write, Object... keys) throws IOException {
    runEventually(() -> write.recordAll(List.of(keys)));
  }

  static void insert(CacheGuard guard, Path table, String... rows) throws IOException {
    try (Write write = guard.beginWrite()) {
      record(write, (Object[]) rows);
      for (String row : rows) {
        Files.createFile(table.resolve(row));
      }
    }
  }

  static boolean passes(CacheGuard guard, String row) {
    return guard.get(row, () -> Optional.of(row)).isPresent();
  }

  static void awaitDenial(CacheGuard guard, String row) throws IOException {
    Programs.await("the guard to deny " + row, () -> !passes(guard, row));
  }
}
