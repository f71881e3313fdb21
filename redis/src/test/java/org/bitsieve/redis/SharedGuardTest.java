package org.bitsieve.redis;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.guard.KeySource;
import org.bitsieve.guard.Write;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class SharedGuardTest extends RedisGuardFixture {
  @Test
  void aGuardNeverReplacesAPlainFilterOfItsName() throws IOException {
    RedisFilters redis = connect(server.url());
    create(redis, "rows", 1000, 0.01).add("kept");
    CacheGuard guard = own(guard(redis, rowsOf(table)));

    assertThatThrownBy(guard.ready()::join).hasMessageContaining("another name");
    Programs.await(
        "the refusal",
        () ->
            catchThrowable(() -> guard.beginWrite().record("row"))
                .getMessage()
                .contains("another name"));
    assertThat(passes(guard, "missing")).isTrue();
    assertThat(redis.open("rows").mightContain("kept")).isTrue();
  }

  @Test
  void aGuardNeverReplacesAPlainFilterWithAGuardsKeyOptions() {
    RedisFilters redis = connect(server.url());
    Replacement filled =
        redis.begin("rows", 1000, 0.01, KeyHasher.DEFAULT.withTrim(true).withSeed(7));
    filled.add(new long[] {42});
    filled.commit();
    CacheGuard guard = own(guard(redis, rowsOf(table)));

    assertThatThrownBy(guard.ready()::join).hasMessageContaining("another name");
    assertThat(redis.open("rows").mightContain(42)).isTrue();
  }

  @Test
  void aPlainFilterNeverTakesAGuardsName() {
    readyGuard(rowsOf(table));
    RedisFilters redis = connect(server.url());

    assertThatThrownBy(() -> redis.create("rows", 1000, 0.01)).hasMessageContaining("cache guard");
    assertThatThrownBy(() -> redis.begin("rows", 1000, 0.01, KeyHasher.DEFAULT))
        .hasMessageContaining("cache guard");
  }

  @Test
  void aStartTrustsNoOlderFilterAndAnInvalidationReachesAllAtOnce() throws Exception {
    CacheGuard one = readyGuard(rowsOf(table));
    Files.createFile(table.resolve("seeded"));
    CacheGuard other = readyGuard(rowsOf(table));

    assertThat(passes(other, "seeded")).isTrue();
    Programs.await("the new filter", () -> passes(one, "seeded") && !passes(one, "never"));
    assertThat(one.status().rebuilds()).as("the newcomer scans for both").isOne();

    Files.createFile(table.resolve("imported"));
    awaitDenial(other, "imported");
    runEventually(one::invalidate);

    assertThat(passes(other, "imported")).isTrue();
    awaitDenial(other, "never");
    assertThat(passes(other, "imported")).isTrue();
  }

  @Test
  void rebuildsAfterALostPieceAndAfterAFlush() throws Exception {
    CacheGuard guard = readyGuard(rowsOf(table));
    insert(guard, table, "a");
    server.call("DEL", server.call("KEYS", "bitsieve:{*"));
    assertThat(passes(guard, "a")).isTrue();
    awaitDenial(guard, "never");
    server.call("FLUSHALL");
    insert(guard, table, "b");
    awaitDenial(guard, "never");

    assertThat(passes(guard, "a") && passes(guard, "b")).isTrue();
    assertThat(guard.status().rebuilds()).isGreaterThanOrEqualTo(2);
  }

  @Test
  void aWriteThatIsOpenThroughAFlushAndARebuildIsNotDenied() throws IOException {
    CacheGuard reader = readyGuard(rowsOf(table));
    try (Write write = readyGuard(rowsOf(table)).beginWrite()) {
      // So many that restoring them outlasts the wait that every such rebuild makes.
      record(write, IntStream.range(0, 20_000).boxed().toArray());
      record(write, "slow");
      server.call("FLUSHALL");
      awaitDenial(reader, "never");
      Files.createFile(table.resolve("slow"));
      assertThat(passes(reader, "slow")).isTrue();
    }
  }

  @Test
  void aWriteWhileTheManifestIsLostReachesThoseWhoStillReadThePieces() throws IOException {
    RedisFilters redis = connect(server.url());
    readyGuard(rowsOf(table)).close();
    SharedBloomFilter reader = redis.open("rows");
    server.call("DEL", "bitsieve:manifest:rows");
    KeySource unreachable =
        sink -> {
          throw new IOException("no rebuild in this test");
        };
    server.call("SET", "bitsieve:lease:rows", "another instance");
    insert(own(guard(redis, unreachable)), table, "a");

    assertThatThrownBy(() -> reader.mightContain("a"))
        .isInstanceOf(FilterUnavailableException.class);
  }

  @Test
  void withRedisAwayLookupsPassAndWritesFail() {
    CacheGuard guard = readyGuard(rowsOf(table));
    server.close();

    assertThat(passes(guard, "never")).isTrue();
    assertThat(guard.status().state()).isEqualTo(State.UNAVAILABLE);
    assertThat(guard.status().reason()).contains("Redis");
    assertThatThrownBy(() -> guard.beginWrite().record("a"))
        .isInstanceOf(FilterUnavailableException.class);
  }

  @Test
  void startsWithoutRedisAndConnectsLater() throws IOException {
    server.close();
    CacheGuard guard = own(guard(connect(server.url()), rowsOf(table)));
    Programs.await("the outage", () -> guard.status().state() == State.UNAVAILABLE);
    assertThat(passes(guard, "never")).isTrue();
    server.resume();

    awaitDenial(guard, "never");
    assertThat(guard.ready()).isCompleted();
  }

  @Test
  void aFrozenRedisHoldsUpNoCallForTheClientsTimeout() throws IOException {
    // A call that waited for this timeout would outlast the test's own.
    CacheGuard guard = own(guard(connect(server.url() + "?timeout=1h"), rowsOf(table)));
    guard.ready().join();
    server.freeze();

    assertThat(IntStream.range(0, 1000).allMatch(i -> passes(guard, "never"))).isTrue();
    assertThatThrownBy(() -> guard.beginWrite().record("a"))
        .isInstanceOf(FilterUnavailableException.class);
    server.resume();
    awaitDenial(guard, "never");
  }

  @Test
  @Tag("oldest-lettuce")
  void rebuildsAfterARestartFromASnapshotAndKeepsOpenWrites() throws IOException {
    CacheGuard guard = readyGuard(rowsOf(table));
    try (Write write = guard.beginWrite()) {
      record(write, "before");
      server.call("SAVE");
      record(write, "slow");
      insert(guard, table, "a");
      server.crash();
      CacheGuard newcomer = own(guard(connect(server.url()), rowsOf(table)));
      awaitDenial(newcomer, "never");

      assertThat(List.of("a", "slow")).allMatch(row -> passes(guard, row) && passes(newcomer, row));
    }
  }

  @Test
  void aCommitThatLandsAfterItsWriteClosedAndAfterARebuildIsFound() throws IOException {
    CacheGuard guard = readyGuard(rowsOf(table));
    for (int row = 0; row < 1200; row++) {
      try (Write write = guard.beginWrite()) {
        record(write, "late" + row);
      }
    }
    readyGuard(rowsOf(table)).rebuild().join();

    assertThat(IntStream.range(0, 1200)).allMatch(row -> passes(guard, "late" + row));
    awaitDenial(guard, "never");
    assertThat(server.call("HKEYS", "bitsieve:pins:rows").lines())
        .allMatch(field -> field.startsWith("writer"));
  }

  @Test
  void releasesWithDifferentNormalizersNeverUseEachOthersFilter() throws IOException {
    KeySource folding =
        new KeySource() {
          @Override
          public void forEach(Consumer<Object> sink) throws Exception {
            rowsOf(table).forEach(sink);
          }

          @Override
          public String normalize(String key) {
            return key.toLowerCase(Locale.ROOT);
          }
        };
    Files.createFile(table.resolve("Ann"));
    CacheGuard old = readyGuard(rowsOf(table));
    CacheGuard next = readyGuard(folding);
    awaitDenial(next, "never");
    assertThat(passes(next, "ANN") && passes(old, "Ann")).isTrue();
    insert(old, table, "Bob");
    assertThat(passes(next, "BOB")).isTrue();
    insert(next, table, "Cy");
    assertThat(passes(old, "Cy")).isTrue();
    // A writer is forgotten after some seconds, unless it has an open write.
    try (Write write = old.beginWrite()) {
      record(write, "Dee");
      assertThat(readyGuard(folding).status().reason()).contains("another normalizer");
    }
    old.close();

    awaitDenial(next, "never");
    assertThat(List.of("ANN", "BOB", "CY")).allMatch(row -> passes(next, row));
  }

  @Test
  void aMistakeInvalidatesTheFilterForEveryInstance() throws IOException {
    CacheGuard other = readyGuard(rowsOf(table));
    CacheGuard auditing =
        own(CacheGuard.shared(rowsOf(table), connect(server.url()).guardStore("rows")).start());
    auditing.ready().join();
    Files.createFile(table.resolve("by hand"));
    awaitDenial(other, "by hand");

    Programs.await(
        "the audit",
        () -> {
          assertThat(passes(auditing, "by hand")).isTrue();
          return auditing.status().mistakes() > 0;
        });
    assertThat(passes(other, "by hand")).isTrue();
    assertThat(auditing.status().mistakes()).isEqualTo(1);
  }

  @Test
  void batchesCostAFewCommands() throws IOException {
    CacheGuard guard =
        own(
            CacheGuard.shared(rowsOf(table), connect(server.url()).guardStore("rows"))
                .fpp(1e-6)
                .expectedKeys(100_000)
                .audit(0)
                .start());
    guard.ready().join();
    List<Integer> ids = IntStream.range(0, 10_000).boxed().toList();
    server.call("CONFIG", "RESETSTAT");
    try (Write write = guard.beginWrite()) {
      record(write, ids.subList(0, 5000).toArray());
    }
    Set<Integer> recorded = Set.copyOf(ids.subList(0, 5000));
    Programs.await(
        "the recorded keys alone to pass",
        () ->
            guard
                .getAll(ids, passed -> passed.stream().collect(toMap(id -> id, id -> id)))
                .keySet()
                .equals(recorded));

    assertThat(infoField(own(new RespClient(server.port())), "total_writes_processed:"))
        .isBetween(1L, 999L);
  }

  @Test
  void slowWritesAfterAFlushDoNotHoldUpRebuilds() throws Exception {
    CacheGuard guard = readyGuard(rowsOf(table));
    insert(guard, table, "a");
    server.call("FLUSHALL");
    Programs.await("the rebuild", () -> guard.status().rebuilds() >= 2);
    try (Write write = guard.beginWrite()) {
      record(write, "slow");
      RespClient watcher = own(new RespClient(server.port()));
      watcher.call("CONFIG", "RESETSTAT");
      // Each round of upkeep begins with a trim. The second round is sure to check this write.
      Programs.await("three rounds", () -> infoField(watcher, "cmdstat_xtrim:calls=") >= 3);

      assertThat(server.call("EXISTS", "bitsieve:hold:rows")).isEqualTo("0");
    }
  }

  @Test
  void anErrorInTheSourceReleasesTheLease() throws IOException {
    KeySource failing =
        new KeySource() {
          @Override
          public void forEach(Consumer<Object> sink) {}

          @Override
          public long estimate() {
            throw new OutOfMemoryError("planted");
          }
        };
    try (CacheGuard guard = guard(connect(server.url()), failing)) {
      assertThatThrownBy(guard.ready()::join).hasMessageContaining("planted");
    }

    awaitDenial(readyGuard(rowsOf(table)), "never");
  }
}
