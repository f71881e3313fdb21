package org.bitsieve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.race;
import static org.bitsieve.Fixtures.range;

import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.fuse.FuseFilter;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WatchTest {
  private static final Duration NEVER = Duration.ofDays(1);

  @TempDir Path dir;

  /** Every version holds the keys 0 to 999, and a key of its own. */
  private static BloomFilter version(int number) {
    BloomFilter filter = BloomFilter.create(100_000, 1e-6);
    filter.addAll(range(0, 1000));
    filter.add("version " + number);
    return filter;
  }

  @Test
  void followsAFileByItself() throws Exception {
    Path file = dir.resolve("f");
    version(0).save(file);
    try (WatchedFilter live = Bitsieve.watch(file, Duration.ofMillis(5), Workspace.defaults())) {
      version(1).save(file);
      for (int tries = 0; tries < 6000 && !live.mightContain("version 1"); tries++) {
        Thread.sleep(5);
      }

      assertThat(live.toByteArray()).isEqualTo(version(1).toByteArray());
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1 << 30})
  void keepsTheLastGoodFileAndSaysSo(long memory) throws Exception {
    Path file = dir.resolve("f");
    version(0).save(file);
    WatchedFilter live = Bitsieve.watch(file, NEVER, new Workspace(memory, dir));
    byte[] damaged = version(1).toByteArray();
    damaged[damaged.length / 2] ^= 1;

    Files.delete(file);
    assertThat(live.refresh().failure()).containsInstanceOf(NoSuchFileException.class);
    Files.write(file, damaged);
    assertThat(live.refresh().failure()).containsInstanceOf(InvalidFileException.class);
    assertThat(live.mightContain("version 0")).isTrue();
    FuseFilter.of(List.of("version 2"), 1e-6).save(file);
    assertThat(live.refresh().failure()).isEmpty();
    assertThat(live.refresh().swaps()).isEqualTo(1);
    assertThat(live.mightContain("version 2")).isTrue();
    live.close();
    assertThatThrownBy(() -> live.mightContain(1)).isInstanceOf(FilterUnavailableException.class);
  }

  @Test
  void waitsForAFileThatIsNotThereYetAndDeniesNothingMeanwhile() throws Exception {
    Path file = dir.resolve("later").resolve("f");
    try (WatchedFilter live = Bitsieve.watch(file, NEVER, Workspace.defaults())) {
      assertThat(live.status().failure()).containsInstanceOf(NoSuchFileException.class);
      assertThatThrownBy(() -> live.mightContain(1))
          .isInstanceOf(FilterUnavailableException.class)
          .hasMessageContaining(file.toString());
      Files.createDirectory(file.getParent());
      Files.write(file, new byte[10]);
      assertThat(live.refresh().failure()).containsInstanceOf(InvalidFileException.class);
      assertThatThrownBy(() -> present(live, range(0, 10)))
          .isInstanceOf(FilterUnavailableException.class)
          .hasCauseInstanceOf(InvalidFileException.class);
      version(0).save(file);

      assertThat(live.refresh().failure()).isEmpty();
      assertThat(live.mightContain("version 0")).isTrue();
    }
  }

  @Test
  void aWatchThatWasClosedWhileItWaitedStaysClosed() throws Exception {
    Path file = dir.resolve("f");
    WatchedFilter live = Bitsieve.watch(file, NEVER, Workspace.defaults());
    live.close();
    version(0).save(file);
    live.refresh();

    assertThatThrownBy(() -> live.mightContain(1)).hasMessageContaining("closed");
  }

  @Test
  void aLoadedFileMayBeOverwrittenInPlace() throws Exception {
    Path file = Files.write(dir.resolve("f"), version(0).toByteArray());
    try (WatchedFilter live = Bitsieve.watch(file)) {
      Files.write(file, new byte[0]);
      assertThat(live.mightContain("version 0")).isTrue();
      Files.write(file, version(1).toByteArray());
      live.refresh();

      assertThat(live.mightContain("version 1")).isTrue();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void noLookupFailsWhileMappedFilesAreSwappedAndLetGo() throws Exception {
    Path file = dir.resolve("f");
    version(0).save(file);
    AtomicBoolean done = new AtomicBoolean();
    try (WatchedFilter live = Bitsieve.watch(file, NEVER, new Workspace(0, dir))) {
      race(
          4,
          thread -> {
            for (int round = 1; !done.get(); round++) {
              switch (thread) {
                case 0 -> {
                  done.set(round == 20);
                  version(round).save(file);
                  live.refresh();
                }
                case 1 -> assertThat(live.mightContain(round % 1000)).isTrue();
                case 2 -> assertThat(present(live, range(0, 1000))).isEqualTo(1000);
                default ->
                    assertThat(Bitsieve.fromBytes(live.toByteArray()).mightContain(7)).isTrue();
              }
            }
          });
      version(21).save(file);

      assertThat(live.refresh().swaps()).isEqualTo(21);
      Fixtures.awaitAtMostMapped(file, 1);
    }
    Fixtures.awaitAtMostMapped(file, 0);
  }
}
