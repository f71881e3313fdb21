package org.bitsieve.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.bitsieve.server.keyspace.OwnDump;
import org.bitsieve.testing.Mutations;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DumpTest extends ServerTest {
  @SuppressWarnings("ArrayRecordComponent")
  private record Chunk(long iterator, byte[] bytes) {}

  private Chunk scan(String family, long iterator) throws IOException {
    client.send(family + ".SCANDUMP", "from", iterator);
    String[] parts = client.reply().split("\r\n", 4);
    byte[] bytes = parts[3].substring(0, Math.max(0, parts[3].length() - 2)).getBytes(ISO_8859_1);
    return new Chunk(Long.parseLong(parts[1].substring(1)), bytes);
  }

  private List<Chunk> dump(String family) throws IOException {
    List<Chunk> chunks = new ArrayList<>();
    for (Chunk chunk = scan(family, 0); chunk.iterator != 0; chunk = scan(family, chunk.iterator)) {
      chunks.add(chunk);
      client.call(family + ".ADD", "from", "meanwhile" + chunks.size());
    }
    return chunks;
  }

  private String load(String family, Chunk chunk) throws IOException {
    return client.call(family + ".LOADCHUNK", "to", chunk.iterator, chunk.bytes);
  }

  @ParameterizedTest
  @CsvSource({"BF, BF.RESERVE from 0.01 13000000", "CF, CF.RESERVE from 14000000"})
  void aHalfRestoredFilterAnswersOnlyErrorsAndCanBeFinishedAfterARestart(
      String family, String reserve) throws IOException {
    memory = 128 << 20;
    restart();
    call(reserve);
    client.call(family + ".INSERT", "from", "ITEMS", items(0, 1000));
    List<Chunk> chunks = dump(family);
    assertThat(chunks).hasSize(4);
    for (int i : new int[] {0, 3, 3, 1}) {
      assertThat(load(family, chunks.get(i))).isEqualTo("+OK");
      call(i == 3 ? "SAVE" : "PING");
    }
    restart();
    for (String command : List.of(".EXISTS to item1", ".ADD to x", ".INFO to", ".SCANDUMP to 0")) {
      assertThat(call(family + command)).contains("half restored");
    }
    assertThat(load(family, dump(family).get(2))).startsWith("-");
    assertThat(load(family, chunks.get(2))).isEqualTo("+OK");
    restart();
    assertThat(client.call(family + ".MEXISTS", "to", items(0, 1000))).doesNotContain(":0");
    assertThat(call(family + ".INFO to")).contains("inserted :1001");
    assertThat(call(family + ".ADD to more")).isEqualTo(":1");
  }

  @Test
  void aDumpThatTheServerForgotIsAnErrorNotAnEnd() throws IOException {
    call("BF.RESERVE from 0.01 13000000");
    long iterator = scan("BF", 1).iterator;
    restart();
    assertThat(call("BF.SCANDUMP from " + iterator)).contains("lapsed");
  }

  /** Half of these get a right checksum again, to reach the readers behind it. */
  @ParameterizedTest
  @ValueSource(strings = {"BF", "CF"})
  void fuzzedChunksAreRefusedOrMakeAWholeFilter(String family) throws IOException {
    client.call(family + ".INSERT", "from", "CAPACITY", 20, "ITEMS", items(0, 10));
    List<Chunk> chunks = dump(family);
    byte[] real = chunks.get(1).bytes;
    Random random = new Random(2);
    for (int i = 0; i < 400; i++) {
      byte[] content = Mutations.of(Arrays.copyOfRange(real, 32, real.length), random);
      byte[] chunk =
          i % 2 == 0 ? Mutations.of(real, random) : OwnDump.chunk(1, 0, content.length, content);
      call("DEL to");
      load(family, chunks.get(0));
      boolean taken = load(family, new Chunk(2, chunk)).equals("+OK");
      assertThat(call(family + ".EXISTS to item1")).matches(taken ? ":1" : ".*half restored.*");
      call(family + ".INFO to");
    }
    restart();
  }
}
