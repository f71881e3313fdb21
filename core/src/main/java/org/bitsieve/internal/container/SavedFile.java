package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bitsieve.internal.container.Chunks.CHUNK_BYTES;
import static org.bitsieve.internal.container.Chunks.CHUNK_WORDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;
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
   * file, and they are followed by a read of the chunk's stamp: the sum of three checksums, the
   * header's, the chunk's own and the previous chunk's (for chunk 0, the body's last four bytes). Those
   * lie at the two ends of the file, so no cut or new content leaves them all as they were. A stamp
   * covers two chunks so that most lookups need only one.
   *
   * A read that fails leaves its register as it was, perhaps with the right value from the last time.
   * Of two that are added, one is overwritten by the result.
   */
  private static final int CHUNK_SHIFT = Integer.numberOfTrailingZeros(CHUNK_WORDS);

  private static final ThreadLocal<ByteBuffer> CHUNK_COPY =
      ThreadLocal.withInitial(() -> ByteBuffer.allocate(CHUNK_BYTES).order(LITTLE_ENDIAN));

  final ByteBuffer[] segments;
  private final String name;
  private final long bodyBytes;
  private final ByteBuffer head;
  private final ByteBuffer tail;

  /** Where chunk 0's stamp starts in the tail: at the body's last four bytes. */
  private final int stampsOffset;

  private final int headerChecksum;

  /** Those four bytes and the chunks' checksums, as they were when the file was opened. */
  private final ByteBuffer opened;

  /** One for each chunk whose checksum was right. */
  private final AtomicIntegerArray verified;

  private final AtomicInteger verifiedCount = new AtomicInteger();

  /**
   * The stamp of each chunk that was verified with the one before it, and its complement for the
   * others. Threads that race on it at worst verify a chunk twice.
   */
  private final long[] trusted;

  /** Maps the container at a position of a file. */
  SavedFile(Path path, FileChannel file, long position, Start start, MappedFiles.Mapper mapper)
      throws IOException {
    name = path.toString();
    bodyBytes = start.header.bodyBytes();
    headerChecksum = start.headerChecksum();
    trusted = new long[Chunks.count(bodyBytes)];
    verified = new AtomicIntegerArray(trusted.length);

    opened = ByteBuffer.allocate((1 + trusted.length) * Integer.BYTES).order(LITTLE_ENDIAN);
    Chunks.fill(name, file, opened, position + bodyBytes - Integer.BYTES);
    distrustAll();
    segments = MappedFiles.map(path, file, position, start.length(), mapper);
    head = segments[0];
    tail = segments[MappedFiles.segmentOf(bodyBytes / Long.BYTES - 1)];
    stampsOffset = MappedFiles.offsetOf(bodyBytes / Long.BYTES - 1) + Integer.BYTES;
  }

  private long stamp(ByteBuffer first, ByteBuffer last, int chunk) {
    return first.getInt(Header.CHECKSUM) + last.getLong(stampsOffset + chunk * Integer.BYTES);
  }

  private long openedStamp(int chunk) {
    return headerChecksum + opened.getLong(chunk * Integer.BYTES);
  }

  /** Checks and returns the eight bytes at an offset of a file that has one segment. */
  long read(ByteBuffer file, int offset) {
    long value = checkPage(file, offset);
    checkChunk(file, file, (offset + Integer.BYTES) >>> (CHUNK_SHIFT + 3));
    return value;
  }

  /** The same for any file, where the bytes lie in this segment and end in this word. */
  long read(ByteBuffer segment, int offset, long word) {
    long value = checkPage(segment, offset);
    checkChunk(head, tail, (int) (word >>> CHUNK_SHIFT));
    return value;
  }

  /**
   * A cut that spares the header may leave the stamp for a moment, and asking the JVM takes as long
   * as a lookup. So the word is read again in halves: failed reads fit together only as zeros.
   */
  static long checkPage(ByteBuffer segment, int offset) {
    long value = segment.getLong(offset);
    if (value == 0
        || segment.getInt(offset) != (int) value
        || segment.getInt(offset + Integer.BYTES) != (int) (value >>> Integer.SIZE)) {
      takePendingError();
    }
    return value;
  }

  /** As {@link #checkPage}, by the upper half alone, and returns the eight bytes. */
  static long readOrThrow(ByteBuffer segment, int offset) {
    long value = segment.getLong(offset);
    int upper = segment.getInt(offset + Integer.BYTES);
    if (upper == 0 || upper != (int) (value >>> Integer.SIZE)) {
      takePendingError();
    }
    return value;
  }

  private void checkChunk(ByteBuffer first, ByteBuffer last, int chunk) {
    if (stamp(first, last, chunk) != trusted[chunk]) {
      trust(chunk);
    }
  }

  /**
   * Checks the chunks of the words {@code start + (places[i] >>> shift)}, with no branch for each.
   */
  void checkChunks(long start, long[] places, int shift, int count) {
    long differences = 0;
    for (int i = 0; i < count; i++) {
      int chunk = (int) ((start + (places[i] >>> shift)) >>> CHUNK_SHIFT);
      differences |=
          trusted[chunk] ^ (headerChecksum + tail.getLong(stampsOffset + chunk * Integer.BYTES));
    }
    for (int i = 0; differences != 0 && i < count; i++) {
      checkChunk(head, tail, (int) ((start + (places[i] >>> shift)) >>> CHUNK_SHIFT));
    }
  }

  /** Checks that this is still the same file, and then the chunks of a run of words. */
  void checkRange(long from, long count) {
    checkSameFile(0);
    for (long word = from; word < from + count; word = (word | (CHUNK_WORDS - 1)) + 1) {
      checkChunk(head, tail, (int) (word >>> CHUNK_SHIFT));
    }
  }

  private void checkSameFile(int chunk) {
    if (stamp(head, tail, chunk) != openedStamp(chunk)) {
      takePendingError();
      throw overwritten(null);
    }
  }

  private void trust(int chunk) {
    checkSameFile(chunk);
    for (int each = Math.max(0, chunk - 1); each <= chunk; each++) {
      if (verified.get(each) == 0) {
        verify(each);
      }
    }
    trusted[chunk] = openedStamp(chunk);
  }

  private void verify(int chunk) {
    ByteBuffer copy = CHUNK_COPY.get().clear();
    long from = (long) chunk * CHUNK_BYTES;
    long word = from / Long.BYTES;
    copyPlainly(
        segments[MappedFiles.segmentOf(word)],
        MappedFiles.offsetOf(word),
        (int) Math.min(CHUNK_BYTES, bodyBytes - from),
        copy);
    takePendingError();
    checkSameFile(chunk);
    if (Chunks.checksum(copy.flip()) != opened.getInt((1 + chunk) * Integer.BYTES)) {
      InvalidFileException damage = Chunks.mismatch(name, chunk);
      throw new FilterUnavailableException(damage.getMessage(), damage);
    }
    mark(chunk, 1);
  }

  private void mark(int chunk, int isVerified) {
    verifiedCount.addAndGet(isVerified - verified.getAndSet(chunk, isVerified));
  }

  boolean isVerified() {
    return verifiedCount.getPlain() == trusted.length;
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
  static void copyPlainly(ByteBuffer from, int offset, int bytes, ByteBuffer to) {
    int start = to.position();
    for (int i = 0; i < bytes; i += Long.BYTES) {
      to.putLong(start + i, from.getLong(offset + i));
    }
    to.position(start + bytes);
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
    IntStream.range(0, trusted.length).forEach(chunk -> mark(chunk, 0));
    Arrays.setAll(trusted, chunk -> ~openedStamp(chunk));
  }
}
