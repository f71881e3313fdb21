package org.bitsieve.internal.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.java;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.race;
import static org.bitsieve.Fixtures.range;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @TempDir Path dir;

  /** Adds a range of keys to each of two files, one update a key, from two threads each. */
  static final class Updater {
    public static void main(String[] args) throws Exception {
      race(
          4,
          thread -> {
            for (long key : range(Long.parseLong(args[1]), Long.parseLong(args[2]))) {
              if (key % 2 == thread % 2) {
                Bitsieve.update(
                    Path.of(args[0], "file" + thread / 2),
                    Workspace.defaults(),
                    f -> {
                      ((MutableFilter) f).add(key);
                      return f;
                    });
              }
            }
          });
    }
  }

  /** Stops in the middle of a save, and waits to be killed. */
  static final class Staller {
    public static void main(String[] args) throws IOException {
      AtomicFile.begin(Path.of(args[0])).output().write(new byte[1000]);
      System.out.println("stalled");
      System.in.read();
    }
  }

  /** Writes keys with case folding, in whatever locale and charset the JVM was given. */
  static final class Writer {
    public static void main(String[] args) throws IOException {
      KeyHasher folding = KeyHasher.DEFAULT.withIgnoreCase(true);
      BloomFilter filter = BloomFilter.create(10, 1e-6, folding, Workspace.defaults());
      List.of("TITLE", "用户", "É").forEach(filter::add);
      filter.save(Path.of(args[0]));
    }
  }

  @Test
  void processesAndThreadsThatChangeOneFileLoseNoKey() throws Exception {
    BloomFilter.create(1000, 1e-6).save(dir.resolve("file0"));
    BloomFilter.create(1000, 1e-6).save(dir.resolve("file1"));
    race(
        3,
        n -> {
          Process process = java(List.of(), Updater.class, dir, 100 * n, 100 * n + 100).start();
          assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEmpty();
        });

    assertThat(present(Bitsieve.open(dir.resolve("file0")), range(0, 300))).isEqualTo(300);
    assertThat(present(Bitsieve.open(dir.resolve("file1")), range(0, 300))).isEqualTo(300);
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("file0", "file1");
  }

  @Test
  void aKillDuringASaveLeavesTheOldFileAndTheNextSaveClearsUp() throws Exception {
    Path file = dir.resolve("kept.sieve");
    BloomFilter.create(1000, 0.01).save(file);
    byte[] before = Files.readAllBytes(file);
    Process process = java(List.of(), Staller.class, file).start();
    assertThat(process.inputReader().readLine()).isEqualTo("stalled");
    process.toHandle().destroyForcibly();
    process.waitFor();

    assertThat(file).hasBinaryContent(before);
    BloomFilter.create(10, 0.01).save(file);
    assertThat(dir.toFile().list()).containsExactly("kept.sieve");
  }

  @Test
  void keepsALinkAndPermissions() throws IOException {
    Path file = Files.createFile(dir.resolve("private.sieve"));
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
    Path link = Files.createSymbolicLink(dir.resolve("link"), file);
    BloomFilter.create(10, 0.01).save(link);

    assertThat(link).isSymbolicLink();
    assertThat(Bitsieve.open(file).health().capacity()).isEqualTo(10);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void aFileFromAnotherLocaleAndCharsetHoldsTheSameKeys() throws Exception {
    Path file = dir.resolve("turkish.sieve");
    List<String> turkish = List.of("-Duser.language=tr", "-Dfile.encoding=ISO-8859-9");
    assertThat(java(turkish, Writer.class, file).start().waitFor()).isZero();

    assertThat(List.of("title", "用户", "é")).allMatch(Bitsieve.open(file)::mightContain);
  }
}
