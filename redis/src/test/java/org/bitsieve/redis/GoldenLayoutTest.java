package org.bitsieve.redis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.testing.RedisServer;
import org.bitsieve.testing.RespClient;
import org.junit.jupiter.api.Test;

/** The Redis keys of format 1, as the commands that set them. Never write them again. */
class GoldenLayoutTest extends RedisTest {
  @Test
  void opensAFilterWithItsReplacementUnderWay() throws IOException {
    RedisServer server = own(RedisServer.start(dir));
    try (RespClient client = new RespClient(server.port())) {
      client.write(Files.readString(Path.of("src/test/resources/golden/shared.resp"), ISO_8859_1));
      assertThat(client.rest()).doesNotContain("-");
    }
    RedisFilters redis = connect(server.url());
    SharedBloomFilter filter = redis.open("golden");
    assertThat(present(filter, range(0, 8000))).isEqualTo(8000);
    assertThat(present(filter, range(-100_000, 0))).isEqualTo(277);
    assertThat(filter.mightContain("CLÉ")).isTrue();
    assertThat(filter.verify().keys()).isBetween(7900L, 8100L);

    filter.add(-1);
    redis.resume("golden", 1886078244801387205L).commit();
    assertThat(present(filter, range(7900, 8000)) + present(filter, range(-1, 0))).isEqualTo(101);
  }

  @Test
  void theMarkOfAPrimaryIsAFieldOfItsOwn() throws IOException {
    RedisServer server = own(RedisServer.start(dir));
    RedisFilters redis = connect(server.url());
    redis.create("f", 10, 0.01);
    assertThat(server.call("HEXISTS", "bitsieve:manifest:f", "marks")).isEqualTo("0");
    server.call("REPLICAOF", "NO", "ONE");
    redis.open("f").add(1);

    assertThat(server.call("HGET", "bitsieve:manifest:f", "marks")).isEqualTo("1");
  }

  @Test
  void aPlainFilterIsMarkedAsSuch() throws IOException {
    RedisServer server = own(RedisServer.start(dir));
    connect(server.url()).create("f", 10, 0.01);

    assertThat(server.call("HGET", "bitsieve:manifest:f", "source")).isEqualTo("plain");
  }

  @Test
  void readsAGuardsServersFingerprintAndClosedWrites() throws IOException {
    RedisServer server = own(RedisServer.start(dir));
    server.call(
        "HSET", "bitsieve:manifest:g", "servers", "-77 0 0 1\nabc def 127.0.0.1:1 - 127.0.0.1:2");
    server.call(
        "EVAL",
        "redis.call('XADD', 'bitsieve:closed:g', '*', 'k', '\\0\\0\\0\\1a\\0\\0\\0\\2bc')",
        "0");
    CacheGuard guard =
        own(
            CacheGuard.shared(sink -> {}, connect(server.url()).guardStore("g"))
                .fpp(1e-6)
                .audit(0)
                .start());
    guard.ready().join();

    assertThat(List.of("a", "b", "bc"))
        .filteredOn(key -> guard.get(key, () -> Optional.of(key)).isPresent())
        .containsExactly("a", "bc");
    assertThat(server.call("HGET", "bitsieve:manifest:g", "servers"))
        .matches("-?\\d+ 0 0 1\n\\w{40} \\w{40} 127.0.0.1:" + server.port());
    assertThat(server.call("HGET", "bitsieve:manifest:g", "source")).isEqualTo("94fb51b6ae29a730");
  }
}
