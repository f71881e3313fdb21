package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import org.bitsieve.internal.disk.MappedFiles;
import org.bitsieve.internal.disk.ScratchFile;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** Words in a mapped file, saved or temporary, or in a read-only buffer on the heap. */
public final class BufferWords extends Words {
  /** As {@link MappedFiles#map} gives them. */
  private final ByteBuffer[] segments;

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

  /** Returns the same words in buffers, copying them unless they are in some already. */
  public static BufferWords of(Words words, Workspace workspace) {
    try {
      long bytes = words.length() * Long.BYTES;
      if (words instanceof BufferWords same) {
        return same;
      } else if (bytes > MappedFiles.SEGMENT_BYTES || !fitsHeap(2 * words.length(), workspace)) {
        // The copy stands beside the original for a moment.
        return words.streamToBuffers(workspace);
      }
      ByteBuffer copy = ByteBuffer.allocate((int) bytes).order(LITTLE_ENDIAN);
      words.stream(0, copy);
      return of(copy.flip());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private ByteBuffer segment(long index) {
    return segments[MappedFiles.segmentOf(start + index)];
  }

  private int offset(long index) {
    return MappedFiles.offsetOf(start + index);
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
    return segment(index).getLong(offset(index));
  }

  @Override
  public void check(long index) {
    if (saved != null) {
      saved.checkRead(segment(index), offset(index), start + index);
    }
  }

  @Override
  public long get(long index) {
    try {
      try {
        long value = peek(index);
        check(index);
        return value;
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
    guard(
        () -> {
          if (saved != null) {
            saved.checkChunks(start, indexes, count);
          }
          if (segments.length == 1) {
            ByteBuffer only = segments[0];
            for (int i = 0; i < count; i++) {
              values[i] = only.getLong((int) (start + indexes[i]) << 3);
            }
          } else {
            for (int i = 0; i < count; i++) {
              values[i] = peek(indexes[i]);
            }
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

  /** Hands over a view of some bytes, which may be read only one value at a time. */
  public void view(long position, int count, Consumer<ByteBuffer> reader) {
    Objects.checkFromIndexSize(position, count, length() * Long.BYTES);
    long first = position / Long.BYTES;
    long words = (position + count + 7) / Long.BYTES - first;
    int offset = offset(first) + (int) (position % Long.BYTES);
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

  /** Fills a little-endian buffer with the words from an index on. */
  public void copyTo(long from, ByteBuffer out) {
    for (long at = from * Long.BYTES; out.hasRemaining(); at += MappedFiles.OVERLAP_BYTES) {
      view(
          at,
          Math.min(out.remaining(), MappedFiles.OVERLAP_BYTES),
          bytes -> SavedFile.copyPlainly(bytes, out));
    }
  }

  @Override
  public void verify() {
    guard(() -> checkRange(0, length()));
  }
}
