package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.spi.LakeIndex;
import org.junit.jupiter.api.Test;

/** {@code index} and {@code locate} on a folder of Parquet files. */
class LakeTest extends CommandTest {
  private Path part(String name, int from) throws IOException, SQLException {
    Files.createDirectories(dir.resolve("lake").resolve(name).getParent());
    return parquet(
        "lake/" + name,
        "SELECT range AS id, 'u' || range || '@Example.com' AS email FROM range(%d, %d)"
            .formatted(from, from + 1000),
        "");
  }

  private static List<Path> locate(Object... args) {
    return run(Stream.concat(Stream.of("locate"), Stream.of(args)).toArray())
        .out()
        .lines()
        .map(Path::of)
        .toList();
  }

  @Test
  void neverLeavesOutAFileThatHoldsAKey() throws Exception {
    Path lake = dir.resolve("lake");
    Path a = part("day=1/a.parquet", 0);
    Path b = part("day=1/b.parquet", 1000);
    Path c = part("day=2/c.parquet", 1500);
    assertThat(run("index", lake, "--column", "id").err()).contains("read 3 of 3 files");

    assertThat(locate(lake, 5)).containsExactly(a);
    assertThat(locate(lake, 5, 1700)).containsExactly(a, b, c);
    assertThat(pipe("1001\n2400\n", "locate", lake).ok().lines().map(Path::of))
        .containsExactly(b, c);
    assertThat(run("locate", lake, 9000).status()).isOne();
    assertThat(run("count", lake, "--column", "id").ok()).isEqualTo("2500\n");

    part("day=1/b.parquet", 9000);
    Path d = part("day=3/d.parquet", 5000);
    Files.delete(a);
    assertThat(locate(lake, 5)).containsExactly(b, d);
    assertThat(run("index", lake, "--column", "id").err()).contains("read 2 of 3 files");
    assertThat(locate(lake, 9000, 2400)).containsExactly(b, c);
    assertThat(locate(lake, 5, 1001)).isEmpty();
    assertThat(run("index", lake, "--column", "id").err()).contains("read 0 of 3 files");
  }

  @Test
  void aFolderHasAnIndexForEachColumn() throws Exception {
    Path lake = dir.resolve("lake");
    Path a = part("a.parquet", 0);
    Path b = part("b.parquet", 1000);
    run("locate", lake, 5).failsWith("index");
    run("index", lake, "--column", "id").ok();
    run("index", lake, "--column", "email", "--as", "email").ok();

    run("locate", lake, 5).failsWith("[email, id]", "--column");
    assertThat(locate(lake, "--column", "id", 5)).containsExactly(a);
    assertThat(locate(lake, "--column", "email", "Bo <U1005@example.com>")).containsExactly(b);
  }

  @Test
  void aDamagedIndexIsRefusedAndThenBuiltAgain() throws Exception {
    Path lake = dir.resolve("lake");
    Path a = part("a.parquet", 0);
    run("index", lake, "--column", "id").ok();
    Path index = lake.resolve("_bitsieve/id.index");
    byte[] bytes = Files.readAllBytes(index);
    bytes[bytes.length / 2] ^= 1;
    Files.write(index, bytes);

    run("locate", lake, 5).failsWith("damaged");
    run("index", lake, "--column", "id").ok();
    assertThat(locate(lake, 5)).containsExactly(a);
  }

  @Test
  void aGoldenIndexAnswersAsItDid() throws IOException {
    LakeIndex index = LakeIndex.open(Path.of("../core/src/test/resources/golden/lake.index"));
    BitSet found = new BitSet();
    index.find(ByteSlices.of(List.of("150", "999")), found);

    assertThat(found.stream().mapToObj(file -> index.files().get(file).name()))
        .containsExactly("b.parquet");
  }

  @Test
  void aKeyIsFoundAsAQueryEngineShowsIt() throws Exception {
    Path lake = Files.createDirectory(dir.resolve("lake"));
    Path a =
        parquet(
            "lake/a.parquet",
            "SELECT 'a;b' AS t, ' c' AS u, 1.50 AS p, TIMESTAMP '2026-01-02 10:30:00' AS seen",
            "");
    run("index", lake, "--column", "t", "--column", "u").ok();
    assertThat(pipe("a;b, c\n", "locate", lake).ok().strip()).isEqualTo(a.toString());
    run("index", lake, "--column", "t", "--column", "u", "--any").failsWith("without --any");
    run("index", lake, "--column", 1).failsWith("a name");

    run("index", lake, "--column", "p", "--column", "seen").ok();
    assertThat(locate(lake, "--column", "p", "--column", "seen", "1.50,2026-01-02 10:30:00"))
        .containsExactly(a);
  }
}
