package org.bitsieve.exact;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.Fixtures;
import org.bitsieve.filter.Filter;
import org.bitsieve.internal.container.Container;
import org.bitsieve.key.Key;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.spi.StateFile;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An exact index's file through its changes. */
class AppendingTest {
  private static final Path GOLDEN = Path.of("src/test/resources/golden");
  private static final int HEAD_BYTES = 48;

  @TempDir Path dir;
  private Path file;
  private Workspace workspace;

  @BeforeEach
  void name() {
    file = dir.resolve("index");
    workspace = new Workspace(1 << 20, dir);
  }

  private static List<Long> keys(long from, long to) {
    return LongStream.range(from, to).boxed().toList();
  }

  private void add(long from, long to) throws IOException {
    Bitsieve.update(file, workspace, old -> ((ExactIndex) old).with(keys(from, to)));
  }

  private void remove(Iterable<?> keys) throws IOException {
    Bitsieve.update(file, workspace, old -> ((ExactIndex) old).without(keys));
  }

  private List<Filter> everyReading() throws IOException {
    return List.of(
        Bitsieve.verify(file),
        Bitsieve.load(file),
        Bitsieve.open(file, workspace.withMemory(0)),
        ExactIndex.read(file, workspace),
        ExactIndex.read(file, workspace.withMemory(0)),
        Bitsieve.fromBytes(Files.readAllBytes(file)),
        Bitsieve.readFrom(new ByteArrayInputStream(Files.readAllBytes(file))));
  }

  private void assertHolds(long from, long to) throws IOException {
    for (Filter each : everyReading()) {
      assertThat(each.health().keys()).isEqualTo(to - from);
      assertThat(present(each, range(from, to))).isEqualTo(to - from);
      assertThat(present(each, range(from - 2000, to + 2000))).isEqualTo(to - from);
    }
  }

  @Test
  void aSmallChangeWritesLittleAndLeavesEarlierReadersTheirKeys() throws IOException {
    ExactIndex.of(keys(0, 100_000)).save(file);
    byte[] before = Files.readAllBytes(file);
    List<Filter> earlier = everyReading();
    add(99_000, 100_100);
    remove(keys(-5, 50));
    byte[] after = Files.readAllBytes(file);

    assertThat(after.length).isBetween(before.length, before.length + 6000);
    assertThat(Arrays.mismatch(before, HEAD_BYTES, before.length, after, HEAD_BYTES, before.length))
        .isNegative();
    assertHolds(50, 100_100);
    for (Filter each : earlier) {
      assertThat(present(each, range(0, 100_000))).isEqualTo(100_000);
      assertThat(each.mightContain(100_000)).isFalse();
    }
  }

  @Test
  void anAppendThatStopsAtAnyPointIsNotSeenAndIsReplacedByTheNext() throws IOException {
    ExactIndex.of(keys(0, 10_000)).save(file);
    byte[] before = Files.readAllBytes(file);
    add(10_000, 10_100);
    byte[] after = Files.readAllBytes(file);
    for (int length = before.length;
        length <= after.length;
        length += length < before.length + 3 ? 1 : 211) {
      byte[] stopped = Arrays.copyOf(after, length);
      System.arraycopy(before, 0, stopped, 0, HEAD_BYTES);
      Files.write(file, stopped);
      assertHolds(0, 10_000);
      add(10_000, 10_100);
      assertThat(file).hasBinaryContent(after);
    }
  }

  @Test
  void aFileThatIsCutOrJoinedIsNotTakenForAnEarlierOne() throws IOException {
    ExactIndex.of(keys(0, 10_000)).save(file);
    byte[] before = Files.readAllBytes(file);
    add(10_000, 10_100);
    byte[] after = Files.readAllBytes(file);

    Files.write(file, Arrays.copyOf(after, before.length));
    assertThatThrownBy(() -> Bitsieve.open(file)).hasMessageContaining("cut short");
    Files.write(Files.write(file, after), before, StandardOpenOption.APPEND);
    assertThatThrownBy(() -> Bitsieve.open(file)).hasMessageContaining("too long");
  }

  @Test
  void aDamagedSlotOrOverflowDeniesNoKey() throws IOException {
    ExactIndex.of(keys(0, 30_000)).save(file);
    byte[] good = Files.readAllBytes(file);
    int refused = 0;
    for (int at = 0; at < good.length; at += 3001) {
      byte[] bad = good.clone();
      bad[at] ^= 1;
      Files.write(file, bad);
      for (Container.Reader way :
          List.<Container.Reader>of(
              path -> Container.map(path, workspace),
              path -> Container.readOnDemandOrLoad(path, "exact", workspace))) {
        try {
          Container stored = way.read(file);
          Filter index =
              stored.decode(
                  root -> ExactIndex.restore(root, stored.hasher(), workspace.withMemory(0)));
          assertThat(present(index, range(0, 30_000))).isEqualTo(30_000);
        } catch (InvalidFileException | FilterUnavailableException e) {
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(good.length / 3001);
  }

  @Test
  void manyChangesLeaveFewSegmentsAndLittleUnusedSpace() throws IOException {
    ExactIndex.of(List.of()).save(file);
    for (int step = 0; step < 100; step++) {
      add(1000L * step, 1000L * step + 1000);
      assertThat(Container.map(file, workspace).root().children())
          .hasSize(2 * Integer.bitCount(step + 1));
      assertThat((double) Files.size(file))
          .isLessThanOrEqualTo(1.125 * Bitsieve.open(file).health().bytes());
    }
    long full = Files.size(file);
    for (int step = 0; step < 9; step++) {
      remove(keys(10_000L * step, 10_000L * step + 10_000));
    }
    assertHolds(90_000, 100_000);
    assertThat(Files.size(file)).isLessThan(full / 5);
  }

  @Test
  void aReaderSeesEachChangeWholeOrNotAtAll() throws Exception {
    ExactIndex.of(keys(0, 20_000)).save(file);
    AtomicInteger done = new AtomicInteger();
    Fixtures.race(
        2,
        thread -> {
          for (int step = 0; thread == 0 && step < 60; done.set(++step)) {
            add(20_000 + 200L * step, 20_200 + 200L * step);
          }
          for (int known; thread == 1 && (known = done.get()) < 60; ) {
            Filter seen = known % 2 == 0 ? Bitsieve.open(file) : ExactIndex.read(file, workspace);
            long count = seen.health().keys();
            assertThat(count % 200).isZero();
            assertThat(count).isGreaterThanOrEqualTo(20_000 + 200L * known);
            assertThat(present(seen, range(19_000, 33_000))).isEqualTo(count - 19_000);
          }
        });
  }

  @Test
  void aLinkedCopyAndAFileThatWasMovedInMeanwhileAreNotAppendedTo() throws IOException {
    ExactIndex.of(keys(0, 10_000)).save(file);
    byte[] before = Files.readAllBytes(file);
    Path backup = Files.createLink(dir.resolve("backup"), file);
    add(10_000, 10_100);
    assertThat(backup).hasBinaryContent(before);

    Bitsieve.update(
        file,
        workspace,
        old -> {
          Files.move(backup, file, StandardCopyOption.REPLACE_EXISTING);
          return ((ExactIndex) old).with(keys(10_100, 10_200));
        });
    assertHolds(0, 10_200);
  }

  @Test
  void aSavedCopyHasNoTraceOfARemovedKey() throws IOException {
    ExactIndex index =
        ExactIndex.of(List.of("ada", "bob", "cy", "dee", "eve", "secret"))
            .without(List.of("secret"));

    assertThat(new String(index.toByteArray(), ISO_8859_1))
        .contains("ada")
        .doesNotContain("secret");
  }

  @Test
  void runsAreForgottenOneByOneWhateverWasMerged() throws IOException {
    Random random = new Random(3);
    Map<Long, Long> dayOfKey = new HashMap<>();
    ExactIndex.of(List.of()).save(file);
    for (long day = 1; day <= 60; day++) {
      long forgotten = day - 15;
      int known = dayOfKey.size();
      dayOfKey.values().removeIf(printed -> printed <= forgotten);
      try (OutputFile out = OutputFile.begin(file)) {
        StateFile state = StateFile.read(file, workspace);
        assertThat(state.forget(Instant.ofEpochSecond(forgotten)))
            .isEqualTo(known - dayOfKey.size());
        List<Long> fresh =
            random
                .longs(random.nextInt(day < 40 ? 3000 : 5), 0, 40_000)
                .distinct()
                .boxed()
                .filter(key -> !state.index().mightContain(key))
                .toList();
        for (long key : fresh) {
          assertThat(dayOfKey.put(key, day)).isNull();
        }
        state.add(ExactIndex.of(fresh), Instant.ofEpochSecond(day), out);
        out.commit();
      }
      List<Long> unwanted = random.longs(100, 0, 40_000).boxed().toList();
      remove(unwanted);
      unwanted.forEach(dayOfKey::remove);

      ExactIndex index = ExactIndex.read(file, workspace);
      assertThat(Container.map(file, workspace).root().children()).hasSizeLessThanOrEqualTo(2 * 12);
      assertThat(index).isEqualTo(ExactIndex.of(dayOfKey.keySet()));
      assertThat(present(index, range(0, 40_000))).isEqualTo(dayOfKey.size());
      assertThat(
              StateFile.runsOf(index).stream()
                  .collect(
                      Collectors.toMap(run -> run.time().getEpochSecond(), StateFile.Run::keys)))
          .isEqualTo(
              dayOfKey.values().stream()
                  .collect(Collectors.groupingBy(printed -> printed, Collectors.counting())));
    }
    assertThat(Files.size(file)).isLessThan(20_000);
  }

  @Test
  void aFileOfAnEarlierReleaseTakesNewKeysAndLosesOthers() throws IOException {
    for (boolean adds : new boolean[] {true, false}) {
      Files.copy(GOLDEN.resolve("exact.sieve"), file, StandardCopyOption.REPLACE_EXISTING);
      if (adds) {
        add(100, 300);
      } else {
        remove(keys(190, 300));
      }
      for (Filter each : everyReading()) {
        assertThat(present(each, range(-100, 400))).isEqualTo(adds ? 300 : 190);
        assertThat(each.health().keys()).isEqualTo(adds ? 351 : 241);
        assertThat(each.mightContain("Clé 49") && each.mightContain(Key.of("a", 1))).isTrue();
      }
    }
  }

  /**
   * It has symbols, an overflow, unused parts, a removed key, a forgotten run and an unfinished
   * append.
   */
  @Test
  void readsAStoredState() throws IOException {
    Files.copy(GOLDEN.resolve("state.sieve"), file);
    for (Filter each : everyReading()) {
      assertThat(IntStream.range(0, 700).filter(i -> each.mightContain("https://example.org/" + i)))
          .containsExactlyElementsOf(
              IntStream.range(20, 630).filter(i -> i != 500).boxed().toList());
      assertThat(StateFile.runsOf((ExactIndex) each))
          .containsExactly(
              new StateFile.Run(null, 10),
              new StateFile.Run(Instant.parse("2026-01-02T00:00:00Z"), 599));
    }
  }
}
