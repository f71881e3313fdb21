package org.bitsieve.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import com.google.common.hash.Funnels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.util.sketch.BloomFilter.Version;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.RoaringFormat;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.InvalidKeyException;
import org.bitsieve.store.InvalidFileException;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.longlong.Roaring64Bitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/** Files that Guava and Spark themselves wrote. */
class LibraryFilesTest {
  private static final int KEYS = 2000;

  @TempDir Path dir;

  private record User(String tenant, int id) {}

  private static String text(KeyType type, int i) {
    return switch (type) {
      case UTF8, UTF16 -> "héllo 用户" + i;
      case INT -> Integer.toString(-i * 1000);
      case LONG -> Long.toString(i * 10_000_000_000L);
    };
  }

  private static BloomFilter<String> guava(KeyType type) {
    Funnel<String> funnel =
        (key, sink) -> {
          switch (type) {
            case UTF8 -> Funnels.stringFunnel(UTF_8).funnel(key, sink);
            case UTF16 -> Funnels.unencodedCharsFunnel().funnel(key, sink);
            case INT -> Funnels.integerFunnel().funnel(Integer.valueOf(key), sink);
            case LONG -> Funnels.longFunnel().funnel(Long.valueOf(key), sink);
          }
        };
    BloomFilter<String> filter = BloomFilter.create(funnel, KEYS, 0.05);
    IntStream.range(0, KEYS).forEach(i -> filter.put(text(type, i)));
    return filter;
  }

  private interface Writable {
    void writeTo(OutputStream out) throws IOException;
  }

  private static byte[] bytes(Writable filter) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    filter.writeTo(out);
    return out.toByteArray();
  }

  private static void answersAlike(Filter read, Predicate<String> owner, KeyType type) {
    List<String> probes = IntStream.range(0, 2 * KEYS).mapToObj(i -> text(type, i)).toList();
    boolean[] answers = new boolean[probes.size()];
    read.mightContain(ByteSlices.of(probes), answers);
    for (int i = 0; i < answers.length; i++) {
      assertThat(answers[i]).isEqualTo(i < KEYS || owner.test(probes.get(i)));
    }
    assertThat(read.health().keys()).isBetween(KEYS * 9L / 10, KEYS * 11L / 10);
    assertThat(read.expectedFpp()).isBetween(0.04, 0.06);
  }

  @ParameterizedTest
  @EnumSource
  void answersAsGuavaDoes(KeyType type) throws IOException {
    BloomFilter<String> owner = guava(type);
    Filter read = GuavaFormat.read(Files.write(dir.resolve("f"), bytes(owner::writeTo)), type);
    answersAlike(read, owner::mightContain, type);
    assertThat(bytes(read::writeTo)).isEqualTo(bytes(owner::writeTo));
  }

  /** Guava no longer writes this strategy; the positions are the published ones for this key. */
  @Test
  void readsGuavasOldStrategy() throws IOException {
    ByteBuffer file = ByteBuffer.allocate(30).put((byte) 0).put((byte) 3).putInt(3);
    file.putLong((1L << 36) | (1L << 44)).putLong(1L << (125 - 64));
    assertThat(GuavaFormat.read(file.array(), KeyType.UTF8).mightContain("héllo")).isTrue();
    assertThat(GuavaFormat.read(file.array(), KeyType.UTF8).mightContain("hello")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({"V1, UTF8", "V1, INT", "V1, LONG", "V2, UTF8", "V2, INT", "V2, LONG"})
  void answersAsSparkDoes(Version version, KeyType type) throws IOException {
    var owner = org.apache.spark.util.sketch.BloomFilter.create(version, KEYS, 12_480, 7);
    Function<String, Object> typed =
        key ->
            type == KeyType.UTF8
                ? key
                : type == KeyType.INT ? (Object) Integer.valueOf(key) : Long.valueOf(key);
    IntStream.range(0, KEYS).forEach(i -> owner.put(typed.apply(text(type, i))));
    Filter read = SparkFormat.read(bytes(owner::writeTo), type);
    answersAlike(read, key -> owner.mightContain(typed.apply(key)), type);
    assertThat(bytes(read::writeTo)).isEqualTo(bytes(owner::writeTo));
  }

  @Test
  void aKeyOfAnotherTypeIsAnErrorNotAbsent() throws IOException {
    Filter ints = GuavaFormat.read(bytes(guava(KeyType.INT)::writeTo), KeyType.INT);
    assertThatThrownBy(() -> ints.mightContain(List.of("1", "one"), new boolean[2]))
        .isInstanceOfSatisfying(InvalidKeyException.class, e -> assertThat(e.index()).isEqualTo(1));
    assertThatThrownBy(() -> ints.mightContain(1L << 32)).hasMessageContaining("fit an int");
  }

  @Test
  void aCutOrImplausibleFileIsRefusedBeforeAnyAllocation() throws IOException {
    byte[] guava = bytes(BloomFilter.create(Funnels.longFunnel(), 20)::writeTo);
    byte[] spark = bytes(org.apache.spark.util.sketch.BloomFilter.create(20)::writeTo);
    List<byte[]> bad = new ArrayList<>();
    for (byte[] whole : List.of(guava, spark)) {
      IntStream.rangeClosed(0, whole.length + 1)
          .filter(length -> length != whole.length)
          .forEach(length -> bad.add(Arrays.copyOf(whole, length)));
    }
    bad.add(ByteBuffer.wrap(guava.clone()).putInt(2, Integer.MAX_VALUE).array());
    bad.add(ByteBuffer.wrap(spark.clone()).putInt(12, Integer.MAX_VALUE).array());
    bad.add(ByteBuffer.wrap(spark.clone()).putInt(4, Integer.MAX_VALUE).array());
    for (byte[] bytes : bad) {
      assertThatThrownBy(() -> GuavaFormat.read(bytes, KeyType.LONG))
          .isInstanceOf(InvalidFileException.class);
      assertThatThrownBy(() -> SparkFormat.read(bytes, KeyType.LONG))
          .isInstanceOf(InvalidFileException.class);
    }
    assertThatThrownBy(() -> GuavaFormat.read(spark, KeyType.LONG)).hasMessageContaining("Guava");
    assertThatThrownBy(() -> SparkFormat.read(guava, KeyType.LONG)).hasMessageContaining("Spark");
  }

  @Test
  void aMigrationKeepsOldAndNewKeysAndReportsTheirRate() throws IOException {
    Filter old = GuavaFormat.read(bytes(guava(KeyType.LONG)::writeTo), KeyType.LONG);
    Migration<Long> ids = Migration.of(old, ScalableBloomFilter.create(100, 0.02));
    assertThat(ids.add(10_000_000_000L)).isFalse();
    LongStream.range(1, 10_000).forEach(ids::add);
    ids.recent().save(dir.resolve("recent"));

    Migration<Long> again = Migration.of(old, (MutableFilter) Bitsieve.load(dir.resolve("recent")));
    assertThat(LongStream.range(1, 10_000)).allMatch(again::mightContain);
    assertThat(LongStream.range(0, KEYS)).allMatch(i -> again.mightContain(i * 10_000_000_000L));
    double measured = LongStream.range(-200_000, 0).filter(again::mightContain).count() / 200_000.0;
    assertThat(again.expectedFpp())
        .isBetween(0.9 * measured, 1.1 * measured)
        .isStrictlyBetween(old.expectedFpp(), again.maxFpp());
  }

  @Test
  void aMigrationTakesTheUsersOwnFunnel() throws IOException {
    Funnel<User> funnel = (user, sink) -> sink.putString(user.tenant, UTF_8).putInt(user.id);
    BloomFilter<User> owner = BloomFilter.create(funnel, 100, 1e-6);
    owner.put(new User("a", 1));
    Path file = Files.write(dir.resolve("users"), bytes(owner::writeTo));
    Migration<User> users =
        GuavaFormat.migrate(file, funnel, ScalableBloomFilter.create(100, 1e-6));
    assertThat(users.add(new User("b", 1))).isTrue();
    assertThat(Stream.of("a", "b", "c").map(tenant -> users.mightContain(new User(tenant, 1))))
        .containsExactly(true, true, false);
  }

  @Test
  void namesAStreamOfObjectsAsTheCause() throws IOException {
    Object guava = BloomFilter.create(Funnels.longFunnel(), 100);
    byte[] stream = bytes(out -> new ObjectOutputStream(out).writeObject(guava));

    assertThatThrownBy(() -> GuavaFormat.read(stream, KeyType.LONG))
        .hasMessageContaining("ObjectOutputStream");
  }

  @Test
  void namesRoaringsNonPortableFormsAsTheCause() throws IOException {
    for (long[] values :
        new long[][] {
          {}, {1}, {1, 2, 1L << 40, -5}, LongStream.range(0, 999).map(i -> i << 30).toArray()
        }) {
      List<Writable> forms =
          List.of(
              out -> Roaring64Bitmap.bitmapOf(values).serialize(new DataOutputStream(out)),
              out -> Roaring64NavigableMap.bitmapOf(values).serialize(new DataOutputStream(out)));
      for (Writable form : forms) {
        InputStream in = new ByteArrayInputStream(bytes(form));

        assertThatThrownBy(() -> RoaringFormat.ROARING64.read("f", in, Workspace.defaults()))
            .hasMessageContaining("non-portable");
      }
    }
  }
}
