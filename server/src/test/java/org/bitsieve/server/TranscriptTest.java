package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bitsieve.testing.PublicData;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays what RedisBloom itself answered. */
class TranscriptTest extends ServerTest {
  /** The lines whose replies differ, each for a reason that docs/server.md gives. */
  private static final Map<String, String> DIFFERENCES =
      Map.of(
          "bf-reserve BF.RESERVE b 0.01 1073741825", "-ERR Insufficient memory.*",
          "cf-reserve CF.RESERVE c 1073741825", "-ERR Insufficient memory.*",
          "cf-insert CF.INSERTNX c CAPACITY 1073741825 ITEMS item-x", "-ERR Insufficient memory.*",
          "cf-full CF.ADD a item-x", "(:1|#t)\r\n",
          "cf-full CF.INSERT a ITEMS item-x item-y", "\\*2\r\n((:1|#t)\r\n){2}",
          "cf-full CF.COUNT a item-x", ":6\r\n",
          "cf-full CF.INFO b", ".*filters\r\n:1\r\n\\+Number of items inserted\r\n:5\r\n.*");

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void repliesAsRedisBloomDid(int protocol) throws IOException {
    call("HELLO " + protocol);
    String lastCase = "";
    Set<String> differing = new HashSet<>();
    for (String line : Files.readAllLines(PublicData.file("redisbloom-transcripts.jsonl"))) {
      JsonNode recorded = new ObjectMapper().readTree(line);
      if (!recorded.get("case").asText().equals(lastCase)) {
        lastCase = recorded.get("case").asText();
        assertThat(call("FLUSHALL")).isEqualTo("+OK");
      }
      List<String> words = recorded.get("cmd").valueStream().map(JsonNode::asText).toList();
      client.send(words);
      String reply = client.reply().replaceAll("Size\r\n:\\d+", "Size\r\n:?");
      String name = lastCase + " " + String.join(" ", words);
      if (!reply.equals(recorded.get("resp" + protocol).asText())
          && DIFFERENCES.containsKey(name)) {
        assertThat(reply).as(name).matches("(?s)" + DIFFERENCES.get(name));
        differing.add(name);
      } else {
        assertThat(reply).as(name).isEqualTo(recorded.get("resp" + protocol).asText());
      }
    }
    assertThat(differing).isEqualTo(DIFFERENCES.keySet());
  }
}
