package org.bitsieve.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bitsieve.server.resp.Limits;
import org.bitsieve.server.resp.RequestReader;
import org.bitsieve.server.resp.RespException;
import org.bitsieve.server.resp.RespRequest;
import org.bitsieve.testing.Mutations;
import org.junit.jupiter.api.Test;

class RequestReaderTest {
  private static final byte[] SAMPLE =
      "*3\r\n$6\r\nBF.ADD\r\n$0\r\n\r\n$2\r\n\r\n\r\n\r\n*0\r\nECHO \"a\\x41\\n\" 'b c'\n*1\r\n$4\r\nPING\r\n"
          .getBytes(US_ASCII);

  @Test
  void readsArraysAndInlineLines() {
    assertThat(read(SAMPLE, () -> 1)).containsExactly("BF.ADD||\r\n", "ECHO|aA\n|b c", "PING");
  }

  @Test
  void fuzzedBytesReadTheSameHoweverTheyArrive() {
    Random random = new Random(3);
    int broken = 0;
    for (int i = 0; i < 100_000; i++) {
      byte[] bytes = Mutations.of(SAMPLE, random);
      List<String> whole = read(bytes, () -> bytes.length);
      assertThat(read(bytes, () -> 1 + random.nextInt(9))).isEqualTo(whole);
      broken += whole.toString().contains("Protocol error") ? 1 : 0;
    }
    assertThat(broken).isBetween(10_000, 90_000);
  }

  private static List<String> read(byte[] bytes, IntSupplier step) {
    RequestReader reader = new RequestReader();
    List<String> requests = new ArrayList<>();
    try {
      for (int at = 0, length; at < bytes.length; at += length) {
        length = Math.min(step.getAsInt(), bytes.length - at);
        reader.append(Unpooled.wrappedBuffer(bytes, at, length));
        for (RespRequest request; (request = reader.next(Limits.BYTES)) != null; ) {
          requests.add(
              IntStream.range(0, request.size())
                  .mapToObj(request::text)
                  .collect(Collectors.joining("|")));
        }
      }
    } catch (RespException refusal) {
      requests.add(refusal.reply());
    }
    return requests;
  }
}
