package org.bitsieve.key;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.dynatrace.hash4j.hashing.Hashing;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KeyHasherTest {
  private static final KeyHasher PLAIN = KeyHasher.DEFAULT;
  private static final KeyHasher LOOSE = PLAIN.withTrim(true).withIgnoreCase(true);

  @Property(seed = "1")
  void anIntegerIsItsTextButNotItsBytes(@ForAll long value) {
    byte[] bytes = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(value).array();

    assertThat(PLAIN.hash(Long.toString(value))).isEqualTo(PLAIN.hash(value));
    assertThat(PLAIN.hash(bytes, 0, 8)).isNotEqualTo(PLAIN.hash(value));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-",
        "042",
        "00",
        "+7",
        "-0",
        "-07",
        "4 ",
        " 4",
        "1.0",
        "٤",
        "9223372036854775808",
        "-9223372036854775809",
        "9999999999999999999",
        "18446744073709551616",
        "18446744073709551658"
      })
  void otherTextIsHashedAsBytes(String text) {
    assertThat(PLAIN.hash(text))
        .isEqualTo(Hashing.xxh3_64(2_977_242_718L).hashBytesToLong(text.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({"TITLE, title", "ΟΔΟΣ, οδος", "Ⱟ, ⱟ", "Ⱥ, ⱥ", "K, k", "ẞ, ß", "𐐀, 𐐨", "ꭰ, Ꭰ"})
  void foldsCaseWhateverTheJdk(String one, String other) {
    assertThat(LOOSE.hash(one)).isEqualTo(LOOSE.hash(other));
    assertThat(PLAIN.hash(one)).isNotEqualTo(PLAIN.hash(other));
  }

  @Test
  void foldsWithoutRegardToLanguage() {
    assertThat(List.of(LOOSE.hash("I"), LOOSE.hash("ı"), LOOSE.hash("İ"))).doesNotHaveDuplicates();
  }

  @Test
  void trimsEachField() {
    byte[] loose = Key.of("\u00A0 Ann\t", " 7\u3000");

    assertThat(LOOSE.normalize(loose, 0, loose.length)).isEqualTo(Key.of("ann", 7));
    assertThat(LOOSE.hash("a b")).isNotEqualTo(LOOSE.hash("ab"));
    assertThat(LOOSE.hash("  ")).isEqualTo(PLAIN.hash(""));
  }

  @Test
  void leavesBytesThatAreNotTextAlone() {
    byte[] bytes = HexFormat.of().parseHex("a0c181e080a0f8888080c3");

    assertThat(LOOSE.normalize(bytes, 0, bytes.length)).isEqualTo(bytes);
  }

  @Property(seed = "1")
  void normalizingTwiceChangesNothing(@ForAll String text, @ForAll byte[] junk) {
    for (byte[] key : List.of(text.getBytes(UTF_8), junk)) {
      byte[] once = LOOSE.normalize(key, 0, key.length);

      assertThat(LOOSE.normalize(once, 0, once.length)).isEqualTo(once);
    }
  }

  @Test
  void fieldsNeverRunTogether() {
    byte[] ff = {(byte) 0xFF};
    List<byte[]> keys =
        List.of(
            Key.of("ab", "c"),
            Key.of("a", "bc"),
            Key.of("abc"),
            Key.of("abc", ""),
            Key.of(ff, ""),
            Key.of("", ff),
            Key.of("", "", ""),
            Key.of(new byte[] {(byte) 0xFE, 1}, ""));

    assertThat(keys.stream().map(HexFormat.of()::formatHex)).doesNotHaveDuplicates();
    assertThat(Key.of("t", 5)).isEqualTo(Key.of("t", "5")).asHexString().isEqualTo("74FF35");
    assertThatIllegalArgumentException().isThrownBy(() -> Key.of("t", 5.0));
  }

  @Test
  void numericKeysAreTheirShortestDecimal() {
    KeyHasher numeric = KeyHasher.DEFAULT.withNumeric(true);
    SplittableRandom random = new SplittableRandom(3);
    for (int i = 0; i < 100_000; i++) {
      String text =
          random
              .ints(random.nextInt(7), 0, 9)
              .mapToObj(c -> "+-..0001x".substring(c, c + 1))
              .collect(Collectors.joining());
      String expected =
          text.matches("[+-]?(\\d+\\.?\\d*|\\.\\d+)")
              ? new BigDecimal(text).stripTrailingZeros().toPlainString()
              : text;

      assertThat(numeric.hash(text)).as(text).isEqualTo(KeyHasher.DEFAULT.hash(expected));
    }
    assertThat(numeric.hash(" 007 ")).isEqualTo(numeric.hash(7));
  }

  @Test
  void aUuidIsItsText() {
    KeyHasher hasher = KeyHasher.DEFAULT.withSeed(3).withNumeric(true).withIgnoreCase(true);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1000; i++) {
      UUID id = new UUID(random.nextLong(), random.nextLong());

      assertThat(hasher.hash(id)).isEqualTo(hasher.hash(id.toString().toUpperCase(Locale.ROOT)));
    }
  }

  @Test
  void anIntegerFieldIsItsTextAtEveryLength() {
    SplittableRandom random = new SplittableRandom(1);
    long[] edges =
        LongStream.concat(
                LongStream.of(Long.MIN_VALUE, Long.MAX_VALUE),
                LongStream.iterate(1, power -> 10 * power)
                    .limit(19)
                    .flatMap(p -> LongStream.of(p, p - 1, -p, 1 - p)))
            .toArray();
    for (int i = 0; i < 200_000; i++) {
      long a =
          i < edges.length * edges.length
              ? edges[i / edges.length]
              : random.nextLong() >> random.nextInt(64);
      long b =
          i < edges.length * edges.length
              ? edges[i % edges.length]
              : random.nextLong() >> random.nextInt(64);

      assertThat(Key.of(a, b)).isEqualTo((a + "\u00FF" + b).getBytes(ISO_8859_1));
      assertThat(Key.of((int) a, "x", b))
          .isEqualTo(((int) a + "\u00FFx\u00FF" + b).getBytes(ISO_8859_1));
    }
  }
}
