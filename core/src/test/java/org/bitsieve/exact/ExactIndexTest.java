package org.bitsieve.exact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.binomialCeiling;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.falsePositives;
import static org.bitsieve.Fixtures.range;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Fixtures;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomKinds;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.FilterContract;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Container;
import org.bitsieve.internal.container.Parts;
import org.bitsieve.internal.container.Section;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExactIndexTest extends FilterContract {
  @Override
  protected FilterSpec spec() {
    return FilterSpec.of(Kind.EXACT);
  }

  @Override
  protected void assumeApproximate() {
    abort("the index is exact");
  }

  @Test
  void isExactAndKeepsLittleInMemory() throws IOException {
    int keys = 300_000;
    ExactIndex index = (ExactIndex) reopened(build(spec(), range(0, keys)));
    Path file = dir.resolve("index");
    index.save(file);
    Section front =
        Parts.rootOf(Container.map(file, Workspace.defaults()).root().child(0)).child(0);
    long residentWords = front.words().length();
    Filter filter = BloomKinds.bloom().reader().read(front, index.hasher(), Workspace.defaults());

    assertThat(falsePositives(index, 3_000_000)).isZero();
    assertThat(falsePositives(filter, 3_000_000)).isBetween(1, binomialCeiling(3_000_000, 0.01));
    assertThat(8.0 * residentWords / keys).isLessThanOrEqualTo(1.4);
    assertThat(index.health().keys()).isEqualTo(keys);
  }

  @Test
  void tellsApartKeysWithOneHash() throws IOException {
    // Integers' hashes cover all 64 bits, so one of them collides with any text.
    long twin = unscramble(KeyHasher.DEFAULT.hash("text")) - Mix.draw(KeyHasher.DEFAULT_SEED, 0);
    assertThat(KeyHasher.DEFAULT.hash(twin)).isEqualTo(KeyHasher.DEFAULT.hash("text"));

    assertThat(build(spec(), List.of("text")).mightContain(twin)).isFalse();
    Filter both = build(spec().withWorkspace(new Workspace(0, dir)), List.of("text", "" + twin));
    assertThat(both.mightContain(twin) && both.mightContain("text")).isTrue();
  }

  private static long unscramble(long z) {
    z = (z ^ (z >>> 31) ^ (z >>> 62)) * 0x319642B2D24D8EC3L;
    z = (z ^ (z >>> 27) ^ (z >>> 54)) * 0x96DE1B173F119089L;
    return z ^ (z >>> 30) ^ (z >>> 60);
  }

  @Test
  void writesOneFileAtEveryBudgetAndListsItsKeys() throws IOException {
    List<String> keys =
        IntStream.range(0, 30_000)
            .mapToObj(
                i -> i % 3 == 0 ? "hot" : "k".repeat(i % 1000 == 1 ? 50_000 : i % 200) + i % 9000)
            .toList();
    ExactIndex roomy = (ExactIndex) build(spec(), keys);
    List<String> listed = new ArrayList<>();
    roomy.keys().forEachRemaining(key -> listed.add(new String(key, UTF_8)));

    assertThat(listed.size()).isEqualTo(new HashSet<>(keys).size());
    assertThat(new HashSet<>(listed).equals(new HashSet<>(keys))).isTrue();
    assertThat(keys.stream().allMatch(roomy::mightContain)).isTrue();
    assertThat(bytes(build(spec().withWorkspace(new Workspace(20_000, dir)), keys)))
        .isEqualTo(bytes(roomy));
  }

  @Test
  void followsASetThroughChangesInMemoryAndInAFile(@TempDir Path folder) throws IOException {
    Random random = new Random(19);
    Path file = folder.resolve("set");
    Workspace small = new Workspace(1 << 14, folder);
    Set<String> model = new HashSet<>();
    ExactIndex index = ExactIndex.of(model);
    index.save(file);
    for (int step = 0; step < 12; step++) {
      List<String> keys =
          random
              .ints(random.nextInt(step % 2 == 0 ? 20_000 : 9), 0, 30_000)
              .mapToObj(n -> n % 9001 == 0 ? "long".repeat(n * 9) : n % 2 == 0 ? "key" + n : "" + n)
              .toList();
      boolean adds = step % 3 != 2;
      boolean unused = adds ? model.addAll(keys) : model.removeAll(Set.copyOf(keys));
      index = adds ? index.with(keys) : index.without(keys);
      Bitsieve.update(
          file,
          small,
          old -> adds ? ((ExactIndex) old).with(keys) : ((ExactIndex) old).without(keys));

      for (Filter each : List.of(index, Bitsieve.verify(file), ExactIndex.read(file, small))) {
        assertThat(each).isEqualTo(ExactIndex.of(model));
        assertThat(keys).allMatch(key -> each.mightContain(key) == adds);
        assertThat(model).allMatch(each::mightContain);
      }
    }
  }

  @Test
  void freesTheTemporaryFilesOfEarlierVersions() throws Exception {
    assumeTrue(Files.isDirectory(Path.of("/proc/self/fd")), "only Linux lists open files so");
    Fixtures.passes(Fixtures.java(List.of("-Xmn1500m", "-Xmx2g"), Changes.class, dir));
  }

  /** Runs with a young generation so large that no collection comes by itself. */
  public static final class Changes {
    public static void main(String[] args) throws IOException {
      Path temp = Path.of(args[0]);
      FilterSpec spec = FilterSpec.of(Kind.EXACT).withWorkspace(new Workspace(1 << 24, temp));
      ExactIndex index =
          (ExactIndex) build(spec, IntStream.range(0, 4000).mapToObj(Changes::longKey).toList());
      for (int i = 0; i < 16; i++) {
        index = index.union(index, new Workspace(1 << 24, temp)).with(List.of(i));
      }
      long bytes = 0;
      try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
        for (Path file : open.toList()) {
          try {
            bytes += Files.readSymbolicLink(file).startsWith(temp) ? Files.size(file) : 0;
          } catch (NoSuchFileException closedMeanwhile) {
            // It takes no space.
          }
        }
      }
      assertThat(bytes).isBetween(20L << 20, 400L << 20);
      assertThat(index.mightContain(0)).isTrue();
    }

    private static String longKey(int number) {
      char[] noise = new char[8000];
      Random random = new Random(number);
      for (int i = 0; i < noise.length; i++) {
        noise[i] = (char) (1 + random.nextInt(127));
      }
      return new String(noise);
    }

    private Changes() {}
  }

  @Test
  void aFileThatIsOverwrittenAfterItWasReadDeniesNoKey() throws IOException {
    Path file = dir.resolve("index");
    long[] keys = range(100_000, 200_000);
    build(spec(), keys).save(file);
    ExactIndex index = ExactIndex.read(file, Workspace.defaults());
    assertThat(Fixtures.present(index, keys)).isEqualTo(keys.length);
    Files.write(file, bytes(build(spec(), range(200_000, 300_000))));

    assertThatThrownBy(() -> index.mightContain(keys[0]))
        .isInstanceOf(FilterUnavailableException.class);
  }

  @ParameterizedTest
  @ValueSource(ints = {1 << 20, 3 << 20, 1 << 26})
  void aUnionOfManyIsTheIndexOfAllTheirKeys(int memory) throws IOException {
    List<ExactIndex> parts =
        IntStream.range(0, 20)
            .mapToObj(
                i ->
                    ExactIndex.of(
                        IntStream.range(100 * i, 100 * i + 250 * (i % 3)).boxed().toList()))
            .toList();
    ExactIndex all =
        ExactIndex.of(List.of("first")).union(parts, Workspace.defaults().withMemory(memory));
    List<Object> keys = new ArrayList<>(List.of("first"));
    parts.forEach(part -> part.keys().forEachRemaining(keys::add));

    assertThat(Bitsieve.fromBytes(all.toByteArray())).isEqualTo(ExactIndex.of(keys));
    assertThat(all.union(Collections.nCopies(30, all), Workspace.defaults()).health().bytes())
        .isLessThanOrEqualTo(ExactIndex.of(keys).health().bytes());
    assertThat(all.mightContain("first") && all.mightContain(2149) && !all.mightContain(99))
        .isTrue();
  }

  @Test
  void storesKeysOfEveryByteAndLength() throws IOException {
    Random random = new Random(5);
    ByteSlices keys = new ByteSlices();
    for (int i = 0; i < 20_000; i++) {
      // Most share symbols, and some have bytes that no symbol covers, or end within one.
      byte[] key = ("https://example.org/\0\0\0/" + i).getBytes(UTF_8);
      key = Arrays.copyOf(key, i < 30 ? i : key.length + (i % 50 == 0 ? random.nextInt(2000) : 0));
      for (int at = 32; at < key.length; at++) {
        key[at] = (byte) random.nextInt();
      }
      keys.append(key, 0, key.length);
    }
    try (FilterBuilder<?> builder = spec().builder()) {
      builder.add(keys);
      ExactIndex index = (ExactIndex) reopened(builder.finish());
      boolean[] answers = new boolean[keys.size()];
      index.mightContain(keys, answers);
      Set<ByteBuffer> listed = new HashSet<>();
      index.keys().forEachRemaining(key -> listed.add(ByteBuffer.wrap(key)));

      assertThat(Fixtures.count(answers)).isEqualTo(keys.size());
      assertThat(listed).hasSize(keys.size());
      assertThat(IntStream.range(0, keys.size()))
          .allMatch(i -> listed.contains(ByteBuffer.wrap(keys.copy(i))));
    }
  }

  @Test
  void takesLessThanHalfTheBytesOfSimilarKeys() {
    List<String> urls =
        IntStream.range(0, 50_000)
            .mapToObj(i -> "https://www.example.org/products/item?id=" + i)
            .toList();

    assertThat(ExactIndex.of(urls).toByteArray().length)
        .isLessThan(String.join("", urls).length() / 2);
  }
}
