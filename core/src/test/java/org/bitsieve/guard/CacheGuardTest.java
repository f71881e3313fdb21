package org.bitsieve.guard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.race;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.bitsieve.guard.GuardStatus.State;
import org.bitsieve.guard.GuardStore.Complete;
import org.bitsieve.internal.rebuild.RebuildPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CacheGuardTest {
  private final Set<Long> rows = ConcurrentHashMap.newKeySet();
  private final KeySource table = sink -> List.copyOf(rows).forEach(sink);
  private CacheGuard guard;

  @AfterEach
  void close() {
    guard.close();
  }

  private void start(CacheGuard.Builder builder, long count) {
    LongStream.range(0, count).forEach(rows::add);
    guard = builder.audit(0).start();
    guard.ready().join();
  }

  private boolean finds(long id) {
    return guard.get(id, () -> Optional.of(id).filter(rows::contains)).isPresent();
  }

  private long reachTheDatabase(long from, long to) {
    return LongStream.range(from, to)
        .filter(id -> guard.get(id, () -> Optional.of(id)).isPresent())
        .count();
  }

  private void insert(long id) {
    try (Write write = guard.beginWrite()) {
      write.record(id);
      rows.add(id);
    }
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(5);
    }
  }

  @Test
  void deniesMissingKeysAndNoOthers() {
    start(CacheGuard.forOnlyWriter(table), 50_000);

    assertThat(reachTheDatabase(0, 50_000)).isEqualTo(50_000);
    assertThat(reachTheDatabase(-100_000, 0)).isLessThanOrEqualTo(binomialCeiling(100_000, 0.005));
    assertThat(guard.status().state()).isEqualTo(State.GUARDING);
  }

  @Test
  void passesEverythingWhileLoadingAndAfterAFailedLoad() throws Exception {
    Semaphore proceed = new Semaphore(0);
    AtomicBoolean fails = new AtomicBoolean(true);
    guard =
        CacheGuard.forOnlyWriter(
                sink -> {
                  proceed.acquire();
                  LongStream.range(0, fails.get() ? 500 : 1000).forEach(sink::accept);
                  if (fails.get()) {
                    throw new IllegalStateException("connection reset");
                  }
                })
            .audit(0)
            .start();
    assertThat(guard.status().state()).isEqualTo(State.LOADING);
    assertThat(reachTheDatabase(0, 2000)).isEqualTo(2000);
    proceed.release();
    assertThatThrownBy(guard.ready()::join).hasMessageContaining("connection reset");

    assertThat(reachTheDatabase(0, 1000)).isEqualTo(1000);
    assertThat(guard.status().state()).isEqualTo(State.FAILED);
    assertThat(guard.status().reason()).contains("connection reset");
    fails.set(false);
    proceed.release(100);
    await(() -> guard.status().state() == State.GUARDING);
    assertThat(reachTheDatabase(0, 2000)).isBetween(1000L, 1040L);
  }

  @Test
  void keepsAWriteThatCommitsAfterTheScanHasPassed() {
    start(CacheGuard.forOnlyWriter(table).fpp(1e-9), 0);
    try (Write write = guard.beginWrite()) {
      write.record(7);
      guard.rebuild().join();
      rows.add(7L);

      assertThat(finds(7)).isTrue();
    }
  }

  @Test
  void aHundredRebuildsDenyNoStoredKey() throws Exception {
    start(CacheGuard.forOnlyWriter(table), 10);
    AtomicLong stored = new AtomicLong(10);
    AtomicBoolean done = new AtomicBoolean();
    race(
        3,
        thread -> {
          for (int i = 0; thread == 0 && i < 100; i++) {
            // A rebuild that the writer outruns fails, which is allowed.
            guard.rebuild().exceptionally(overtaken -> null).join();
          }
          done.compareAndSet(false, thread == 0);
          while (!done.get()) {
            if (thread == 1 && stored.get() < 30_000) {
              insert(stored.get());
              stored.incrementAndGet();
            }
            assertThat(finds(stored.get() - 1)).isTrue();
          }
        });

    assertThat(guard.status().rebuilds()).isGreaterThan(50);
    assertThat(reachTheDatabase(0, stored.get())).isEqualTo(stored.get());
    guard.rebuild().join();
    assertThat(reachTheDatabase(-10_000, 0)).isLessThanOrEqualTo(binomialCeiling(10_000, 0.005));
  }

  @Test
  void growsBeforeItFillsAndSurvivesARefusedAdd() throws Exception {
    start(CacheGuard.forOnlyWriter(table), 0);
    LongStream.range(0, 900).forEach(this::insert);
    await(() -> guard.status().rebuilds() >= 2);
    for (long id = 900; id < 20_000; id++) {
      insert(id);
      assertThat(finds(id)).isTrue();
    }
    await(() -> reachTheDatabase(-1000, 0) < 100);

    assertThat(reachTheDatabase(0, 20_000)).isEqualTo(20_000);
  }

  @Test
  void aMistakeWhileObservingInvalidatesTheFilter() throws Exception {
    start(CacheGuard.forOnlyWriter(table).fpp(1e-9).observeOnly(), 10);
    rows.add(99L);

    assertThat(finds(100)).isFalse();
    assertThat(guard.status().state()).isEqualTo(State.OBSERVING);
    assertThat(finds(99)).isTrue();
    assertThat(guard.status())
        .extracting(GuardStatus::turnedAway, GuardStatus::audited, GuardStatus::mistakes)
        .containsExactly(2L, 2L, 1L);
    guard.setObserveOnly(false);
    assertThat(finds(99)).isTrue();
    await(() -> guard.status().rebuilds() == 2 && guard.status().state() == State.GUARDING);
    assertThat(reachTheDatabase(99, 101)).isEqualTo(1);
  }

  @Test
  void shedsDeletedKeysOnASchedule() throws Exception {
    start(CacheGuard.forOnlyWriter(table).fpp(1e-9).rebuildEvery(Duration.ofMillis(100)), 100);
    rows.removeIf(id -> id >= 50);

    await(() -> reachTheDatabase(0, 100) == 50 && guard.status().rebuilds() > 1);
  }

  @Test
  void reseedsWhenItsFalsePositivesAreAskedForAgainAndAgain() throws Exception {
    start(CacheGuard.forOnlyWriter(table).fpp(0.01).rebuildPast(0.05, Duration.ZERO), 700);
    long[] lucky =
        LongStream.range(-200_000, 0).filter(id -> reachTheDatabase(id, id + 1) == 1).toArray();
    await(() -> LongStream.of(lucky).noneMatch(this::finds) && guard.status().rebuilds() > 1);

    assertThat(guard.status().falsePositives()).isGreaterThan(100);
    assertThat(LongStream.of(lucky).map(id -> reachTheDatabase(id, id + 1)).sum())
        .isLessThan(lucky.length / 2);
  }

  @Test
  void auditsTheFirstDenialsOfEachSecond() {
    long start = System.nanoTime();
    guard = CacheGuard.forOnlyWriter(table).fpp(1e-9).start();
    guard.ready().join();
    LongStream.range(0, 100_000).forEach(this::finds);
    long seconds = 1 + Duration.ofNanos(System.nanoTime() - start).toSeconds();

    assertThat(guard.status().turnedAway()).isEqualTo(100_000);
    assertThat(guard.status().audited()).isBetween(50L, 50 * seconds);
  }

  @Test
  void findsLogsAndHealsWritesThatBypassItAndThenBacksOff() throws Exception {
    List<String> log = new CopyOnWriteArrayList<>();
    Logger logger = Logger.getLogger(CacheGuard.class.getName());
    logger.setFilter(record -> !log.add(new SimpleFormatter().formatMessage(record)));
    try {
      guard = CacheGuard.forOnlyWriter(table).fpp(1e-9).start();
      guard.ready().join();
      rows.add(12345L);
      assertThat(finds(12345)).isTrue();
      await(() -> guard.status().rebuilds() == 2 && guard.status().state() == State.GUARDING);
      rows.add(2L);
      assertThat(finds(12345) && finds(2)).isTrue();
      await(() -> guard.status().reason().contains("paused"));
    } finally {
      logger.setFilter(null);
    }

    assertThat(reachTheDatabase(100, 1100)).isEqualTo(1000);
    assertThat(guard.status().mistakes()).isEqualTo(2);
    assertThat(String.join("\n", log))
        .containsSubsequence("GUARDING", "bypasses", "in 0 s", "LOADING", "GUARDING", "in 5 s")
        .doesNotContain("12345");
  }

  @Test
  void findsACommitThatLandsAfterItsWriteClosedAndAfterARebuild() {
    start(CacheGuard.forOnlyWriter(table).fpp(1e-9), 0);
    try (Write write = guard.beginWrite()) {
      write.recordAll(List.of(7, 8));
    }
    guard.rebuild().join();

    assertThat(reachTheDatabase(7, 9)).isEqualTo(2);
    assertThat(reachTheDatabase(9, 100)).isZero();
  }

  @Test
  void aBatchAsksTheStoreOnceAndOnlyForKeysThatMayExist() {
    start(CacheGuard.forOnlyWriter(table).fpp(1e-9), 3);
    List<List<Long>> asked = new ArrayList<>();
    CacheGuard.BatchLookup<Long, String, RuntimeException> store =
        keys -> {
          asked.add(keys);
          return Map.of(0L, "row");
        };

    assertThat(guard.getAll(List.of(9L, 2L, 8L, 0L), store)).isEqualTo(Map.of(0L, "row"));
    assertThat(guard.getAll(List.of(9L), store)).isEmpty();
    assertThat(asked).containsExactly(List.of(2L, 0L));
    assertThat(guard.status().falsePositives()).isEqualTo(1);
  }

  @Test
  void aBatchThatFindsAMistakeAsksForTheRest() {
    guard = CacheGuard.forOnlyWriter(table).fpp(1e-9).start();
    guard.ready().join();
    LongStream.range(0, 200).forEach(rows::add);

    Map<Long, Long> found =
        guard.getAll(rows, keys -> keys.stream().collect(Collectors.toMap(key -> key, key -> key)));

    assertThat(found).hasSize(200);
  }

  @Test
  void theAuditPrefersAKeyThatComesAgain() {
    guard = CacheGuard.forOnlyWriter(table).fpp(1e-9).start();
    guard.ready().join();
    rows.add(-7L);
    LongStream.range(0, 500).forEach(this::finds);

    finds(-7);

    assertThat(finds(-7)).isTrue();
    assertThat(guard.status().mistakes()).isOne();
  }

  @Test
  void countsTheCallsThatItSaves() {
    start(CacheGuard.forOnlyWriter(table).fpp(1e-9), 3);

    LongStream.range(0, 10).forEach(this::finds);
    guard.getAll(List.of(1L, 20L), keys -> Map.of());
    guard.getAll(List.of(20L, 21L), keys -> Map.of());

    assertThat(guard.status().queriesSaved()).isEqualTo(8);
  }

  @Test
  void scansAgainAtEachGivenTimeAfterTheStart() {
    start(CacheGuard.forOnlyWriter(table), 0);
    List<Duration> times = List.of(Duration.ofMinutes(1), Duration.ofMinutes(10));
    RebuildPolicy policy =
        new RebuildPolicy(
            new RebuildPolicy.Limits(0.03, Duration.ZERO, null, times),
            new LongAdder(),
            new LongAdder());

    List<Integer> rescans = new ArrayList<>();
    for (int minute = 0; minute < 60; minute++) {
      if (policy.isDue(1 + rescans.size(), Duration.ZERO, 0, Duration.ofMinutes(minute))) {
        rescans.add(minute);
      }
    }

    assertThat(rescans).containsExactly(1, 10);
  }

  @Test
  void everyJavaTypeOfAKeyIsNormalized() {
    UUID id = new UUID(-1, -2);
    KeySource upperCase =
        new KeySource() {
          @Override
          public void forEach(Consumer<Object> sink) {
            sink.accept(id.toString());
          }

          @Override
          public String normalize(String key) {
            return key.toUpperCase(Locale.ROOT);
          }
        };
    start(CacheGuard.forOnlyWriter(upperCase), 0);

    assertThat(List.of(id, id.toString(), id.toString().getBytes(UTF_8)))
        .allMatch(key -> guard.get(key, () -> Optional.of(key)).isPresent());
  }

  @Test
  void rebuildsThatDoNotLowerTheRateBackOff() {
    start(CacheGuard.forOnlyWriter(table), 0);
    LongAdder passed = new LongAdder();
    RebuildPolicy policy =
        new RebuildPolicy(
            new RebuildPolicy.Limits(0.03, Duration.ofMinutes(1), null, List.of()),
            new LongAdder(),
            passed);
    List<Integer> minutes = new ArrayList<>();
    for (int filter = 1; filter <= 4; filter++) {
      int age = 0;
      for (; !policy.isDue(filter, Duration.ofMinutes(age), 0, Duration.ZERO); age++) {
        passed.add(10_000);
      }
      minutes.add(age);
    }

    assertThat(minutes).containsExactly(1, 2, 4, 8);
  }

  @Test
  void pinnedKeysThatNearlyFillTheFilterCauseOneRebuild() throws Exception {
    KeySource counted =
        new KeySource() {
          @Override
          public void forEach(Consumer<Object> sink) {}

          @Override
          public long estimate() {
            return 1;
          }
        };
    Semaphore inspections = new Semaphore(0);
    LocalStore store =
        new LocalStore() {
          @Override
          public Optional<Complete> inspect(boolean verify) {
            inspections.release();
            return super.inspect(verify);
          }
        };
    start(CacheGuard.shared(counted, fingerprint -> store), 0);
    try (Write write = guard.beginWrite()) {
      write.recordAll(LongStream.range(0, 900).boxed().toList());
    }
    await(() -> guard.status().rebuilds() > 1);
    // Each inspection is a chance to begin another rebuild.
    inspections.drainPermits();
    inspections.acquire(4);

    assertThat(guard.status().rebuilds()).isEqualTo(2);
  }
}
