package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatCommandsTest extends CommandTest {
  /** The first block of Bitcoin's test network, its filter, and its one output script. */
  private static final String BLOCK =
      "000000000933ea01ad0ee984209779baaec3ced90fa3f408719526f8d77f4943";

  private static final String FILTER = "019dfca8";
  private static final String SCRIPT =
      "4104678afdb0fe5548271967f1a67130b7105cd6a828e03909a67962e0ea1f61deb649f6bc3f4cef38c4f355"
          + "04e51ec112de5c384df7ba0b8d578a4c702b6bf11d5fac";

  private Path guava() throws IOException {
    BloomFilter<Long> filter = BloomFilter.create(Funnels.longFunnel(), 100, 1e-6);
    filter.put(42L);
    try (OutputStream out = Files.newOutputStream(dir.resolve("old.bin"))) {
      filter.writeTo(out);
    }
    return dir.resolve("old.bin");
  }

  @Test
  void queriesAGuavaFileOnlyWhenToldItsKeyType() throws IOException {
    Path old = guava();
    run("query", old, "-k", 42).failsWith("not a Bitsieve file", "--format");
    run("info", old).failsWith("--format");
    run("query", old, "-k", 42, "--format", "guava").failsWith("--key-type");
    run("query", old, "-k", 42, "--key-type", "long").failsWith("--format");
    run("info", old, "--format", "spark").failsWith("old.bin", "Spark");
    assertThat(pipe("41\r\n42\r\n", "query", old, "--format", "guava", "--key-type", "long").ok())
        .isEqualTo("42\n");
    pipe("42\nx\n", "query", old, "--format", "guava", "--key-type", "long").failsWith("line 2");
    pipe(
            "4,2\n",
            "query",
            old,
            "--format",
            "guava",
            "--key-type",
            "utf8",
            "--column",
            1,
            "--column",
            2)
        .failsWith("one --column");
    assertThat(run("info", old, "--format", "guava").ok()).contains("guava", "about 1\n");
  }

  @Test
  void queriesASparkFileFromAPipe() throws Exception {
    var filter = org.apache.spark.util.sketch.BloomFilter.create(100, 1e-6);
    filter.putString("é");
    try (OutputStream out = Files.newOutputStream(dir.resolve("old.bin"))) {
      filter.writeTo(out);
    }
    file("keys", "e\né\n");
    assertThat(
            shell(
                    "cat old.bin | \"$@\"",
                    "query",
                    "/dev/stdin",
                    "keys",
                    "--format",
                    "spark",
                    "--key-type",
                    "utf8")
                .ok())
        .isEqualTo("é\n");
    assertThat(run("info", dir.resolve("old.bin"), "--format", "spark", "--json").ok())
        .contains("spark", "currentFpp")
        .doesNotContain("seed");
  }

  @Test
  void tellsWhichScriptsABlockMayTouch() throws IOException {
    Path text = file("filter.hex", FILTER + "\r\n");
    Path bytes = Files.write(dir.resolve("filter.bin"), HexFormat.of().parseHex(FILTER));
    for (Path filter : List.of(text, bytes)) {
      assertThat(
              pipe(
                      "0014ab\n" + SCRIPT + "\n",
                      "query",
                      filter,
                      "--format",
                      "bip158",
                      "--block-hash",
                      BLOCK)
                  .ok())
          .isEqualTo(SCRIPT + "\n");
    }
    run("query", text, "--format", "bip158").failsWith("--block-hash");
    pipe("tb1qw508\n", "query", text, "--format", "bip158", "--block-hash", BLOCK)
        .failsWith("line 1", "scriptPubKey");
    run("info", file("cut", "029dfca8"), "--format", "bip158").failsWith("cut short");
  }
}
