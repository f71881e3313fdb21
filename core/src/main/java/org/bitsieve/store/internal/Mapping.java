package org.bitsieve.store.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bitsieve.store.internal.Chunks.CHUNK_BYTES;
import static org.bitsieve.store.internal.Chunks.CHUNK_WORDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.function.Predicate;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.jspecify.annotations.Nullable;

/** A whole file mapped as words. Each chunk of a saved file is verified when it is first read. */
final class Mapping {
  /*
   * A buffer stops at 2 GiB, so the file is mapped in segments of 1 GiB. Threads that race on
   * "trusted" at worst check a chunk twice.
   *
   * Another program may cut a saved file short or overwrite it, as cp does. A plain read of a page
   * that is gone gives any value, and the JVM throws an InternalError some time later. In CRC32C, and
   * on ARM in a bulk copy, it kills the JVM. So only plain reads touch a file, and each run of them
   * ends by reading the stamp, which lies behind all the data.
   */

  private static final int SEGMENT_SHIFT = 27;
  static final long SEGMENT_BYTES = (long) Long.BYTES << SEGMENT_SHIFT;
  private static final int CHUNK_SHIFT = Integer.numberOfTrailingZeros(CHUNK_WORDS);
  private static final ThreadLocal<ByteBuffer> CHUNK_COPY =
      ThreadLocal.withInitial(() -> ByteBuffer.allocate(CHUNK_BYTES).order(LITTLE_ENDIAN));

  private static final ByteBuffer NO_STAMP =
      ByteBuffer.allocateDirect(Header.BYTES).asReadOnlyBuffer();

  static final Mapping EMPTY = unchecked(new ByteBuffer[0], 0, null);

  private final String name;
  private final ByteBuffer[] segments;
  private final long bodyBytes;

  /** A saved file's checksums when it was opened. If one differs later, it is another file. */
  private final int[] checksums;

  /** The checksum of each chunk that was verified, and its complement for the others. */
  private final int[] trusted;

  // The stamp is the checksums of a saved file's header and first two chunks.
  private final ByteBuffer head;
  private final ByteBuffer tail;
  private final int tailOffset;
  private final int stamp;

  /** Open for as long as this mapping is reachable; the JDK closes it after that. */
  private final @Nullable ScratchFile scratch;

  private Mapping(
      String name,
      ByteBuffer[] segments,
      long bodyBytes,
      int stamp,
      int[] checksums,
      @Nullable ScratchFile scratch) {
    this.scratch = scratch;
    this.name = name;
    this.segments = segments;
    this.bodyBytes = bodyBytes;
    this.stamp = stamp;
    this.checksums = checksums;
    trusted = new int[checksums.length];
    distrustAll();
    boolean saved = !name.isEmpty();
    head = saved ? segments[0] : NO_STAMP;
    tail = saved ? segment(bodyBytes / Long.BYTES) : NO_STAMP;
    tailOffset = saved ? offset(bodyBytes / Long.BYTES) : 0;
  }

  static int segmentsFor(long bytes) {
    return (int) ((bytes + SEGMENT_BYTES - 1) / SEGMENT_BYTES);
  }

  /**
   * Maps a saved file that began with this header, and has {@code bodyBytes} before its checksums.
   */
  static Mapping saved(
      Path path, FileChannel file, byte[] header, long bodyBytes, MappedFiles.Mapper mapper)
      throws IOException {
    String name = path.toString();
    ByteBuffer table = Chunks.checksums(name, file, bodyBytes);
    int stamp = stamp(ByteBuffer.wrap(header).order(LITTLE_ENDIAN), table, 0);
    int[] checksums = new int[Chunks.count(bodyBytes)];
    table.asIntBuffer().get(checksums);
    Object version = Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    ByteBuffer[] segments =
        MappedFiles.map(
            file,
            MapMode.READ_ONLY,
            Chunks.fileBytes(bodyBytes),
            mapper,
            name,
            version == null ? name : version);
    return new Mapping(name, segments, bodyBytes, stamp, checksums, null);
  }

  /** Maps a new file of zeros. */
  static Mapping scratch(long words, Path dir) throws IOException {
    try (ScratchFile file = ScratchFile.create(dir)) {
      file.preallocate(words * Long.BYTES);
      return unchecked(map(file, MapMode.READ_WRITE), words * Long.BYTES, null);
    }
  }

  /** Maps a finished scratch file, and takes it over. */
  static Mapping of(ScratchFile file) throws IOException {
    return unchecked(map(file, MapMode.READ_ONLY), file.channel().size(), file);
  }

  /** Wraps buffers on the heap, all but the last of which are whole segments. */
  static Mapping of(ByteBuffer... parts) {
    ByteBuffer[] segments = new ByteBuffer[parts.length];
    long bytes = 0;
    for (int i = 0; i < parts.length; i++) {
      segments[i] = parts[i].asReadOnlyBuffer().order(LITTLE_ENDIAN);
      bytes += parts[i].limit();
    }
    return unchecked(segments, bytes, null);
  }

  private static Mapping unchecked(ByteBuffer[] segments, long bytes, @Nullable ScratchFile file) {
    return new Mapping("", segments, bytes, 0, new int[0], file);
  }

  private static ByteBuffer[] map(ScratchFile file, MapMode mode) throws IOException {
    FileChannel channel = file.channel();
    return MappedFiles.map(
        channel, mode, channel.size(), MappedFiles.UNTIL_GARBAGE, MappedFiles.SCRATCH, "");
  }

  boolean isWritable() {
    return segments.length > 0 && !segments[0].isReadOnly();
  }

  /** It is {@link #guarded} by hand, so that it allocates nothing. */
  long get(long word) {
    try {
      try {
        touch(word);
        ByteBuffer segment = segment(word);
        int offset = offset(word);
        long value = segment.getLong(offset);
        // The stamp may outlast this page by a moment, and asking the JVM takes as long as a
        // lookup. So the word is read again in halves: failed reads fit together only as zeros.
        if (value == 0
            || segment.getInt(offset) != (int) value
            || segment.getInt(offset + Integer.BYTES) != (int) (value >>> Integer.SIZE)) {
          takePendingError();
        }
        checkStamp();
        return value;
      } catch (InternalError e) {
        takePendingError();
        throw e;
      }
    } catch (InternalError e) {
      throw overwritten(e);
    }
  }

  /** Compiled code may read on while the first error is under way, and so earn a second. */
  private void guarded(Runnable reads) {
    try {
      try {
        try {
          reads.run();
        } finally {
          takePendingError();
          checkStamp();
        }
      } catch (InternalError e) {
        takePendingError();
        throw e;
      }
    } catch (InternalError e) {
      throw overwritten(e);
    }
  }

  /**
   * A read that fails leaves its register as it was, perhaps with the right value from the last
   * time. Of two that are then combined, one is overwritten by the result.
   */
  private static int stamp(ByteBuffer head, ByteBuffer tail, int offset) {
    return (tail.getInt(offset) + tail.getInt(offset + Integer.BYTES))
        ^ (head.getInt(0) + head.getInt(Header.BYTES - Integer.BYTES));
  }

  /** Call it where an InternalError is caught. */
  private void checkStamp() {
    if (stamp(head, tail, tailOffset) != stamp) {
      takePendingError();
      throw overwritten(null);
    }
  }

  /** Has the JVM throw now for a read that failed: no compiler makes such an array without it. */
  private static void takePendingError() {
    byte[][] unused = new byte[0][0];
  }

  private FilterUnavailableException overwritten(@Nullable Throwable cause) {
    // Should the file come back, it is verified afresh.
    distrustAll();
    return new FilterUnavailableException(
        name.isEmpty()
            ? "a temporary file could not be read"
            : name
                + " was overwritten or cut short while in use; replace it by a rename, as mv does",
        cause);
  }

  private void distrustAll() {
    Arrays.setAll(trusted, chunk -> ~checksums[chunk]);
  }

  void set(long word, long value) {
    segment(word).putLong(offset(word), value);
  }

  void gather(long start, long[] indexes, int count, long[] values) {
    guarded(
        () -> {
          if (!areTrusted(start, indexes, count)) {
            for (int i = 0; i < count; i++) {
              touch(start + indexes[i]);
            }
          }
          if (segments.length == 1) {
            ByteBuffer only = segments[0];
            for (int i = 0; i < count; i++) {
              values[i] = only.getLong((int) (start + indexes[i]) << 3);
            }
          } else {
            for (int i = 0; i < count; i++) {
              long word = start + indexes[i];
              values[i] = segment(word).getLong(offset(word));
            }
          }
        });
  }

  /** Tells, with no branch for each word, whether {@link #touch} has nothing to do for any. */
  private boolean areTrusted(long start, long[] indexes, int count) {
    if (checksums.length == 0
        || tailOffset + (long) Integer.BYTES * trusted.length > tail.limit()) {
      return checksums.length == 0;
    }
    int differences = 0;
    for (int i = 0; i < count; i++) {
      int chunk = (int) ((start + indexes[i]) >>> CHUNK_SHIFT);
      differences |= trusted[chunk] ^ tail.getInt(tailOffset + Integer.BYTES * chunk);
    }
    return differences == 0;
  }

  void gatherBits(long start, long[] positions, int count, long[] values) {
    guarded(
        () -> {
          for (int i = 0; i < count; i++) {
            touch((start + positions[i]) >>> 6);
            touch(((start + positions[i]) >>> 6) + 1);
          }
          for (int i = 0; i < count; i++) {
            long position = start + positions[i];
            long word = position >>> 6;
            long next = segment(word + 1).getLong(offset(word + 1));
            values[i] = segment(word).getLong(offset(word)) >>> position | next << 1 << ~position;
          }
        });
  }

  /** A line never straddles two chunks, since runs of words start on line boundaries. */
  void gatherLines(long start, long[] indexes, int from, int count, long[] lines) {
    guarded(
        () -> {
          for (int i = 0; i < count; i++) {
            long word = start + indexes[from + i];
            touch(word);
            ByteBuffer segment = segment(word);
            int offset = offset(word);
            for (int j = 0; j < Words.LINE; j++) {
              lines[Words.LINE * i + j] = segment.getLong(offset + j * Long.BYTES);
            }
          }
        });
  }

  void read(long word, long[] values, int offset, int count) {
    guarded(
        () -> {
          for (int done = 0, n; done < count; done += n) {
            n = inChunk(word + done, count - done);
            touch(word + done);
            ByteBuffer from = slice(word + done, n);
            for (int i = 0; i < n; i++) {
              values[offset + done + i] = from.getLong(i * Long.BYTES);
            }
          }
        });
  }

  /** Returns a copy of these bytes. */
  ByteBuffer bytes(long position, int length) {
    ByteBuffer copy = ByteBuffer.allocate(length).order(LITTLE_ENDIAN);
    copy(position, copy);
    return copy.flip();
  }

  private void copy(long position, ByteBuffer out) {
    long origin = position - out.position();
    guarded(
        () -> {
          while (out.hasRemaining()) {
            copyPlainly(view(origin + out.position(), out.remaining()), out);
          }
        });
  }

  /** Both buffers are little-endian. */
  private static void copyPlainly(ByteBuffer from, ByteBuffer to) {
    int start = to.position();
    int whole = from.limit() & -Long.BYTES;
    for (int i = 0; i < whole; i += Long.BYTES) {
      to.putLong(start + i, from.getLong(i));
    }
    for (int i = whole; i < from.limit(); i++) {
      to.put(start + i, from.get(i));
    }
    to.position(start + from.limit());
  }

  /** Runs a test on these bytes where they lie. */
  boolean test(long position, int length, Predicate<ByteBuffer> test) {
    boolean[] result = {false};
    guarded(
        () -> {
          ByteBuffer view = view(position, length);
          result[0] = test.test(view.remaining() == length ? view : bytes(position, length));
        });
    return result[0];
  }

  /** Returns a view of as many of these bytes as lie in one segment. */
  private ByteBuffer view(long position, int length) {
    int offset = (int) (position % SEGMENT_BYTES);
    int count = (int) Math.min(length, SEGMENT_BYTES - offset);
    for (long at = position; at < position + count; at += CHUNK_BYTES - at % CHUNK_BYTES) {
      touch(at / Long.BYTES);
    }
    return segment(position / Long.BYTES).slice(offset, count).order(LITTLE_ENDIAN);
  }

  /** Fills the buffer with whole words, without making a scratch file's pages resident. */
  void stream(long word, ByteBuffer out) throws IOException {
    // An interrupt closes a channel for good, but leaves its mapping.
    if (scratch != null && scratch.channel().isOpen()) {
      scratch.read(out, word * Long.BYTES);
    } else {
      copy(word * Long.BYTES, out);
    }
  }

  void write(long word, long[] values, int offset, int count) {
    for (int done = 0, n; done < count; done += n) {
      n = inChunk(word + done, count - done);
      slice(word + done, n).asLongBuffer().put(values, offset + done, n);
    }
  }

  void verifyAll() throws InvalidFileException {
    try {
      for (int chunk = 0; chunk < trusted.length; chunk++) {
        verify(chunk);
      }
    } catch (FilterUnavailableException e) {
      throw new InvalidFileException(name, "it was overwritten or cut short while it was read");
    }
  }

  private void touch(long word) {
    int chunk = (int) (word >>> CHUNK_SHIFT);
    if (checksums.length > 0) {
      if (trusted[chunk] != checksums[chunk]) {
        verifyOnTouch(chunk);
      }
      checkChunk(chunk);
    }
  }

  /** A new file may begin as the old one did, and so have its stamp. */
  private void checkChunk(int chunk) {
    long entry = bodyBytes + (long) Integer.BYTES * chunk;
    if (segment(entry >>> 3).getInt((int) (entry & (SEGMENT_BYTES - 1))) != checksums[chunk]) {
      takePendingError();
      throw overwritten(null);
    }
  }

  private void verifyOnTouch(int chunk) {
    try {
      verify(chunk);
    } catch (InvalidFileException e) {
      throw new FilterUnavailableException(e.getMessage(), e);
    }
  }

  private void verify(int chunk) throws InvalidFileException {
    ByteBuffer copy = CHUNK_COPY.get().clear();
    long from = (long) chunk * CHUNK_BYTES;
    int words = (int) Math.min(CHUNK_BYTES, bodyBytes - from) / Long.BYTES;
    guarded(
        () -> {
          checkStamp();
          checkChunk(chunk);
          copyPlainly(slice(from / Long.BYTES, words), copy);
        });
    if (Chunks.checksum(copy.flip()) != checksums[chunk]) {
      throw Chunks.mismatch(name, chunk);
    }
    trusted[chunk] = checksums[chunk];
  }

  private static int inChunk(long word, int count) {
    return (int) Math.min(count, CHUNK_WORDS - word % CHUNK_WORDS);
  }

  private ByteBuffer slice(long word, int count) {
    return segment(word).slice(offset(word), count * Long.BYTES).order(LITTLE_ENDIAN);
  }

  private ByteBuffer segment(long word) {
    return segments[(int) (word >>> SEGMENT_SHIFT)];
  }

  private static int offset(long word) {
    return ((int) word & ((1 << SEGMENT_SHIFT) - 1)) << 3;
  }
}
