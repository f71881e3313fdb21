package org.bitsieve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.deserialized;
import static org.bitsieve.Fixtures.serialized;

import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.cuckoo.CuckooFilter;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.fuse.FuseFilter;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;

/** Keys given as the values and collections that programs have. */
class JavaValuesTest {
  private enum Region {
    EU {
      @Override
      public String toString() {
        return "Europe";
      }
    },
    US
  }

  private record Person(long id, Region region) {}

  @Test
  void eachValueHasOneText() {
    ZonedDateTime tokyo = ZonedDateTime.parse("2027-01-01T08:00+09:00[Asia/Tokyo]");
    Map<Object, String> texts =
        Map.of(
            Region.EU,
            "EU",
            true,
            "true",
            BigInteger.ONE.shiftLeft(64).negate(),
            "-18446744073709551616",
            tokyo,
            "2026-12-31T23:00:00Z",
            tokyo.toOffsetDateTime(),
            "2026-12-31T23:00:00Z",
            tokyo.toInstant(),
            "2026-12-31T23:00:00Z",
            tokyo.toLocalDate(),
            "2027-01-01",
            tokyo.toLocalDateTime(),
            "2027-01-01T08:00",
            tokyo.getZone(),
            "Asia/Tokyo",
            Duration.ofMinutes(90),
            "PT1H30M");

    texts.forEach((value, text) -> assertThat(Key.of(value)).asString(UTF_8).isEqualTo(text));
    assertThatThrownBy(() -> Key.of(1.5)).hasMessageContaining("Double");
  }

  @Test
  void addsCollectionsAndArrays() {
    MutableFilter filter = BloomFilter.create(100, 1e-9);

    assertThat(filter.addAll(Set.of("a", 1, BigInteger.TWO))).isEqualTo(3);
    assertThat(filter.addAll(new String[] {"a", "b", "b"})).isEqualTo(1);
    assertThat(filter.addAll(new int[] {1, 2, 3})).isEqualTo(1);
    assertThat(filter.addAll(new byte[][] {{'3'}, {'c'}})).isEqualTo(1);
    assertThatThrownBy(() -> filter.addAll(Arrays.asList('d', null)))
        .hasMessageContaining("index 1");
    assertThat(List.of("a", "b", "c", "d", "1", "2", "3")).allMatch(filter::mightContain);
  }

  @Test
  @SuppressWarnings("unchecked")
  void aViewTakesObjectsAndIsASerializablePredicate() throws Exception {
    List<Person> all =
        List.of(new Person(1, Region.EU), new Person(1, Region.US), new Person(2, Region.EU));
    CuckooFilter filter = CuckooFilter.create(100, 1e-9);
    var people = filter.keyedBy((Person p) -> Key.of(p.id(), p.region()));
    people.add(all.get(0));
    people.addAll(all.subList(1, 3));
    people.remove(all.get(1));
    Predicate<Person> copy = (Predicate<Person>) deserialized(serialized(people));

    assertThat(all.stream().filter(copy)).containsExactly(all.get(0), all.get(2));
    assertThat(filter.mightContain(Key.of("2", "EU"))).isTrue();
  }

  @Test
  void theFixedKindsAndSetOperationsTakeText() throws IOException {
    List<String> words = IntStream.range(0, 10_000).mapToObj(i -> "é" + i % 6000).toList();
    List<String> distinct = new ArrayList<>();
    try (SetOperation operation =
        SetOperation.distinct(
            KeyHasher.DEFAULT, Workspace.defaults(), SetOperation.Sink.ofText(distinct::add))) {
      operation.add("é0");
      operation.addAll(words);
      operation.finish();
    }

    assertThat(distinct).isEqualTo(words.subList(0, 6000));
    for (Filter filter : List.of(FuseFilter.of(words, 0.001), ExactIndex.of(words.toArray()))) {
      assertThat(words).allMatch(filter::mightContain);
      assertThat(filter.health().keys()).isEqualTo(6000);
    }
  }
}
