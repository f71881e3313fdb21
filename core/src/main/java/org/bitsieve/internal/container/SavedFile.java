package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bitsieve.internal.container.Chunks.CHUNK_BYTES;
import static org.bitsieve.internal.container.Chunks.CHUNK_WORDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.internal.disk.MappedFiles;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.jspecify.annotations.Nullable;

/**
 * Vouches for what is read from a mapped file. It verifies each chunk when that is first read, and
 * notices when another program cuts the file short or overwrites it, as cp does.
 */
final class SavedFile {
  /*
   * A plain read of a page that is gone gives any value, and the JVM throws an InternalError some
   * time later. In CRC32C, and on ARM in a bulk copy, it kills the JVM. So only plain reads touch a
   * file, and they are followed by a read of the chunk's stamp: the sum of the header's checksum and
   * the chunk's. Those lie at the two ends of the file, so no cut or new content leaves both as they
   * were.
   *
   * A read that fails leaves its register as it was, perhaps with the right value from the last time.
   * Of two that are added, one is overwritten by the result.
   */
  private static final int CHUNK_SHIFT = Integer.numberOfTrailingZeros(CHUNK_WORDS);
  private static final int HEADER_CHECKSUM = Header.BYTES - Integer.BYTES;
  private static final ThreadLocal<ByteBuffer> CHUNK_COPY =
      ThreadLocal.withInitial(() -> ByteBuffer.allocate(CHUNK_BYTES).order(LITTLE_ENDIAN));

  final ByteBuffer[] segments;
  private final String name;
  private final long bodyBytes;
  private final ByteBuffer head;
  private final ByteBuffer tail;
  private final int headerChecksum;

  /** The chunks' checksums when the file was opened. */
  private final int[] checksums;

  /**
   * The stamp of each chunk that was verified, and its complement for the others. Threads that race
   * on it at worst verify a chunk twice.
   */
  private final int[] trusted;

  /** Maps a file that began with this header. */
  SavedFile(Path path, FileChannel file, byte[] header, long bodyBytes, MappedFiles.Mapper mapper)
      throws IOException {
    name = path.toString();
    this.bodyBytes = bodyBytes;
    headerChecksum = ByteBuffer.wrap(header).order(LITTLE_ENDIAN).getInt(HEADER_CHECKSUM);
    checksums = new int[Chunks.count(bodyBytes)];
    Chunks.checksums(name, file, bodyBytes).asIntBuffer().get(checksums);
    trusted = new int[checksums.length];
    distrustAll();
    segments = MappedFiles.map(path, file, Chunks.fileBytes(bodyBytes), mapper);
    head = segments[0];
    tail = slice(bodyBytes / Long.BYTES, checksums.length * Integer.BYTES);
  }

  private ByteBuffer slice(long word, int bytes) {
    return segments[MappedFiles.segmentOf(word)]
        .slice(MappedFiles.offsetOf(word), bytes)
        .order(LITTLE_ENDIAN);
  }

  private int stamp(int chunk) {
    return head.getInt(HEADER_CHECKSUM) + tail.getInt(chunk * Integer.BYTES);
  }

  /** Follows single reads near a word, which lies at this offset of a segment. */
  void checkRead(ByteBuffer segment, int offset, long word) {
    // The stamp may outlast this page by a moment, and asking the JVM takes as long as a lookup. So
    // the word is read again in halves: failed reads fit together only as zeros.
    long value = segment.getLong(offset);
    if (value == 0
        || segment.getInt(offset) != (int) value
        || segment.getInt(offset + Integer.BYTES) != (int) (value >>> Integer.SIZE)) {
      takePendingError();
    }
    checkChunk((int) (word >>> CHUNK_SHIFT));
  }

  private void checkChunk(int chunk) {
    if (stamp(chunk) != trusted[chunk]) {
      verifyOnRead(chunk);
    }
  }

  /** Checks the chunks of many words, with no branch for each. */
  void checkChunks(long start, long[] indexes, int count) {
    int differences = 0;
    for (int i = 0; i < count; i++) {
      int chunk = (int) ((start + indexes[i]) >>> CHUNK_SHIFT);
      differences |= trusted[chunk] ^ (headerChecksum + tail.getInt(chunk * Integer.BYTES));
    }
    for (int i = 0; differences != 0 && i < count; i++) {
      checkChunk((int) ((start + indexes[i]) >>> CHUNK_SHIFT));
    }
  }

  /** Checks that this is still the same file, and then the chunks of a run of words. */
  void checkRange(long from, long count) {
    checkSameFile(0);
    for (long word = from; word < from + count; word = (word | (CHUNK_WORDS - 1)) + 1) {
      checkChunk((int) (word >>> CHUNK_SHIFT));
    }
  }

  private void checkSameFile(int chunk) {
    if (stamp(chunk) != headerChecksum + checksums[chunk]) {
      takePendingError();
      throw overwritten(null);
    }
  }

  private void verifyOnRead(int chunk) {
    checkSameFile(chunk);
    ByteBuffer copy = CHUNK_COPY.get().clear();
    long from = (long) chunk * CHUNK_BYTES;
    copyPlainly(slice(from / Long.BYTES, (int) Math.min(CHUNK_BYTES, bodyBytes - from)), copy);
    takePendingError();
    checkSameFile(chunk);
    if (Chunks.checksum(copy.flip()) != checksums[chunk]) {
      InvalidFileException damage = Chunks.mismatch(name, chunk);
      throw new FilterUnavailableException(damage.getMessage(), damage);
    }
    trusted[chunk] = headerChecksum + checksums[chunk];
  }

  void verifyAll() throws InvalidFileException {
    try {
      BufferWords.of(this, 0, bodyBytes / Long.BYTES).verify();
    } catch (FilterUnavailableException e) {
      throw e.getCause() instanceof InvalidFileException damage
          ? damage
          : new InvalidFileException(name, "it was overwritten or cut short while it was read");
    }
  }

  /** Copies whole words between little-endian buffers. */
  static void copyPlainly(ByteBuffer from, ByteBuffer to) {
    int start = to.position();
    for (int i = 0; i < from.limit(); i += Long.BYTES) {
      to.putLong(start + i, from.getLong(i));
    }
    to.position(start + from.limit());
  }

  /** Has the JVM throw now for a read that failed: no compiler makes such an array without it. */
  static void takePendingError() {
    byte[][] unused = new byte[0][0];
  }

  FilterUnavailableException overwritten(@Nullable Throwable cause) {
    // Should the file come back, it is verified afresh.
    distrustAll();
    return new FilterUnavailableException(
        name + " was overwritten or cut short while in use; replace it by a rename, as mv does",
        cause);
  }

  private void distrustAll() {
    Arrays.setAll(trusted, chunk -> ~(headerChecksum + checksums[chunk]));
  }
}
