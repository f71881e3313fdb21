package org.bitsieve.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.RedisClient;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SharedBloomFilterTest extends RedisTest {
  private RedisServer server;
  private RedisFilters redis;

  @BeforeEach
  void start() throws IOException {
    server = own(RedisServer.start(dir));
    redis = connect(server.url());
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.01, 0.002, 1e-5, 1e-8})
  void isTheLocalFilterBitForBit(double fpp) throws IOException {
    SharedBloomFilter shared = create(redis, "a {name} \" ]] \r\n", 30_000, fpp);
    BloomFilter local = BloomFilter.create(30_000, fpp);
    long[] keys = IntStream.range(0, 25_000).mapToLong(i -> i % 20_000).toArray();
    boolean[][] answers = new boolean[4][40_000];
    shared.add(keys, answers[0]);
    local.add(keys, answers[1]);
    assertThat(shared.add("text")).isEqualTo(local.add("text"));
    shared.mightContain(range(0, 40_000), answers[2]);
    local.mightContain(range(0, 40_000), answers[3]);

    assertThat(answers[0]).isEqualTo(answers[1]);
    assertThat(answers[2]).isEqualTo(answers[3]);
    assertThat(shared.mightContain("17")).isTrue();
    assertThat(shared.health()).isEqualTo(local.health()).isEqualTo(shared.verify());
    shared.save(dir.resolve("shared"));
    local.save(dir.resolve("local"));
    assertThat(dir.resolve("shared")).hasSameBinaryContentAs(dir.resolve("local"));
  }

  @RepeatedTest(20)
  void ofClientsThatRaceOneCreatesTheFilterAndOneIsToldAKeyIsNew() throws Exception {
    AtomicIntegerArray toldNew = new AtomicIntegerArray(5000);
    Callable<Boolean> creator =
        () -> {
          try {
            connect(server.url()).create("f", 5000, 1e-9);
            return true;
          } catch (IllegalStateException lost) {
            assertThat(lost).hasMessageMatching(".*(already exists|being made).*");
            return false;
          }
        };
    assertThat(together(Collections.nCopies(5, creator))).containsOnlyOnce(true);
    Callable<Void> client =
        () -> {
          SharedBloomFilter filter = connect(server.url()).open("f");
          boolean[] isNew = new boolean[50];
          for (int from = 0; from < 5000; from += 50) {
            filter.add(range(from, from + 50), isNew);
            for (int i = 0; i < 50; i++) {
              toldNew.addAndGet(from + i, isNew[i] ? 1 : 0);
            }
          }
          return null;
        };
    together(Collections.nCopies(5, client));

    assertThat(IntStream.range(0, 5000).map(toldNew::get).distinct()).containsExactly(1);
    assertThat(redis.open("f").health().keys()).isBetween(4900L, 5100L);
  }

  @Test
  void refusesKeysPastItsSharedCapacity() {
    SharedBloomFilter one = create(redis, "f", 5000, 0.01);
    SharedBloomFilter other = connect(server.url()).open("f");
    one.add(range(0, 3000), new boolean[3000]);
    other.add(range(3000, 5000), new boolean[2000]);

    assertThatThrownBy(() -> one.add(range(5000, 9000), new boolean[4000]))
        .isInstanceOfSatisfying(
            FilterFullException.class,
            full ->
                assertThat(present(one, range(5000, 5001 + full.index()))).isEqualTo(full.index()));
    assertThatThrownBy(() -> other.add(range(9000, 9900), new boolean[900]))
        .isInstanceOf(FilterFullException.class);
    assertThat(other.add(7)).isFalse();
    assertThat(other.verify().currentFpp()).isLessThanOrEqualTo(0.01);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DEL", "PEXPIRE", "FLUSHALL"})
  void aLostPieceIsNeverAbsentEvenAfterAdds(String how) throws IOException {
    SharedBloomFilter filter = create(redis, "f", 100_000, 0.01);
    filter.add(range(0, 300), new boolean[300]);
    String piece = server.call("KEYS", "bitsieve:{*:3}*");
    switch (how) {
      case "DEL" -> server.call(how, piece);
      case "PEXPIRE" -> server.call(how, piece, "1");
      default -> server.call(how);
    }
    Programs.await("the loss", () -> server.call("EXISTS", piece).equals("0"));

    assertThatThrownBy(() -> filter.add(range(0, 1000), new boolean[1000]))
        .isInstanceOf(FilterUnavailableException.class);
    assertThatThrownBy(filter::verify).isInstanceOf(FilterUnavailableException.class);
    int unknown = 0;
    for (long key = 0; key < 300; key++) {
      try {
        assertThat(filter.mightContain(key)).isTrue();
      } catch (FilterUnavailableException e) {
        unknown++;
      }
    }
    assertThat(unknown).isPositive();
  }

  @Test
  void evictionGivesErrors() throws IOException {
    SharedBloomFilter filter = create(redis, "f", 5_000_000, 0.01);
    filter.add(range(0, 1000), new boolean[1000]);
    server.call("CONFIG", "SET", "maxmemory-policy", "allkeys-random", "maxmemory", "4mb");
    Programs.await("eviction", () -> !server.call("INFO", "stats").contains("evicted_keys:0"));

    assertThatThrownBy(() -> present(filter, range(0, 1000)))
        .isInstanceOf(FilterUnavailableException.class);
  }

  @Test
  void aFilterThatIsCreatedAgainEmptyDoesNotAnswerForTheLostOne() throws IOException {
    SharedBloomFilter old = create(redis, "f", 1000, 0.01);
    old.add(1);
    server.call("DEL", "bitsieve:manifest:f");
    assertThatThrownBy(() -> redis.create("f", 1000, 0.01))
        .hasMessageContaining("lost its manifest");
    server.call("FLUSHALL");
    assertThatThrownBy(() -> redis.open("f")).isInstanceOf(FilterUnavailableException.class);
    redis.create("f", 1000, 0.01);

    assertThatThrownBy(() -> old.mightContain(1)).hasMessageContaining("created empty");
    redis.publish("f", file(1000, range(0, 5)), RedisFilters.Adds.PROTECT);
    assertThat(old.mightContain(1)).isTrue();
    redis.delete("f");
    assertThat(server.call("DBSIZE")).isEqualTo("0");
  }

  @Test
  void aProgramCannotCreateItsFilterAtEveryStart() throws IOException {
    create(redis, "f", 1000, 0.01).add(1);

    assertThatThrownBy(() -> connect(server.url()).create("f", 1000, 0.01))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("already exists", "open");
    assertThat(redis.open("f").mightContain(1)).isTrue();
    server.crash();
    assertThatThrownBy(() -> connect(server.url()).open("f"))
        .isInstanceOf(FilterUnavailableException.class)
        .hasMessageContaining("is gone");
  }

  @Test
  void aLostConnectionIsAnError() throws IOException {
    redis.create("f", 1000, 0.01);
    SharedBloomFilter filter = openWithShortTimeout(server.url() + "?timeout=2s");
    server.close();

    assertThatThrownBy(() -> filter.mightContain(1)).isInstanceOf(FilterUnavailableException.class);
    assertThatThrownBy(() -> connect(server.url()).open("f"))
        .isInstanceOf(FilterUnavailableException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {100_000_000, 12_000_000})
  void aFilterThatDoesNotFitInMemoryIsRefusedAndLeavesNothing(int capacity) throws IOException {
    server.call("SETRANGE", "other", "12000000", "x");
    server.call("CONFIG", "SET", "maxmemory", "20mb");

    assertThatThrownBy(() -> redis.create("f", capacity, 0.01)).hasMessageContaining("maxmemory");
    assertThat(server.call("KEYS", "*")).isEqualTo("other");
    assertThat(server.call("SET", "another", "x")).isEqualTo("OK");
  }

  @Test
  void noCommandHasMoreArgumentsThanHostedServicesAllow() throws IOException {
    SharedBloomFilter filter = create(redis, "f", 5000, 0.01);
    server.call("CONFIG", "SET", "slowlog-log-slower-than", "0", "slowlog-max-len", "10000");
    filter.add(range(0, 4000), new boolean[4000]);
    present(filter, range(0, 8000));

    // The log shows 31 arguments, and counts the rest.
    assertThat(
            Pattern.compile("\\((\\d+) more arguments")
                .matcher(server.call("SLOWLOG", "GET", "-1"))
                .results()
                .mapToInt(more -> 31 + Integer.parseInt(more.group(1)))
                .max()
                .orElseThrow())
        .isBetween(1000, 3999);
  }

  @Test
  void takesEightHundredMillionKeysInSmallPieces() throws IOException {
    SharedBloomFilter filter = create(redis, "f", 800_000_000, 0.01);
    filter.add(range(0, 10_000), new boolean[10_000]);

    assertThat(present(filter, range(0, 20_000))).isEqualTo(10_000);
    assertThat(filter.health().bytes()).isGreaterThan(900L << 20);
    assertThat(
            Long.parseLong(server.call("MEMORY", "USAGE", server.call("KEYS", "bitsieve:{*:0}*"))))
        .isLessThan(1_100_000);
  }

  @Test
  void usesTheCallersClientAndLeavesItOpen() {
    RedisClient client = own(RedisClient.create(server.url()));
    try (RedisFilters mine = RedisFilters.of(client)) {
      mine.create("f", 10, 0.01, KeyHasher.DEFAULT.withIgnoreCase(true));
      mine.open("f").add(List.of("A"), new boolean[1]);
    }

    assertThat(redis.open("f").mightContain("a")).isTrue();
    assertThat(client.connect().sync().ping()).isEqualTo("PONG");
  }

  @Test
  void isMergedIntoALocalFilterOnceItIsDownloaded() {
    SharedBloomFilter shared = create(redis, "f", 100, 0.01);
    BloomFilter local = BloomFilter.create(100, 0.01);
    shared.add(7);

    assertThatThrownBy(() -> local.merge(shared))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("download it");
    local.merge(shared.download(Workspace.defaults()));
    assertThat(local.mightContain(7)).isTrue();
  }
}
