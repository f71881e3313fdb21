package org.bitsieve.crawl;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.bitsieve.key.Key;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A seen-set's folder of format 1, which every later release must open. Never write it again. */
class GoldenFolderTest {
  private static final Path GOLDEN = Path.of("src/test/resources/golden");

  @Test
  void opensWithWhatWasFinishedAndWhatWasNot(@TempDir Path dir) throws IOException {
    Path copy = dir.resolve("crawl");
    try (Stream<Path> files = Files.walk(GOLDEN)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(GOLDEN.relativize(file)));
      }
    }
    try (SeenSet seen = SeenSet.open(copy)) {
      assertThat(seen.offer(Request.of("https://example.org/done"))).isFalse();
      assertThat(seen.offer(Request.of("other text", Key.of("form", 1)))).isFalse();
      assertThat(seen.claim().orElseThrow().text()).isEqualTo("https://example.org/queued");
      assertThat(seen.claim().orElseThrow().text()).isEqualTo("a form");
      assertThat(seen.claim()).isEmpty();
      assertThat(seen.offer(Request.of("https://example.org/new"))).isTrue();
    }
  }
}
