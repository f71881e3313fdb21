package org.bitsieve.server;

import static org.assertj.core.api.Assertions.assertThat;

import org.bitsieve.server.cache.LruMap;
import org.junit.jupiter.api.Test;

class LruMapTest {
  private final LruMap<Integer, String> map = new LruMap<>(6, String::length);

  @Test
  void dropsTheLeastRecentlyUsedUntilTheRestFit() {
    map.put(1, "aa");
    map.put(2, "bb");
    assertThat(map.put(3, "cc")).isFalse();
    assertThat(map.get(1)).isEqualTo("aa");

    assertThat(map.put(4, "ddd")).isTrue();
    assertThat(map.values()).containsExactly("aa", "ddd");
  }

  @Test
  void aReplacedOrRemovedValueFreesItsSpace() {
    map.put(1, "aaaa");
    assertThat(map.put(1, "bbbb")).isFalse();
    assertThat(map.removeIf((key, value) -> key == 2)).isFalse();
    assertThat(map.removeIf((key, value) -> key == 1)).isTrue();

    assertThat(map.put(2, "cccccc")).isFalse();
    assertThat(map.values()).containsExactly("cccccc");
  }
}
