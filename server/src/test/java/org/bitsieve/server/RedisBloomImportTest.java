package org.bitsieve.server;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.bitsieve.testing.Mutations;
import org.bitsieve.testing.PublicData;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads a dump that RedisBloom itself made. */
class RedisBloomImportTest extends ServerTest {
  private JsonNode recorded;

  @BeforeEach
  void readRecording() throws IOException {
    recorded = new ObjectMapper().readTree(PublicData.file("redisbloom-bf-scandump.json").toFile());
  }

  private byte[] chunk(int index) {
    return Base64.getDecoder().decode(recorded.get("chunks").get(index).get("base64").asText());
  }

  private String load(int index, byte[] bytes) throws IOException {
    return client.call(
        "BF.LOADCHUNK", "f", recorded.get("chunks").get(index).get("iterator"), bytes);
  }

  private List<String> texts(String field) {
    return recorded.get(field).valueStream().map(JsonNode::asText).toList();
  }

  private void answersAsRecorded() throws IOException {
    assertThat(client.countPresent("f", texts("members"))).isEqualTo(1246);
    assertThat(client.call("BF.MEXISTS", "f", texts("non_members")).replaceAll("^\\*\\d+| :", ""))
        .isEqualTo(recorded.get("non_member_answers").asText());
    expect(
        "BF.INFO f -> *10 +Capacity :1500 +Size ... filters :4 ... inserted :1198 +Expansion rate :2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"PING", "SAVE"})
  void answersAsRedisBloomDidTakesNewItemsAndSurvivesARestart(String between) throws IOException {
    for (int i = 0; i < 5; i++) {
      assertThat(call("BF.EXISTS f A")).matches(i == 0 ? ":0" : ".*half restored.*");
      assertThat(load(i, chunk(i))).isEqualTo("+OK");
    }
    answersAsRecorded();
    call(between);
    restart();
    answersAsRecorded();

    expect("BF.ADD f A -> :0\nBF.MERGE g f -> -ERR cannot merge...");
    client.call("BF.MADD", "f", items(0, 20_000));
    call(between);
    restart();
    assertThat(client.countPresent("f", items(0, 20_000))).isEqualTo(20_000);
    assertThat(client.countPresent("f", texts("members"))).isEqualTo(1246);
    // The 5% that it was reserved with, and six standard deviations.
    assertThat(client.countPresent("f", items(-100_000, 0))).isLessThan(5420);
  }

  @Test
  void anImplausibleHeaderOrAStrayChunkIsRefused() throws IOException {
    ByteBuffer huge = ByteBuffer.wrap(chunk(0)).order(LITTLE_ENDIAN);
    assertThat(load(0, huge.putLong(20, 1L << 40).array())).isEqualTo("-ERR received bad data");
    assertThat(load(0, huge.putLong(28, 1L << 43).array())).contains("Insufficient memory");
    assertThat(load(0, Arrays.copyOf(chunk(0), 100))).isEqualTo("-ERR received bad data");
    load(0, chunk(0));
    load(1, chunk(1));
    assertThat(load(2, chunk(3))).startsWith("-ERR");
    assertThat(client.call("BF.LOADCHUNK", "f", 99_999, chunk(1))).startsWith("-ERR");
  }

  @Test
  void fuzzedHeadersGiveOnlyCleanReplies() throws IOException {
    Random random = new Random(5);
    int whole = 0;
    for (int i = 0; i < 500; i++) {
      call("DEL f");
      load(0, Mutations.of(chunk(0), random));
      for (int index = 1; index < 5; index++) {
        load(index, chunk(index));
      }
      whole += call("BF.INFO f").startsWith("*") ? 1 : 0;
      call("BF.ADD f x");
    }
    assertThat(whole).isBetween(10, 490);
    restart();
  }
}
