package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.redisson.Redisson;
import org.redisson.api.RBloomFilterNative;
import org.redisson.api.RedissonClient;
import org.redisson.config.Config;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** The Java clients that reach RedisBloom through Lua. */
class FrameworksTest extends ServerTest {
  @Test
  void redissonsNativeFilterWorks() {
    Config config = new Config();
    config
        .useSingleServer()
        .setAddress("redis://127.0.0.1:" + port())
        .setDatabase(2)
        .setRetryAttempts(0);
    RedissonClient redisson = Redisson.create(config);
    try {
      RBloomFilterNative<String> ids = redisson.getBloomFilterNative("ids");
      ids.init(1e-6, 1000);
      assertThat(ids.add("a")).isTrue();
      assertThat(ids.add(List.of("a", "b"))).containsExactly("b");
      assertThat(ids.exists(List.of("a", "b", "c"))).containsExactlyInAnyOrder("a", "b");
      assertThat(ids.count()).isEqualTo(2);
      assertThat(ids.getInfo().getCapacity()).isEqualTo(1000);
      assertThat(ids.expire(Duration.ofHours(1))).isTrue();
      assertThat(ids.expireIfNotSet(Duration.ofHours(2))).isFalse();
      assertThat(ids.remainTimeToLive()).isPositive();
      assertThat(ids.expire(Instant.ofEpochMilli(32503680000000L))).isTrue();
      assertThat(ids.getExpireTime()).isEqualTo(32503680000000L);
      assertThat(ids.clearExpire()).isTrue();
      assertThat(ids.sizeInMemory()).isGreaterThan(1000);
      assertThat(ids.touch()).isTrue();
      assertThat(ids.copy("copy")).isTrue();
      assertThat(ids.renamenx("copy")).isFalse();
      ids.rename("renamed");
      assertThat(redisson.getKeys().getKeys()).containsExactlyInAnyOrder("copy", "renamed");
      assertThat(ids.delete()).isTrue();
      assertThat(redisson.getBloomFilterNative("copy").exists("b")).isTrue();
    } finally {
      redisson.shutdown();
    }
  }

  @Test
  void springDataRedisWorksWithOneLineScripts() {
    RedisStandaloneConfiguration address = new RedisStandaloneConfiguration("127.0.0.1", port());
    address.setDatabase(5);
    LettuceConnectionFactory connections = new LettuceConnectionFactory(address);
    connections.start();
    try {
      StringRedisTemplate redis = new StringRedisTemplate(connections);
      List<String> key = List.of("ids");
      RedisScript<Boolean> add =
          RedisScript.of("return redis.call('BF.ADD', KEYS[1], ARGV[1])", Boolean.class);
      RedisScript<Long> exists =
          RedisScript.of("return redis.call('BF.EXISTS', KEYS[1], ARGV[1])", Long.class);
      assertThat(
              redis.execute(
                  RedisScript.of(
                      "return redis.call('BF.RESERVE', KEYS[1], ARGV[1], ARGV[2])", String.class),
                  key,
                  "1e-6",
                  "1000"))
          .isEqualTo("OK");
      assertThat(redis.execute(add, key, "é")).isTrue();
      assertThat(redis.execute(add, key, "é")).isFalse();
      Object added =
          redis.execute(
              RedisScript.of("return redis.call('BF.MADD', KEYS[1], unpack(ARGV))", List.class),
              key,
              "é",
              "b");
      assertThat(added).isEqualTo(List.of(0L, 1L));
      assertThat(redis.execute(exists, key, "b")).isOne();
      assertThat(redis.execute(exists, key, "c")).isZero();
      assertThat(redis.expire("ids", Duration.ofHours(1))).isTrue();
      assertThat(redis.hasKey("ids")).isTrue();
      assertThat(redis.delete("ids")).isTrue();
    } finally {
      connections.destroy();
    }
  }
}
