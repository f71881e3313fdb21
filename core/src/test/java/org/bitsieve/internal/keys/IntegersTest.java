package org.bitsieve.internal.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class IntegersTest {
  @Test
  void readsAnyTextAsTheJdkDoesWhereverItLies() {
    Random random = new Random(1);
    for (int i = 0; i < 30_000; i++) {
      byte[] text = new byte[24];
      for (int at = 0; at < text.length; at++) {
        text[at] =
            (byte) (random.nextInt(30) > 0 ? '0' + random.nextInt(10) : 33 + random.nextInt(223));
      }
      int offset = random.nextInt(12);
      int length = random.nextInt(text.length - offset);
      assertThat(orNull(() -> Integers.parse(text, offset, length, 0)))
          .isEqualTo(orNull(() -> Long.parseLong(new String(text, offset, length, US_ASCII))));
    }
  }

  private static Long orNull(Supplier<Long> parse) {
    try {
      return parse.get();
    } catch (IllegalArgumentException e) {
      return null;
    }
  }
}
