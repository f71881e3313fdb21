package org.bitsieve.internal.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.java;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.race;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Fixtures;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.internal.disk.MappedFiles;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Each case runs in a JVM of its own, as its fault would kill one. */
class MappingTest {
  private static final long[] KEYS = LongStream.range(0, 300_000).map(i -> 97 * i).toArray();

  @TempDir Path dir;

  /** Cuts files short under threads that read them, before and after the code is compiled. */
  static final class Cutter {
    public static void main(String[] args) throws Exception {
      Path file = Path.of(args[0]);
      for (Kind kind : Kind.values()) {
        FilterSpec spec = FilterSpec.of(kind);
        spec = kind.has(Kind.Option.TTL) ? spec.withTtl(Duration.ofDays(1)) : spec;
        byte[] content;
        try (FilterBuilder<?> builder = spec.builder()) {
          builder.add(KEYS);
          content = bytes(builder.finish());
        }
        for (int round = 0; round < Integer.getInteger("bitsieve.cuts"); round++) {
          Files.deleteIfExists(file);
          cutWhileReading(Files.write(file, content), round);
        }
      }
    }

    private static void cutWhileReading(Path file, int round) throws Exception {
      Filter filter = Bitsieve.open(file);
      long[] batch = Arrays.copyOf(KEYS, 1000);
      race(
          4,
          thread -> {
            if (thread == 0) {
              Thread.sleep(3L * (round % 12));
              try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
                channel.truncate(round % 3 == 2 ? channel.size() / 2 : 0);
              }
              return;
            }
            try {
              for (int i = 0; ; i = (i + 1) % KEYS.length) {
                switch (thread) {
                  case 1 -> assertThat(filter.mightContain(KEYS[i])).isTrue();
                  case 2 -> assertThat(present(filter, batch)).isEqualTo(batch.length);
                  default -> filter.writeTo(OutputStream.nullOutputStream());
                }
              }
            } catch (FilterUnavailableException e) {
              assertThat(e).hasMessageContaining("cut short while in use");
            }
            // An error that the JVM still owed this thread would come here.
            Thread.sleep(1);
            assertThat(new int[0][0]).isEmpty();
          });
    }
  }

  /** Opens one file far more often than a process can map it, and then keeps all that it opens. */
  static final class Opener {
    public static void main(String[] args) throws IOException {
      Path small = Path.of(args[0], "small");
      Path large = Path.of(args[0], "large");
      BloomFilter.create(100, 0.01).save(small);
      BloomFilter.create(100_000, 0.01).save(large);
      List<Filter> kept = new ArrayList<>();
      for (int i = 0; i < 70_000; i++) {
        kept.add(Bitsieve.open(small));
        Bitsieve.open(large);
      }
      kept.clear();
      try {
        while (true) {
          kept.add(Bitsieve.open(large));
        }
      } catch (IOException e) {
        assertThat(e).hasMessageContaining("limit of 55,000 mapped files");
        assertThat(kept).hasSize(MappedFiles.MAX_MAPPINGS);
      }
    }
  }

  /** Reopens a rebuilt file, with a heap so large that nothing else causes a collection. */
  static final class Reopener {
    public static void main(String[] args) throws Exception {
      Path file = Path.of(args[0]);
      for (int night = 0; night < 30; night++) {
        BloomFilter.create(100_000, 0.01).save(file);
        assertThat(Bitsieve.open(file).mightContain(7)).isFalse();
      }
      Fixtures.awaitAtMostMapped(file, 4);
    }
  }

  @Test
  void aFileThatIsCutShortIsUnavailableAndNeverAbsent() throws Exception {
    Fixtures.passes(
        java(
            List.of("-Dbitsieve.cuts=" + Integer.getInteger("bitsieve.cuts", 12)),
            Cutter.class,
            dir.resolve("cut")));
  }

  @Test
  void neverMapsMoreFilesThanAProcessCan() throws Exception {
    Fixtures.passes(java(List.of("-XX:+UseParallelGC", "-Xms4g", "-Xmn3g"), Opener.class, dir));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void releasesFilesThatWereReplaced() throws Exception {
    Fixtures.passes(java(List.of("-Xms1g", "-Xmn512m"), Reopener.class, dir.resolve("nightly")));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void mapsASmallFileOnlyIfThereIsNoMemoryForIt() throws Exception {
    Path file = dir.resolve("small");
    BloomFilter.create(100, 0.01).save(file);
    Filter read = Bitsieve.open(file);
    assertThat(Files.readString(Path.of("/proc/self/maps"))).doesNotContain(file.toString());
    Filter mapped = Bitsieve.open(file, new Workspace(0, dir));

    assertThat(Files.readString(Path.of("/proc/self/maps"))).contains(file.toString());
    assertThat(mapped).isEqualTo(read);
  }
}
