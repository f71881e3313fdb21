package org.bitsieve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.RemovableFilter;
import org.bitsieve.key.AddressType;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.key.KeyHasher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class AddressesTest {
  private static KeyHasher as(AddressType type) {
    return KeyHasher.DEFAULT.withType(type);
  }

  private static FilterSpec spec(Kind kind, AddressType type, int keys) {
    FilterSpec spec = FilterSpec.of(kind).withHasher(as(type));
    spec = kind == Kind.EXACT || kind == Kind.FUSE ? spec : spec.withKeys(keys);
    return kind == Kind.EXPIRING ? spec.withTtl(Duration.ofHours(1)) : spec;
  }

  private static Filter build(Kind kind, AddressType type, List<String> keys) throws IOException {
    try (FilterBuilder<Filter> builder = spec(kind, type, Math.max(100, keys.size())).builder()) {
      builder.add(ByteSlices.of(keys));
      return builder.finish();
    }
  }

  private static List<String> found(Filter filter, List<String> keys) {
    boolean[] answers = new boolean[keys.size()];
    filter.mightContain(keys, answers);
    return IntStream.range(0, keys.size()).filter(i -> answers[i]).mapToObj(keys::get).toList();
  }

  private static String form(AddressType type, String text) {
    byte[] key = text.getBytes(UTF_8);
    return new String(as(type).normalize(key, 0, key.length), UTF_8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "EMAIL | ` Ann@Example.COM ` | ann@example.com",
        "EMAIL | \u200Bann@example.com\u00A0 | ann@example.com",
        "EMAIL | Jose\u0301@example.com | jos\u00E9@example.com",
        "EMAIL | \uFF41nn\uFF20example.com | ann@example.com",
        "EMAIL | \"Doe, Ann\" <Ann@example.com> | ann@example.com",
        "EMAIL | Doe, Ann <ann@example.com> | ann@example.com",
        "EMAIL | ann@example.com (Ann) | ann@example.com",
        "EMAIL | MAILTO:ann+x%40example.com?subject=hi | ann+x@example.com",
        "EMAIL | o'neil@B\u00FCcher.example. | o'neil@xn--bcher-kva.example",
        "EMAIL | Bo <b@example.com>; a@example.com | a@example.com,b@example.com",
        "EMAIL | a@example.com Bo <b@example.com> | a@example.com,b@example.com",
        "EMAIL | \"a@example.com\", b@example.com (c@example.com) | a@example.com,b@example.com,c@example.com",
        "EMAIL | \"Bo @ Home\" <b@example.com> | b@example.com",
        "EMAIL | \"bo\"@example.com | bo@example.com",
        "DOMAIN | \"a@example.com\" <a@example.com> | example.com",
        "DOMAIN | example.com/@ann.b | example.com",
        "DOMAIN | Example.COM. | example.com",
        "DOMAIN | *.example.com | example.com",
        "DOMAIN | B\u00DCCHER\u3002example | xn--bcher-kva.example",
        "DOMAIN | fa\u00DF.de | xn--fa-hia.de",
        "DOMAIN | \u03B2\u03CC\u03BB\u03BF\u03C2.com | xn--nxasmm1c.com",
        "DOMAIN | HTTPS://user:pw@Example.com:8443/a?b=c@d#e | example.com",
        "DOMAIN | https://good.example\\@example.com/ | good.example",
        "DOMAIN | example.com/path | example.com",
        "DOMAIN | //example.com?x | example.com",
        "DOMAIN | Ann <ann@Example.com> | example.com",
        "DOMAIN | mailto:ann@example.com | example.com",
        "IP | 010.001.002.003 | 10.1.2.3",
        "IP | 203.0.113.9:443 | 203.0.113.9",
        "IP | 203.0.113.9/24 | 203.0.113.0/24",
        "IP | 203.0.113.0/255.255.255.0 | 203.0.113.0/24",
        "IP | 203.0.113.9/32 | 203.0.113.9",
        "IP | ::FFFF:203.0.113.9 | 203.0.113.9",
        "IP | ::ffff:cb00:7100/120 | 203.0.113.0/24",
        "IP | 2001:0DB8::0001 | 2001:db8:0:0:0:0:0:1",
        "IP | [2001:db8::1]:443 | 2001:db8:0:0:0:0:0:1",
        "IP | fe80::1%eth0 | fe80:0:0:0:0:0:0:1",
        "IP | 2001:db8::1/32 | 2001:db8:0:0:0:0:0:0/32"
      })
  void eachAddressHasOneForm(AddressType type, String text, String form) {
    assertThat(form(type, text)).isEqualTo(form);
    assertThat(form(type, form)).isEqualTo(form);
    if (!form.contains(",")) {
      assertThat(as(type).hash(text)).isEqualTo(as(type).hash(form));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "EMAIL | ann",
        "EMAIL | ann@",
        "EMAIL | @example.com",
        "EMAIL | a@b@example.com",
        "EMAIL | ann smith@example.com",
        "EMAIL | N/A",
        "EMAIL | a@example.com: Bo <b@example.com>",
        "DOMAIN | a@x.example, Bo <b@y.example>",
        "DOMAIN | ann.b/sales@x.example",
        "DOMAIN | example.com##.banner",
        "DOMAIN | N/A",
        "DOMAIN | a..example",
        "DOMAIN | two words",
        "DOMAIN | 42",
        "DOMAIN | https:///",
        "DOMAIN | a@x.example,b@y.example",
        "IP | 1.2.3",
        "IP | 1.2.3.256",
        "IP | 1.2.3.4/33",
        "IP | 1.2.3.4/255.0.255.0",
        "IP | example.com",
        "IP | 1::2::3",
        "IP | ::1/129",
        "IP | 42"
      })
  void otherTextIsRefusedWithItsPlace(AddressType type, String text) throws IOException {
    String good = type == AddressType.IP ? "::1" : "a@example.com";
    Filter filter = build(Kind.BLOOM, type, List.of(good));

    assertThatThrownBy(() -> found(filter, List.of(good, text)))
        .isInstanceOfSatisfying(InvalidKeyException.class, e -> assertThat(e.index()).isOne())
        .hasMessageContaining(text);
    assertThatThrownBy(() -> ((MutableFilter) filter).add(text))
        .isInstanceOf(InvalidKeyException.class);
  }

  @ParameterizedTest
  @EnumSource(
      names = {"BITMAP", "SHARDED"},
      mode = EnumSource.Mode.EXCLUDE)
  void everyKindFindsWhatAListedKeyCovers(Kind kind) throws IOException {
    check(
        kind,
        AddressType.IP,
        "203.0.113.0/24 198.51.100.7 2001:db8::/32 ::1",
        "203.0.113.9 203.0.113.128/25 ::ffff:198.51.100.7 2001:DB8:1::5 0::1",
        "203.0.112.0/23 198.51.100.8 2001:db9::1 0.0.0.1");
    check(
        kind,
        AddressType.DOMAIN,
        "ads.example Tracker.test.",
        "ads.example a.b.ADS.example https://x.tracker.test/a me@tracker.test",
        "example bads.example ads.example.org");
    check(
        kind,
        AddressType.EMAIL,
        "Ann@example.com b@example.com;c@example.com",
        "<ann@example.com> c@example.com x@example.com,b@example.com",
        "ann@mail.example.com x@example.com;y@example.com");
  }

  private static void check(
      Kind kind, AddressType type, String listed, String covered, String others)
      throws IOException {
    List<String> asked = List.of((covered + " " + others).split(" "));
    Filter built = build(kind, type, List.of(listed.split(" ")));
    for (Filter filter : List.of(built, Bitsieve.fromBytes(built.toByteArray()))) {
      assertThat(found(filter, asked)).containsExactly(covered.split(" "));
      assertThat(asked.stream().filter(filter::mightContain)).containsExactly(covered.split(" "));
    }
  }

  @Test
  void aBitmapHasNoType() {
    assertThatThrownBy(() -> FilterSpec.of(Kind.BITMAP).withHasher(as(AddressType.IP)).create())
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void laterKeysOfNewLengthsAreFound() throws IOException {
    Filter saved =
        Bitsieve.fromBytes(build(Kind.BLOOM, AddressType.IP, List.of("1.2.3.4")).toByteArray());
    BloomFilter blocks = (BloomFilter) saved;
    blocks.add("10.0.0.0/8");
    blocks.merge(build(Kind.BLOOM, AddressType.IP, List.of("192.168.0.0/16")));
    List<String> inside = List.of("1.2.3.4", "10.9.9.9", "192.168.3.4");

    assertThat(found(Bitsieve.fromBytes(blocks.toByteArray()), inside)).isEqualTo(inside);
  }

  @Test
  void removingABlockLeavesTheAddressesThatAreListed() throws IOException {
    RemovableFilter filter =
        (RemovableFilter) build(Kind.CUCKOO, AddressType.IP, List.of("10.0.0.0/8", "10.1.1.1"));

    assertThat(filter.remove("10.2.2.2")).isFalse();
    assertThat(filter.remove("10.0.0.0/8")).isTrue();
    assertThat(found(filter, List.of("10.2.2.2", "10.1.1.1"))).containsExactly("10.1.1.1");
  }

  /** The worst case: blocks of every length from 17 to 128, so each lookup asks for 112 keys. */
  @ParameterizedTest
  @EnumSource(names = {"BLOOM", "SCALABLE", "CUCKOO", "FUSE"})
  void aLookupOfManyKeysKeepsTheRate(Kind kind) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    Filter filter =
        build(
            kind,
            AddressType.IP,
            IntStream.range(0, 20_000)
                .mapToObj(i -> v6("2001", random) + "/" + (17 + i % 112))
                .distinct()
                .toList());
    List<String> outside = Stream.generate(() -> v6("2002", random)).limit(20_000).toList();

    assertThat(filter.health().fpp()).isEqualTo(0.01);
    assertThat(found(filter, outside).size())
        .isBetween(20, Fixtures.binomialCeiling(outside.size(), 0.01));
  }

  private static String v6(String start, SplittableRandom random) {
    return random
        .ints(7, 0, 1 << 16)
        .mapToObj(n -> ":" + Integer.toHexString(n))
        .reduce(start, String::concat);
  }

  @Test
  void anExactIndexAgreesWithArithmetic() throws IOException {
    SplittableRandom random = new SplittableRandom(2);
    int[][] blocks =
        Stream.generate(() -> new int[] {random.nextInt(), random.nextInt(8, 33)})
            .limit(300)
            .toArray(int[][]::new);
    Filter index =
        build(
            Kind.EXACT,
            AddressType.IP,
            Stream.of(blocks).map(block -> v4(block[0]) + "/" + block[1]).toList());
    List<Integer> asked =
        IntStream.range(0, 30_000)
            .mapToObj(i -> blocks[i % 300][0] ^ random.nextInt() >>> random.nextInt(32))
            .toList();

    assertThat(found(index, asked.stream().map(AddressesTest::v4).toList()))
        .isEqualTo(
            asked.stream()
                .filter(
                    ip ->
                        Stream.of(blocks)
                            .anyMatch(
                                block -> Integer.numberOfLeadingZeros(ip ^ block[0]) >= block[1]))
                .map(AddressesTest::v4)
                .toList())
        .hasSizeBetween(5000, 25_000);
  }

  private static String v4(int ip) {
    return (ip >>> 24) + "." + (ip >> 16 & 255) + "." + (ip >> 8 & 255) + "." + (ip & 255);
  }

  @ParameterizedTest
  @CsvSource({
    "as-ip.sieve, 10.1.2.3 203.0.113.9 198.51.100.7 2001:db8:5::1, 203.0.114.9",
    "as-domain.sieve, a.ads.example b\u00FCcher.example, example",
    "as-email.sieve, Jos\u00E9@example.com c@example.com, d@example.com"
  })
  void goldenFilesAnswerAsTheyDid(String file, String present, String absent) throws IOException {
    Filter filter = Bitsieve.verify(Path.of("src/test/resources/golden", file));

    assertThat(found(filter, List.of((present + " " + absent).split(" "))))
        .containsExactly(present.split(" "));
  }

  @Test
  void aGoldenStateKeepsItsColumns() throws IOException {
    ExactIndex state =
        Bitsieve.open(Path.of("src/test/resources/golden/columns.sieve"), ExactIndex.class);

    assertThat(state.hasher().shape()).hasToString("2 parts (order, customer)");
  }
}
