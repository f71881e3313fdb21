package org.bitsieve.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.BooleanListOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import io.lettuce.core.protocol.ProtocolVersion;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bitsieve.server.command.Commands;
import org.bitsieve.server.config.ServerSettings;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.AbstractTransaction;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.UnifiedJedis;

class RealClientsTest extends ServerTest {
  @ParameterizedTest
  @EnumSource(names = {"RESP2", "RESP3"})
  void jedisWorksUnchanged(RedisProtocol protocol) throws IOException {
    password = "open sesame";
    restart();
    try (UnifiedJedis jedis =
        redis.clients.jedis.RedisClient.builder()
            .hostAndPort("127.0.0.1", port())
            .clientConfig(
                DefaultJedisClientConfig.builder()
                    .protocol(protocol)
                    .password(password)
                    .clientName("shop")
                    .timeoutMillis(60_000)
                    .build())
            .build()) {
      assertThat(jedis.bfReserve("ids", 1e-6, 1000)).isEqualTo("OK");
      assertThat(jedis.bfMAdd("ids", "a", "b", "a")).containsExactly(true, true, false);
      assertThat(jedis.bfInfo("ids")).containsEntry("Number of items inserted", 2L);
      assertThat(jedis.cfInsertNx("carts", "a", "a")).containsExactly(true, false);
      assertThat(jedis.cfDel("carts", "a")).isTrue();
      for (Map.Entry<Long, byte[]> chunk = jedis.bfScanDump("ids", 0);
          chunk.getKey() != 0;
          chunk = jedis.bfScanDump("ids", chunk.getKey())) {
        jedis.bfLoadChunk("copy", chunk.getKey(), chunk.getValue());
      }
      try (AbstractTransaction transaction = jedis.multi()) {
        transaction.bfAdd("copy", "c");
        transaction.bfMExists("copy", "a", "c", "d");
        assertThat(transaction.exec()).containsExactly(true, List.of(true, true, false));
      }
      assertThat(jedis.keys("c*")).containsExactlyInAnyOrder("carts", "copy");
    }
  }

  @ParameterizedTest
  @EnumSource
  void lettuceWorksUnchanged(ProtocolVersion protocol) throws IOException {
    password = "open sesame";
    restart();
    try (RedisClient lettuce =
        RedisClient.create(
            RedisURI.Builder.redis("127.0.0.1", port()).withPassword(password).build())) {
      lettuce.setOptions(ClientOptions.builder().protocolVersion(protocol).build());
      StatefulRedisConnection<String, String> connection = lettuce.connect();
      ProtocolKeyword add = () -> "BF.MADD".getBytes(US_ASCII);
      assertThat(
              connection
                  .sync()
                  .dispatch(
                      add,
                      new BooleanListOutput<>(StringCodec.UTF8),
                      new CommandArgs<>(StringCodec.UTF8).addKey("ids").addValues("é", "é")))
          .containsExactly(true, false);
      assertThat(connection.sync().expire("ids", 100)).isTrue();
      assertThat(connection.sync().scan().getKeys()).containsExactly("ids");
      assertThat(connection.sync().configGet("append*")).containsEntry("appendfsync", "always");
      assertThat(connection.sync().command()).hasSize(Commands.all().size());
    }
  }

  @Test
  void redisCliWorksOverTls() throws IOException {
    assertThat(cli("-3", "BF.ADD", "ids", "a")).isEqualTo("(true)");
    tls = new ServerSettings.Tls(dir.resolve("cert.pem"), dir.resolve("key.pem"));
    Programs.selfSign(tls.certificate(), tls.key());
    restart();
    assertThat(cli("--tls", "--cacert", tls.certificate().toString(), "BF.EXISTS", "ids", "a"))
        .isEqualTo("1");
    assertThat(cli("BF.EXISTS", "ids", "a")).contains("Error");
  }

  private String cli(String... arguments) throws IOException {
    List<String> command = new ArrayList<>(List.of(Programs.find("redis-cli"), "-p", "" + port()));
    command.addAll(List.of(arguments));
    return Programs.output(command);
  }
}
