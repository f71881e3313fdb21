package org.bitsieve.store.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.bitsieve.store.internal.Chunks.CHUNK_BYTES;
import static org.bitsieve.store.internal.Chunks.CHUNK_WORDS;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.InvalidFileException;
import org.jspecify.annotations.Nullable;

/** A whole file mapped as words. Each chunk of a saved file is verified when it is first read. */
final class Mapping {
  /*
   * A buffer stops at 2 GiB, so the file is mapped in segments of 1 GiB. Threads that race on
   * "verified" at worst check a chunk twice.
   */
  private static final int SEGMENT_SHIFT = 27;
  private static final long SEGMENT_BYTES = (long) Long.BYTES << SEGMENT_SHIFT;
  private static final int CHUNK_SHIFT = Integer.numberOfTrailingZeros(CHUNK_WORDS);

  private static final ByteBuffer NO_STAMP =
      ByteBuffer.allocateDirect(Header.BYTES).asReadOnlyBuffer();

  static final Mapping EMPTY = unchecked(new ByteBuffer[0], 0, null);

  private final String name;
  private final ByteBuffer[] segments;
  private final long bodyBytes;
  private final boolean[] verified;

  // The checksums of a saved file's header and first chunk, which tell when it is overwritten.
  private final ByteBuffer head;
  private final ByteBuffer tail;
  private final int tailOffset;
  private final int stamp;

  /** Open for as long as this mapping is reachable; the JDK closes it after that. */
  private final @Nullable ScratchFile scratch;

  private Mapping(
      String name, ByteBuffer[] segments, long bodyBytes, @Nullable ScratchFile scratch) {
    this.scratch = scratch;
    this.name = name;
    this.segments = segments;
    this.bodyBytes = bodyBytes;
    verified = new boolean[Chunks.count(bodyBytes)];
    boolean saved = !name.isEmpty();
    head = saved ? segments[0] : NO_STAMP;
    tail = saved ? segment(bodyBytes / Long.BYTES) : NO_STAMP;
    tailOffset = saved ? offset(bodyBytes / Long.BYTES) : 0;
    stamp = stamp();
  }

  /** Maps a saved file, whose checksums follow its first {@code bodyBytes}. */
  static Mapping saved(String name, FileChannel file, long bodyBytes) throws IOException {
    return new Mapping(name, map(file, MapMode.READ_ONLY), bodyBytes, null);
  }

  /** Maps a new file of zeros. */
  static Mapping scratch(long words, Path dir) throws IOException {
    try (ScratchFile file = ScratchFile.create(dir)) {
      file.preallocate(words * Long.BYTES);
      return unchecked(map(file.channel(), MapMode.READ_WRITE), words * Long.BYTES, null);
    }
  }

  /** Maps a finished scratch file, and takes it over. */
  static Mapping of(ScratchFile file) throws IOException {
    return unchecked(map(file.channel(), MapMode.READ_ONLY), file.channel().size(), file);
  }

  static Mapping of(ByteBuffer bytes) {
    ByteBuffer[] only = {bytes.asReadOnlyBuffer().order(LITTLE_ENDIAN)};
    return unchecked(only, bytes.limit(), null);
  }

  private static Mapping unchecked(ByteBuffer[] segments, long bytes, @Nullable ScratchFile file) {
    Mapping mapping = new Mapping("", segments, bytes, file);
    Arrays.fill(mapping.verified, true);
    return mapping;
  }

  private static ByteBuffer[] map(FileChannel file, MapMode mode) throws IOException {
    long size = file.size();
    ByteBuffer[] segments = new ByteBuffer[(int) ((size + SEGMENT_BYTES - 1) / SEGMENT_BYTES)];
    for (int i = 0; i < segments.length; i++) {
      long from = i * SEGMENT_BYTES;
      segments[i] = file.map(mode, from, Math.min(SEGMENT_BYTES, size - from)).order(LITTLE_ENDIAN);
    }
    return segments;
  }

  boolean isWritable() {
    return segments.length > 0 && !segments[0].isReadOnly();
  }

  long get(long word) {
    touch(word);
    long value = segment(word).getLong(offset(word));
    checkStamp();
    return value;
  }

  private int stamp() {
    return head.getInt(Header.BYTES - Integer.BYTES) ^ tail.getInt(tailOffset);
  }

  /** A chunk that was verified once would otherwise be trusted after a {@code cp} over the file. */
  private void checkStamp() {
    if (stamp() != stamp) {
      throw new FilterUnavailableException(
          name + " was overwritten while in use; replace it by a rename, as mv does", null);
    }
  }

  void set(long word, long value) {
    segment(word).putLong(offset(word), value);
  }

  void gather(long start, long[] indexes, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      touch(start + indexes[i]);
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
    checkStamp();
  }

  void gatherBits(long start, long[] positions, int count, long[] values) {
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
    checkStamp();
  }

  /** A line never straddles two chunks, since runs of words start on line boundaries. */
  void gatherLines(long start, long[] indexes, int from, int count, long[] lines) {
    for (int i = 0; i < count; i++) {
      long word = start + indexes[from + i];
      touch(word);
      ByteBuffer segment = segment(word);
      int offset = offset(word);
      for (int j = 0; j < Words.LINE; j++) {
        lines[Words.LINE * i + j] = segment.getLong(offset + j * Long.BYTES);
      }
    }
    checkStamp();
  }

  void read(long word, long[] values, int offset, int count) {
    for (int done = 0, n; done < count; done += n) {
      n = inChunk(word + done, count - done);
      touch(word + done);
      slice(word + done, n).asLongBuffer().get(values, offset + done, n);
    }
    checkStamp();
  }

  /** Returns a view of these bytes, or a copy of them if they span two segments. */
  ByteBuffer bytes(long position, int length) {
    for (long at = position; at < position + length; at += CHUNK_BYTES - at % CHUNK_BYTES) {
      touch(at / Long.BYTES);
    }
    ByteBuffer segment = segment(position / Long.BYTES);
    int offset = (int) (position % SEGMENT_BYTES);
    int head = (int) Math.min(length, SEGMENT_BYTES - offset);
    ByteBuffer bytes = segment.slice(offset, head);
    if (head < length) {
      bytes =
          ByteBuffer.allocate(length).put(bytes).put(bytes(position + head, length - head)).flip();
    }
    checkStamp();
    return bytes.order(LITTLE_ENDIAN);
  }

  /** Fills the buffer with whole words, without making a scratch file's pages resident. */
  void stream(long word, ByteBuffer out) throws IOException {
    // An interrupt closes a channel for good, but leaves its mapping.
    if (scratch != null && scratch.channel().isOpen()) {
      scratch.read(out, word * Long.BYTES);
    } else {
      out.put(bytes(word * Long.BYTES, out.remaining()));
    }
  }

  void write(long word, long[] values, int offset, int count) {
    for (int done = 0, n; done < count; done += n) {
      n = inChunk(word + done, count - done);
      slice(word + done, n).asLongBuffer().put(values, offset + done, n);
    }
  }

  void verifyAll() throws InvalidFileException {
    for (int chunk = 0; chunk < verified.length; chunk++) {
      verify(chunk);
    }
  }

  private void touch(long word) {
    if (!verified[(int) (word >>> CHUNK_SHIFT)]) {
      verifyOnTouch((int) (word >>> CHUNK_SHIFT));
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
    long from = (long) chunk * CHUNK_BYTES;
    int words = (int) Math.min(CHUNK_BYTES, bodyBytes - from) / Long.BYTES;
    long entry = bodyBytes + (long) Integer.BYTES * chunk;
    int stored = segment(entry / Long.BYTES).getInt((int) (entry % SEGMENT_BYTES));
    if (Chunks.checksum(slice(from / Long.BYTES, words)) != stored) {
      throw Chunks.mismatch(name, chunk);
    }
    verified[chunk] = true;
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
