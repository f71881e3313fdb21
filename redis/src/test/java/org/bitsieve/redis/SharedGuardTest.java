package org.bitsieve.redis;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.guard.KeySource;
import org.bitsieve.guard.Write;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The database is a folder, with a file per row. */
class SharedGuardTest extends RedisTest {
  private RedisServer server;
  private Path table;

  /**
   * Another instance. It inserts many rows, then one that it commits only when told, and never
   * closes.
   */
  static final class OtherProcess {
    public static void main(String[] args) throws IOException {
      Path table = Path.of(args[1]);
      CacheGuard guard = guard(RedisFilters.connect(args[0]), rowsOf(table));
      for (int row = 0; row < 3000; row++) {
        insert(guard, table, "row" + row);
      }
      guard.beginWrite().record("slow");
      System.out.println("recorded");
      new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine();
      Files.createFile(table.resolve("slow"));
      Runtime.getRuntime().halt(0);
    }
  }

  @BeforeEach
  void start() throws IOException {
    server = own(RedisServer.start(dir));
    table = Files.createDirectory(dir.resolve("table"));
  }

  private static KeySource rowsOf(Path table) {
    return sink -> Stream.of(table.toFile().list()).forEach(sink);
  }

  private static CacheGuard guard(RedisFilters redis, KeySource source) {
    return CacheGuard.shared(source, redis.guardStore("rows")).fpp(1e-6).audit(0).start();
  }

  private CacheGuard readyGuard(KeySource source) {
    CacheGuard guard = own(guard(connect(server.url() + "?timeout=1s"), source));
    guard.ready().join();
    return guard;
  }

  private static void insert(CacheGuard guard, Path table, String row) throws IOException {
    try (Write write = guard.beginWrite()) {
      write.record(row);
      Files.createFile(table.resolve(row));
    }
  }

  private static boolean passes(CacheGuard guard, String row) {
    return guard.get(row, () -> Optional.of(row)).isPresent();
  }

  @Test
  void aGuardNeverReplacesAPlainFilterOfItsName() {
    RedisFilters redis = connect(server.url());
    create(redis, "rows", 1000, 0.01).add("kept");
    CacheGuard guard = own(guard(redis, rowsOf(table)));

    assertThatThrownBy(guard.ready()::join).hasMessageContaining("another name");
    assertThatThrownBy(() -> insert(guard, table, "row")).hasMessageContaining("another name");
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
  void anotherProcessesWritesSurviveRebuildsAndItsDeath() throws Exception {
    CacheGuard guard = readyGuard(rowsOf(table));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process other =
        new ProcessBuilder(
                java,
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName(),
                server.url(),
                table.toString())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    own(other::destroyForcibly);
    while (other.getInputStream().available() == 0 && other.isAlive()) {
      guard.rebuild().exceptionally(overtaken -> null).join();
      int rows = table.toFile().list().length;
      assertThat(
              IntStream.range(Math.max(0, rows - 50), rows - 1)
                  .allMatch(row -> passes(guard, "row" + row)))
          .isTrue();
    }
    assertThat(other.inputReader().readLine()).isEqualTo("recorded");
    guard.rebuild().join();
    new PrintStream(other.getOutputStream(), true, StandardCharsets.UTF_8).println("commit");
    other.waitFor();

    assertThat(table.toFile().list()).hasSize(3001).allMatch(row -> passes(guard, row));
    assertThat(passes(guard, "never")).isFalse();
  }

  @Test
  void oneInstanceLoadsForAllAndAnInvalidationReachesThemAtOnce() throws Exception {
    AtomicInteger scans = new AtomicInteger();
    KeySource counted =
        sink -> {
          scans.incrementAndGet();
          rowsOf(table).forEach(sink);
        };
    CacheGuard one = readyGuard(counted);
    CacheGuard other = readyGuard(counted);
    assertThat(scans).hasValue(1);
    Files.createFile(table.resolve("imported"));
    assertThat(passes(other, "imported")).isFalse();
    one.invalidate();

    assertThat(passes(other, "imported")).isTrue();
    Programs.await("the rebuild", () -> !passes(other, "never"));
    assertThat(passes(other, "imported")).isTrue();
  }

  @Test
  void rebuildsAfterALostPieceAndAfterAFlush() throws Exception {
    CacheGuard guard = readyGuard(rowsOf(table));
    insert(guard, table, "a");
    server.call("DEL", server.call("KEYS", "bitsieve:{*"));
    assertThat(passes(guard, "a")).isTrue();
    Programs.await("the rebuild", () -> !passes(guard, "never"));
    server.call("FLUSHALL");
    insert(guard, table, "b");
    Programs.await("the next rebuild", () -> !passes(guard, "never"));

    assertThat(passes(guard, "a") && passes(guard, "b")).isTrue();
    assertThat(guard.status().rebuilds()).isGreaterThanOrEqualTo(2);
  }

  @Test
  void aWriteThatIsOpenThroughAFlushAndARebuildIsNotDenied() throws IOException {
    CacheGuard reader = readyGuard(rowsOf(table));
    try (Write write = readyGuard(rowsOf(table)).beginWrite()) {
      // So many that restoring them outlasts the wait that every such rebuild makes.
      IntStream.range(0, 20_000).forEach(write::record);
      write.record("slow");
      server.call("FLUSHALL");
      Programs.await("the rebuild", () -> !passes(reader, "never"));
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
  void withRedisAwayLookupsPassAndWritesFailBeforeTheyCommit() {
    CacheGuard guard = readyGuard(rowsOf(table));
    server.close();

    assertThat(passes(guard, "never")).isTrue();
    assertThat(guard.status().state()).isEqualTo(State.UNAVAILABLE);
    assertThat(guard.status().reason()).contains("Redis");
    assertThatThrownBy(() -> insert(guard, table, "a"))
        .isInstanceOf(FilterUnavailableException.class);
    assertThat(table).isEmptyDirectory();
  }

  @Test
  void startsWithoutRedisAndConnectsLater() throws IOException {
    server.close();
    CacheGuard guard = own(guard(connect(server.url()), rowsOf(table)));
    Programs.await("the outage", () -> guard.status().state() == State.UNAVAILABLE);
    assertThat(passes(guard, "never")).isTrue();
    server.resume();

    Programs.await("the load", () -> !passes(guard, "never"));
    assertThat(guard.ready()).isCompleted();
  }

  @Test
  void aFrozenRedisHoldsUpNoCallForTheClientsTimeout() throws IOException {
    // A call that waited for this timeout would outlast the test's own.
    CacheGuard guard = own(guard(connect(server.url() + "?timeout=1h"), rowsOf(table)));
    guard.ready().join();
    server.freeze();

    assertThat(IntStream.range(0, 1000).allMatch(i -> passes(guard, "never"))).isTrue();
    assertThatThrownBy(() -> insert(guard, table, "a"))
        .isInstanceOf(FilterUnavailableException.class);
    server.resume();
    Programs.await("the guard", () -> !passes(guard, "never"));
  }

  @Test
  @Tag("oldest-lettuce")
  void rebuildsAfterARestartFromASnapshotAndKeepsOpenWrites() throws IOException {
    CacheGuard guard = readyGuard(rowsOf(table));
    try (Write write = guard.beginWrite()) {
      write.record("before");
      server.call("SAVE");
      write.record("slow");
      insert(guard, table, "a");
      server.crash();
      CacheGuard newcomer = own(guard(connect(server.url()), rowsOf(table)));
      Programs.await("the rebuild", () -> !passes(newcomer, "never"));

      assertThat(List.of("a", "slow")).allMatch(row -> passes(guard, row) && passes(newcomer, row));
    }
  }

  @Test
  void aCommitThatLandsAfterItsWriteClosedAndAfterARebuildIsFound() throws IOException {
    CacheGuard guard = readyGuard(rowsOf(table));
    for (int row = 0; row < 1200; row++) {
      try (Write write = guard.beginWrite()) {
        write.record("late" + row);
      }
    }
    readyGuard(rowsOf(table)).rebuild().join();

    assertThat(IntStream.range(0, 1200)).allMatch(row -> passes(guard, "late" + row));
    assertThat(passes(guard, "never")).isFalse();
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
    assertThat(passes(next, "never")).isFalse();
    assertThat(passes(next, "ANN") && passes(old, "Ann")).isTrue();
    insert(old, table, "Bob");
    assertThat(passes(next, "BOB")).isTrue();
    insert(next, table, "Cy");
    assertThat(passes(old, "Cy")).isTrue();
    assertThat(readyGuard(folding).status().reason()).contains("another normalizer");
    old.close();

    Programs.await("the rebuild", () -> !passes(next, "never"));
    assertThat(List.of("ANN", "BOB", "CY")).allMatch(row -> passes(next, row));
  }

  @Test
  void instancesThatLiveForLessThanTheScheduleStillRebuild() throws IOException {
    readyGuard(rowsOf(table)).close();
    RedisFilters redis = connect(server.url());

    Programs.await(
        "a rebuild",
        () -> {
          try (CacheGuard guard =
              CacheGuard.shared(rowsOf(table), redis.guardStore("rows"))
                  .rebuildEvery(Duration.ofSeconds(4))
                  .start()) {
            LockSupport.parkNanos(Duration.ofMillis(500).toNanos());
            return guard.status().rebuilds() > 0;
          }
        });
  }

  @Test
  void aMistakeInvalidatesTheFilterForEveryInstance() throws IOException {
    CacheGuard other = readyGuard(rowsOf(table));
    CacheGuard auditing =
        own(CacheGuard.shared(rowsOf(table), connect(server.url()).guardStore("rows")).start());
    auditing.ready().join();
    Files.createFile(table.resolve("by hand"));
    assertThat(passes(other, "by hand")).isFalse();

    assertThat(passes(auditing, "by hand") && passes(other, "by hand")).isTrue();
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
      write.recordAll(ids.subList(0, 5000));
    }
    Map<Integer, Integer> found =
        guard.getAll(ids, passed -> passed.stream().collect(toMap(id -> id, id -> id)));

    assertThat(found.keySet()).containsExactlyInAnyOrderElementsOf(ids.subList(0, 5000));
    assertThat(Server.fields(server.call("INFO", "stats"), "\n", ":").get("total_writes_processed"))
        .asInt()
        .isLessThan(1000);
  }

  @Test
  void slowWritesAfterAFlushDoNotHoldUpRebuilds() throws Exception {
    CacheGuard guard = readyGuard(rowsOf(table));
    insert(guard, table, "a");
    server.call("FLUSHALL");
    Programs.await("the rebuild", () -> guard.status().rebuilds() == 2);
    try (Write write = guard.beginWrite()) {
      write.record("slow");
      Thread.sleep(700);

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

    assertThat(passes(readyGuard(rowsOf(table)), "never")).isFalse();
  }
}
