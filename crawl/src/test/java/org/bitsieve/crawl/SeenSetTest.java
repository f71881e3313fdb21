package org.bitsieve.crawl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.key.Key;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocksdb.PerfLevel;

class SeenSetTest {
  @TempDir Path dir;

  /** Offers 40, finishes 5, claims 3 more, and waits to be killed. */
  static final class Doomed {
    public static void main(String[] args) throws IOException {
      SeenSet seen = SeenSet.open(Path.of(args[0]));
      seen.offerAll(pages(0, 40));
      for (int i = 0; i < 8; i++) {
        Request request = seen.claim().orElseThrow();
        if (i < 5) {
          seen.finish(request);
        }
      }
      System.out.println("ready");
      System.in.read();
    }
  }

  private static List<Request> pages(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> Request.of("https://example.org/" + i)).toList();
  }

  private static List<Request> claimAll(SeenSet seen) throws IOException {
    List<Request> claims = new ArrayList<>();
    for (Optional<Request> claim = seen.claim(); claim.isPresent(); claim = seen.claim()) {
      claims.add(claim.get());
    }
    return claims;
  }

  @Test
  void aKillLosesNothingUnfinishedAndRepeatsNothingFinished() throws Exception {
    // The filter that this close saves must not be trusted afterwards.
    SeenSet.open(dir).close();
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                "-Djava.io.tmpdir=" + dir,
                "-cp",
                System.getProperty("java.class.path"),
                Doomed.class.getName(),
                dir.toString())
            .start();
    assertThat(process.inputReader().readLine()).isEqualTo("ready");
    assertThatThrownBy(() -> SeenSet.open(dir)).hasMessageContaining("lock");
    process.toHandle().destroyForcibly();
    process.waitFor();

    try (SeenSet seen = SeenSet.open(dir)) {
      assertThat(seen.stats().rescanned()).isTrue();
      assertThat(seen.offerAll(pages(0, 40))).isZero();
      assertThat(claimAll(seen)).isEqualTo(pages(5, 40));
    }
  }

  @Test
  void aFalsePositiveCostsNoPageAndACleanCloseNoRescan() throws IOException {
    try (SeenSet seen = SeenSet.open(dir, 1000)) {
      for (int from = 0; from < 100_000; from += 500) {
        assertThat(seen.offerAll(pages(Math.max(0, from - 100), from + 500))).isEqualTo(500);
      }
      assertThat(seen.stats().needlessReads()).isBetween(1L, 1000L);
    }
    try (SeenSet seen = SeenSet.open(dir)) {
      assertThat(seen.stats().rescanned()).isFalse();
      assertThat(seen.offerAll(pages(99_990, 100_010))).isEqualTo(10);
    }
    try (Stream<Path> files = Files.list(dir)) {
      Files.writeString(files.filter(Files::isRegularFile).findFirst().orElseThrow(), "damaged");
    }
    try (SeenSet seen = SeenSet.open(dir)) {
      assertThat(seen.stats().rescanned()).isTrue();
      assertThat(seen.offerAll(pages(0, 100_010))).isZero();
    }
  }

  @Test
  void releasesAndForgets() throws IOException {
    Request page = Request.of("HTTP://Example.org:80#top");
    try (SeenSet seen = SeenSet.open(dir)) {
      assertThat(seen.offerAll(List.of(page, Request.of("http://example.org/")))).isEqualTo(1);
      seen.release(seen.claim().orElseThrow());
      assertThat(seen.claim().orElseThrow().text()).isEqualTo("HTTP://Example.org:80#top");
      assertThat(seen.isDone()).isFalse();
      seen.finish(page);
      assertThat(seen.isDone()).isTrue();
      assertThat(seen.offer(page)).isFalse();

      for (int i = 0; i < 2; i++) {
        assertThat(seen.forget(page)).isTrue();
        assertThat(seen.offer(page)).isTrue();
      }
      assertThat(claimAll(seen)).containsExactly(page);
    }
  }

  @Test
  void takesTheCallersOwnKey() throws IOException {
    try (SeenSet seen = SeenSet.open(dir)) {
      List<Boolean> isNew = new ArrayList<>();
      for (String body : List.of("page=1", "page=2", "page=1")) {
        isNew.add(seen.offer(Request.of("POST " + body, Key.of("https://example.org/", body))));
      }

      assertThat(isNew).containsExactly(true, true, false);
      assertThat(claimAll(seen))
          .extracting(Request::text)
          .containsExactly("POST page=1", "POST page=2");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "HTTPS://Ann:Pw@Example.ORG:443?B=1&a=%2f#x, https://Ann:Pw@example.org/?B=1&a=%2F",
    "http://example.org:443//A/../b/, http://example.org:443//A/../b/",
    "http://example.org/@Ann/100%, http://example.org/@Ann/100%",
    "http://[::1]:80#a/b, http://[::1]/",
    "mailto:Ann@Example.org#a, mailto:Ann@Example.org#a"
  })
  void normalizesOnlyWhatKeepsTheMeaning(String url, String normal) {
    assertThat(Urls.normalize(url)).isEqualTo(normal);
  }

  @Test
  void walksOverFinishedRequestsOnlyOnce() throws Exception {
    try (SeenSet seen = SeenSet.open(dir)) {
      seen.offerAll(pages(0, 1000));
      for (Request request : claimAll(seen)) {
        seen.finish(request);
      }
    }
    try (Ledger ledger = new Ledger(dir.resolve("store"))) {
      ledger.db.setPerfLevel(PerfLevel.ENABLE_COUNT);
      ledger.db.getPerfContext().reset();
      ledger.enqueue(pages(1000, 1001));
      for (int i = 0; i < 100; i++) {
        assertThat(ledger.take() != null).isEqualTo(i == 0);
      }

      assertThat(ledger.db.getPerfContext().getInternalDeleteSkippedCount())
          .isLessThanOrEqualTo(1000);
    }
  }
}
