package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.bitsieve.internal.disk.MappedFiles;
import org.bitsieve.internal.disk.ScratchFile;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/** Words in a mapped file, saved or temporary, or in a read-only buffer on the heap. */
public final class BufferWords extends Words {
  private static final int LINE_WORDS = 8;

  /** As {@link MappedFiles#map} gives them. */
  private final ByteBuffer[] segments;

  /** The first segment, if it is the only one. It saves a lookup a third of its instructions. */
  private final @Nullable ByteBuffer only;

  /** The file's word at which these start. */
  private final long start;

  private final @Nullable SavedFile saved;

  /** Open for as long as these words are reachable; the JDK closes it after that. */
  private final @Nullable ScratchFile scratch;

  private BufferWords(
      ByteBuffer[] segments,
      long start,
      long length,
      @Nullable SavedFile saved,
      @Nullable ScratchFile scratch) {
    super(length);
    this.segments = segments;
    only = segments.length == 1 ? segments[0] : null;
    this.start = start;
    this.saved = saved;
    this.scratch = scratch;
  }

  static BufferWords of(SavedFile file, long start, long length) {
    return new BufferWords(file.segments, start, length, file, null);
  }

  static BufferWords of(ByteBuffer bytes) {
    ByteBuffer[] whole = {bytes.asReadOnlyBuffer().order(LITTLE_ENDIAN)};
    return new BufferWords(whole, 0, bytes.limit() / Long.BYTES, null, null);
  }

  /** Maps a finished scratch file, and takes it over. */
  static BufferWords of(ScratchFile file) throws IOException {
    long length = file.channel().size() / Long.BYTES;
    return new BufferWords(MappedFiles.map(file, MapMode.READ_ONLY), 0, length, null, file);
  }

  /** Maps a new file of zeros. */
  static BufferWords scratch(long length, Path dir) throws IOException {
    try (ScratchFile file = ScratchFile.create(dir)) {
      file.preallocate(length * Long.BYTES);
      return new BufferWords(MappedFiles.map(file, MapMode.READ_WRITE), 0, length, null, null);
    }
  }

  private ByteBuffer segment(long index) {
    return segments[MappedFiles.segmentOf(start + index)];
  }

  private int offset(long index) {
    return MappedFiles.offsetOf(start + index);
  }

  @Override
  public long heapBytes() {
    return 0;
  }

  @Override
  public boolean isReadOnly() {
    return segments[0].isReadOnly();
  }

  /** Compiled code may read on while the first error is under way, and so earn a second. */
  @Override
  public boolean test(Probe probe, long key) {
    try {
      try {
        return probe.test(this, key);
      } catch (InternalError e) {
        SavedFile.takePendingError();
        throw e;
      }
    } catch (InternalError e) {
      throw unavailable(e);
    }
  }

  private FilterUnavailableException unavailable(InternalError e) {
    return saved != null
        ? saved.overwritten(e)
        : new FilterUnavailableException("a temporary file could not be read", e);
  }

  @Override
  public void guard(Runnable reads) {
    test(
        (words, key) -> {
          try {
            reads.run();
          } finally {
            SavedFile.takePendingError();
          }
          return false;
        },
        0);
  }

  @Override
  public long peek(long index) {
    ByteBuffer whole = only;
    return whole != null
        ? whole.getLong((int) (start + index) << 3)
        : segment(index).getLong(offset(index));
  }

  @Override
  public long peekField(long position) {
    ByteBuffer whole = only;
    long word =
        whole != null
            ? whole.getLong(((int) start << 3) + (int) (position >>> 3))
            : segment(position >>> 6)
                .getLong(offset(position >>> 6) + (((int) position >>> 3) & 7));
    return word >>> (position & 7);
  }

  @Override
  public long peekFieldAndCheckPages(long position) {
    ByteBuffer from = only != null ? only : segment(position >>> 6);
    int at = offset(position >>> 6) + (((int) position >>> 3) & 7);
    return SavedFile.readOrThrow(from, at) >>> (position & 7);
  }

  @Override
  public long peekLine(long index, long shifts) {
    ByteBuffer from = only != null ? only : segment(index);
    int at = offset(index);
    return (from.getLong(at + 56) >>> (shifts >>> 42))
        & (from.getLong(at) >>> shifts)
        & (from.getLong(at + 8) >>> (shifts >>> 6))
        & (from.getLong(at + 16) >>> (shifts >>> 12))
        & (from.getLong(at + 24) >>> (shifts >>> 18))
        & (from.getLong(at + 32) >>> (shifts >>> 24))
        & (from.getLong(at + 40) >>> (shifts >>> 30))
        & (from.getLong(at + 48) >>> (shifts >>> 36));
  }

  @Override
  public void check(long index) {
    read(index);
  }

  private long read(long index) {
    ByteBuffer whole = only;
    return saved == null
        ? peek(index)
        : whole != null
            ? saved.read(whole, (int) (start + index) << 3)
            : saved.read(segment(index), offset(index), start + index);
  }

  @Override
  public void checkField(long position) {
    // These bytes are the halves of the field's two words.
    long index = position >>> 6;
    ByteBuffer whole = only;
    if (saved != null && whole != null) {
      saved.read(whole, ((int) (start + index) << 3) + Integer.BYTES);
    } else if (saved != null) {
      saved.read(segment(index), offset(index) + Integer.BYTES, start + index + 1);
    }
  }

  @Override
  public void checkPages(long index) {
    if (saved != null) {
      SavedFile.checkPage(only != null ? only : segment(index), offset(index) + Integer.BYTES);
    }
  }

  @Override
  public boolean isVerified() {
    return saved == null || saved.isVerified();
  }

  @Override
  public long get(long index) {
    try {
      try {
        return read(index);
      } catch (InternalError e) {
        SavedFile.takePendingError();
        throw e;
      }
    } catch (InternalError e) {
      throw unavailable(e);
    }
  }

  @Override
  public void set(long index, long value) {
    segment(index).putLong(offset(index), value);
  }

  @Override
  public void gather(long[] indexes, int count, long[] values) {
    if (saved != null) {
      guard(() -> saved.checkChunks(start, indexes, 0, count));
    }
    gatherBeside(indexes, count, values);
  }

  @Override
  public void gatherBeside(long[] indexes, int count, long[] values) {
    guard(
        () -> {
          for (int i = 0; i < count; i++) {
            values[i] = peek(indexes[i]);
          }
          checkRange(0, 0);
        });
  }

  @Override
  public void gatherFields(long[] positions, int count, long[] values) {
    guard(
        () -> {
          if (saved != null) {
            saved.checkChunks(start + 1, positions, 6, count);
          }
          for (int i = 0; i < count; i++) {
            values[i] = peekField(positions[i]);
          }
          checkRange(0, 0);
        });
  }

  /** Checks the file after a run of reads, and the chunks of these words. */
  private void checkRange(long from, long count) {
    if (saved != null) {
      saved.checkRange(start + from, count);
    }
  }

  /**
   * Hands over a view of the bytes of some whole words, which may be read only one value at a time.
   */
  private void view(long position, int count, Consumer<ByteBuffer> reader) {
    Objects.checkFromIndexSize(position, count, length() * Long.BYTES);
    long first = position / Long.BYTES;
    long words = count / Long.BYTES;
    int offset = offset(first);
    guard(
        () -> {
          if (count > 0) {
            checkRange(first, words);
            try {
              reader.accept(segment(first).slice(offset, count).order(LITTLE_ENDIAN));
            } finally {
              checkRange(first, words);
            }
          }
        });
  }

  @Override
  public void read(long from, long[] values, int offset, int count) {
    view(
        from * Long.BYTES,
        count * Long.BYTES,
        bytes -> {
          for (int i = 0; i < count; i++) {
            values[offset + i] = bytes.getLong(i * Long.BYTES);
          }
        });
  }

  @Override
  public void write(long from, long[] values, int offset, int count) {
    Objects.checkFromIndexSize(from, count, length());
    segment(from)
        .slice(offset(from), count * Long.BYTES)
        .order(LITTLE_ENDIAN)
        .asLongBuffer()
        .put(values, offset, count);
  }

  /** A single pass does not make a scratch file's pages resident. */
  @Override
  public void stream(long from, ByteBuffer out) throws IOException {
    // An interrupt closes a channel for good, but leaves its mapping.
    if (scratch != null && scratch.channel().isOpen()) {
      scratch.read(out, from * Long.BYTES);
    } else {
      copyTo(from, out);
    }
  }

  @Override
  public boolean readPiece(long from, ByteBuffer out, BooleanSupplier isIntact) {
    if (out.remaining() > MappedFiles.OVERLAP_BYTES) {
      copyTo(from, out);
      return true;
    }
    return test(
        (words, unused) -> {
          SavedFile.copyPlainly(segment(from), offset(from), out.remaining(), out);
          if (saved == null || isIntact.getAsBoolean()) {
            return true;
          }
          SavedFile.takePendingError();
          return false;
        },
        0);
  }

  @Override
  public void prefetch(long[] starts, int count, int words) {
    guard(
        () -> {
          long sum = 0;
          for (int word = 0; word < words; word += LINE_WORDS) {
            for (int i = 0; i < count; i++) {
              sum += peek(starts[i] + word);
            }
          }
          // The JIT would drop loads whose values go nowhere.
          starts[0] = sum;
        });
  }

  @Override
  public void checkSameFile() {
    test(
        (words, unused) -> {
          checkRange(0, 0);
          return true;
        },
        0);
  }

  /** Fills a little-endian buffer with the words from an index on. */
  private void copyTo(long from, ByteBuffer out) {
    for (long at = from * Long.BYTES; out.hasRemaining(); at += MappedFiles.OVERLAP_BYTES) {
      view(
          at,
          Math.min(out.remaining(), MappedFiles.OVERLAP_BYTES),
          bytes -> SavedFile.copyPlainly(bytes, 0, bytes.limit(), out));
    }
  }

  @Override
  public void verify() {
    guard(() -> checkRange(0, length()));
  }
}
