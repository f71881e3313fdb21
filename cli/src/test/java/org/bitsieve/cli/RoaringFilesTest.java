package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.DataInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.bitsieve.testing.PublicData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** The Roaring format's own test files, in and out. */
class RoaringFilesTest extends CommandTest {
  @ParameterizedTest
  @ValueSource(strings = {"bitmapwithruns.bin", "bitmapwithoutruns.bin"})
  void readsAndWritesThirtyTwoBitFiles(String name) {
    assertHolds(
        name,
        "roaring32",
        step(0, 100_000, 1000),
        step(300_000, 600_000, 3),
        step(700_000, 800_000, 1));
    run("export", dir.resolve("set"), "--format", "roaring32", "-o", dir.resolve("out")).ok();

    assertThat(dir.resolve("out"))
        .hasSameBinaryContentAs(PublicData.file("roaring/bitmapwithruns.bin"));
  }

  @Test
  void readsAndWritesSixtyFourBitFiles() {
    assertHolds(
        "bitmap64.bin",
        "roaring64",
        step(0, 65_536, 2),
        step(1L << 32, (1L << 32) + 1_000_000, 1),
        LongStream.of(1L << 48));
    run("export", dir.resolve("set"), "--format", "roaring32").failsWith("4294967296", "roaring64");

    Path portable = PublicData.file("roaring/portable_bitmap64.bin");
    run("build", portable, "--format", "roaring64", "-o", dir.resolve("set")).ok();
    run("export", dir.resolve("set"), "--format", "roaring64", "-o", dir.resolve("out")).ok();
    assertThat(run("info", dir.resolve("set")).ok()).contains("188,424");
    assertThat(dir.resolve("out")).hasSameBinaryContentAs(portable);
  }

  @Test
  void roaringItselfReadsNegativeValuesAsUnsigned() throws IOException {
    run(
            "export",
            build("set", "-1\n5\n", "--kind", "bitmap"),
            "--format",
            "roaring64",
            "-o",
            dir.resolve("out"))
        .ok();
    Roaring64NavigableMap read = new Roaring64NavigableMap();
    try (DataInputStream in = new DataInputStream(Files.newInputStream(dir.resolve("out")))) {
      read.deserializePortable(in);
    }

    assertThat(read.toArray()).containsExactly(5, -1);
  }

  @Test
  void refusesTheWrongWidthAndACutFile() throws IOException {
    Path narrow = PublicData.file("roaring/bitmapwithruns.bin");
    Path cut = Files.write(dir.resolve("cut"), Arrays.copyOf(Files.readAllBytes(narrow), 30_000));
    Path out = dir.resolve("set");

    run("build", narrow, "--format", "roaring64", "-o", out).failsWith("64-bit");
    run("build", PublicData.file("roaring/bitmap64.bin"), "--format", "roaring32", "-o", out)
        .failsWith("32-bit");
    run("build", cut, "--format", "roaring32", "-o", out).failsWith("cut short");
  }

  private void assertHolds(String name, String format, LongStream... parts) {
    run(
            "build",
            PublicData.file("roaring/" + name),
            "--kind",
            "bitmap",
            "--format",
            format,
            "-o",
            dir.resolve("set"))
        .ok();
    List<String> expected =
        Stream.of(parts).flatMap(part -> part.mapToObj(Long::toString)).toList();

    assertThat(run("export", dir.resolve("set")).ok().lines().toList().equals(expected)).isTrue();
  }

  private static LongStream step(long from, long to, long step) {
    return LongStream.iterate(from, value -> value < to, value -> value + step);
  }
}
