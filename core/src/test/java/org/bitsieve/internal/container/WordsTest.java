package org.bitsieve.internal.container;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every form of storage gives the same words, fields and lines. */
class WordsTest {
  @TempDir Path dir;

  private List<Words> forms(long[] values) throws IOException {
    Words heap = Words.onHeap(values.length);
    heap.write(0, values, 0, values.length);
    Path file = dir.resolve("words" + values.length);
    try (OutputStream out = Files.newOutputStream(file)) {
      ContainerWriter.write(KeyHasher.DEFAULT, Section.of("words", heap), out);
    }
    Workspace none = new Workspace(0, dir);
    return List.of(
        heap,
        heap.copyFields(Workspace.defaults()),
        heap.copy(none),
        heap.streamToBuffers(none),
        Container.map(file, none).decode(Section::words));
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 64, 67, 20_001})
  void readsAlike(int length) throws IOException {
    SplittableRandom random = new SplittableRandom(length);
    long[] values = random.longs(length).toArray();
    BitSet bits = BitSet.valueOf(values);
    long[] positions = random.longs(300, 0, 64L * (length - 1)).toArray();
    for (Words words : forms(values)) {
      long[] fields = new long[positions.length];
      words.gatherFields(positions, positions.length, fields);
      for (int i = 0; i < positions.length; i++) {
        long expected = bits.get((int) positions[i], (int) positions[i] + 64).toLongArray()[0];

        assertThat(words.bits(positions[i])).isEqualTo(expected);
        assertThat(fields[i] << -Words.FIELD_BITS).isEqualTo(expected << -Words.FIELD_BITS);
      }
      long shifts = random.nextLong();
      assertThat(words.peekLine(1, shifts))
          .isEqualTo(
              IntStream.range(0, 8)
                  .mapToLong(i -> values[1 + i] >>> (shifts >>> (6 * i)))
                  .reduce(-1, (a, b) -> a & b));
      assertThat(words.bitCount()).isEqualTo(bits.cardinality());
    }
  }

  @Test
  void aFieldThatReachesIntoADamagedChunkIsRefused() throws IOException {
    forms(new SplittableRandom(1).longs(20_000).toArray());
    Path file = dir.resolve("words20000");
    byte[] content = Files.readAllBytes(file);
    long lastOfFirstChunk = (Chunks.CHUNK_BYTES - 128) * 8L - 1;
    for (int damaged : new int[] {Chunks.CHUNK_BYTES - 1, Chunks.CHUNK_BYTES}) {
      byte[] bad = content.clone();
      bad[damaged]++;
      Words words =
          Container.map(Files.write(dir.resolve("bad" + damaged), bad), Workspace.defaults())
              .decode(Section::words);

      assertThatThrownBy(() -> words.gatherFields(new long[] {lastOfFirstChunk}, 1, new long[1]))
          .isInstanceOf(FilterUnavailableException.class);
    }
  }
}
