package org.bitsieve.exact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.key.ByteSlices;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  private static byte[] key(int i) {
    return ("k".repeat(i % 50) + i).getBytes(UTF_8);
  }

  private static int add(KeyTable table, long hash, byte[] key) {
    return table.add(hash, key, 0, key.length, 0);
  }

  private static int find(KeyTable table, long hash, byte[] key) {
    return table.find(hash, key, 0, key.length);
  }

  @Test
  void keepsKeysWithOneHashApartAndInTheirOrder() throws IOException {
    KeyTable table = new KeyTable(new Pages(1 << 20), 1 << 20, 1);
    for (int i = 0; i < 3000; i++) {
      table.setWord(add(table, Mix.scramble(i % 100), key(i)), 0, i);
    }
    List<Long> visited = new ArrayList<>();
    table.forEach(entry -> visited.add(table.word(entry, 0)));

    assertThat(visited).isEqualTo(LongStream.range(0, 3000).boxed().toList());
    for (int i = 0; i < 3000; i++) {
      assertThat(table.word(find(table, Mix.scramble(i % 100), key(i)), 0)).isEqualTo(i);
    }
    assertThat(find(table, Mix.scramble(0), key(3000))).isEqualTo(KeyTable.ABSENT);
  }

  @Test
  void refusesKeysPastItsBudgetAndKeepsTheOthers() {
    int budget = 1 << 16;
    KeyTable table = new KeyTable(new Pages(budget), budget, 0);
    int taken = 0;
    long bytes = 0;
    for (; add(table, Mix.scramble(taken), key(taken)) != KeyTable.ABSENT; taken++) {
      bytes += key(taken).length + 2L * Long.BYTES;
    }

    assertThat(bytes).isBetween(budget / 3L, (long) budget);
    assertThat(table.size()).isEqualTo(taken);
    assertThat(
            IntStream.rangeClosed(0, taken)
                .filter(i -> find(table, Mix.scramble(i), key(i)) == KeyTable.ABSENT))
        .containsExactly(taken);
  }

  @Test
  void takesAFirstKeyOfAnySize() {
    KeyTable table = new KeyTable(new Pages(0), 0, 0);
    byte[] large = new byte[1 << 20];

    assertThat(table.keyLength(add(table, 1, large))).isEqualTo(large.length);
  }

  @Test
  void otherThreadsSeeOnlyWhatWasPublished() {
    KeyTable table = new KeyTable(new Pages(1 << 20), 1 << 20, 0);
    int first = add(table, 1, "a".getBytes(UTF_8));
    table.publish();
    add(table, 1, "b".getBytes(UTF_8));
    int[] entries = new int[2];

    assertThat(table.findAll(new long[] {1, 1}, ByteSlices.of(List.of("a", "b")), entries))
        .isEqualTo(1);
    assertThat(entries).containsExactly(first, KeyTable.ABSENT);
  }
}
