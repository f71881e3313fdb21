package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.bitsieve.Fixtures.bytes;
import static org.bitsieve.Fixtures.present;
import static org.bitsieve.Fixtures.range;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.bitsieve.Bitsieve;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainerTest {
  @TempDir Path dir;

  @Test
  void verifiesOnlyTheChunksThatAreUsed() throws IOException {
    BloomFilter filter = BloomFilter.create(1_000_000, 0.01);
    filter.add(range(0, 1000), new boolean[1000]);
    byte[] content = bytes(filter);
    content[5 * Chunks.CHUNK_BYTES] ^= 1;
    BloomFilter opened = (BloomFilter) Bitsieve.open(Files.write(dir.resolve("f"), content));
    int unavailable = 0;
    for (long key = 0; key < 1000; key++) {
      try {
        assertThat(opened.mightContain(key)).isTrue();
      } catch (FilterUnavailableException e) {
        unavailable++;
      }
    }

    assertThat(unavailable).isBetween(10, 120);
    assertThatThrownBy(opened::copy).isInstanceOf(FilterUnavailableException.class);
    assertThatThrownBy(() -> bytes(opened)).isInstanceOf(FilterUnavailableException.class);
    assertThatThrownBy(() -> filter.merge(opened)).isInstanceOf(FilterUnavailableException.class);
  }

  @Test
  void failsOnceItsFileIsOverwritten() throws IOException {
    BloomFilter filter = BloomFilter.create(100_000, 0.01);
    byte[] empty = bytes(filter);
    filter.add(range(0, 1000), new boolean[1000]);
    Filter opened = Bitsieve.open(Files.write(dir.resolve("f"), bytes(filter)));
    assertThat(opened.mightContain(7)).isTrue();
    Files.write(dir.resolve("f"), empty);

    assertThatThrownBy(() -> opened.mightContain(7)).isInstanceOf(FilterUnavailableException.class);
    assertThatThrownBy(() -> present(opened, range(7, 8))).hasMessageContaining("overwritten");
  }

  @Test
  void failsOnceItsFileIsOverwrittenByOneThatDiffersInOneKey() throws IOException {
    BloomFilter filter = BloomFilter.create(10_000_000, 0.01);
    byte[] empty = bytes(filter);
    filter.add("old");
    Path file = Files.write(dir.resolve("f"), bytes(filter));
    List<Filter> opened = List.of(Bitsieve.open(file), Bitsieve.open(file));
    assertThat(opened.get(0).mightContain("old")).isTrue();
    Files.write(file, empty);

    for (Filter stale : opened) {
      assertThatThrownBy(() -> stale.mightContain("old")).hasMessageContaining("overwritten");
    }
  }

  @Test
  void readsALargeFilterFromAStream() throws IOException {
    BloomFilter filter = BloomFilter.create(60_000_001, 0.01);
    filter.add(range(0, 10_000), new boolean[10_000]);
    Filter read = Bitsieve.readFrom(new ByteArrayInputStream(bytes(filter)));

    assertThat(present(read, range(0, 20_000))).isEqualTo(10_000);
  }

  @Test
  void refusesWhatItDoesNotKnowByName() throws IOException {
    ByteArrayOutputStream strange = new ByteArrayOutputStream();
    ContainerWriter.write(KeyHasher.DEFAULT, Section.of("ribbon", Words.NONE), strange);

    assertRefused(forge(file -> file.putInt(8, 3)), "format version 3");
    assertRefused(forge(file -> file.putInt(12, 8)), "key option 0x8");
    assertRefused(strange.toByteArray(), "kind \"ribbon\"");
  }

  @Test
  void allocatesNothingOnTheWordOfAForgedLength() throws IOException {
    byte[] forged =
        forge(
            file -> {
              long words = 1L << 39;
              file.putLong(Header.BYTES + 32, words);
              file.putLong(24, file.getLong(Header.BYTES + 24) + 8 * words);
            });

    assertRefused(forged, "cut short");
  }

  @Test
  void refusesParametersThatDoNotFitTheWords() throws IOException {
    assertRefused(forge(file -> file.putLong(Header.BYTES + 40 + 4 * 8, 99)), "impossible");
    assertRefused(forge(file -> file.putInt(Header.BYTES + 16, 1 << 30)), "impossible");
  }

  /** Changes a small file and then makes its checksums right again. */
  private static byte[] forge(Consumer<ByteBuffer> change) {
    ByteBuffer file = ByteBuffer.wrap(bytes(BloomFilter.create(100, 0.01))).order(LITTLE_ENDIAN);
    change.accept(file);
    file.putInt(36, Chunks.checksum(file.slice(Header.BYTES, file.getInt(32))));
    file.putInt(44, Chunks.checksum(file.slice(0, 44)));
    file.putInt(file.capacity() - 4, Chunks.checksum(file.slice(0, file.capacity() - 4)));
    return file.array();
  }

  private void assertRefused(byte[] content, String why) throws IOException {
    Path file = Files.write(Files.createTempFile(dir, "forged", ""), content);

    assertThatThrownBy(() -> Bitsieve.open(file))
        .isInstanceOf(InvalidFileException.class)
        .hasMessageContainingAll(file.toString(), why);
    assertThatThrownBy(() -> Bitsieve.readFrom(new ByteArrayInputStream(content)))
        .isInstanceOf(InvalidFileException.class)
        .hasMessageContaining(why);
  }
}
