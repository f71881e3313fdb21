package org.bitsieve.store.internal;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Predicate;
import org.bitsieve.kernel.Kernels;
import org.bitsieve.kernel.WordOp;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * A run of 64-bit words, on the heap or in a mapped file. Access is plain: the structure above
 * orders its own writers. Reading a damaged part of a file throws {@link
 * org.bitsieve.store.FilterUnavailableException}.
 */
public final class Words {
  /*
   * One final class with a branch, not an interface with two implementations: a JVM that uses both
   * forms still inlines every access. A single long[] beats pages and buffers, and holds 16 GiB.
   */

  /** A large array starts on a region boundary, with a 16-byte header: this aligns cache lines. */
  public static final int PAD = 6;

  private static final int MAX_UNPADDED = 64;
  private static final long MAX_HEAP_WORDS = Integer.MAX_VALUE - 16;

  /** The words that bulk operations move at a time. */
  public static final int STRIDE = 1024;

  static final int LINE = 8;

  public static final Words NONE = onHeap(0);

  private final long @Nullable [] array;
  private final Mapping mapping;
  private final @Nullable WordSource source;
  private final long start;
  private final long length;

  /** The saves that read these words now. */
  private volatile int pins;

  private Words(
      long @Nullable [] array,
      Mapping mapping,
      @Nullable WordSource source,
      long start,
      long length) {
    this.source = source;
    this.array = array;
    this.mapping = mapping;
    this.start = start;
    this.length = length;
  }

  /** Returns zeroed words: on the heap if they fit the workspace, else in a scratch file. */
  public static Words allocate(long length, Workspace workspace) {
    MeteredWorkspace.report(workspace, length * Long.BYTES);
    if (fitsHeap(length, workspace)) {
      return onHeap((int) length);
    }
    try {
      return mapped(Mapping.scratch(length, workspace.tempDir()), 0, length);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  public static boolean fitsHeap(long length, Workspace workspace) {
    return length <= Math.min(MAX_HEAP_WORDS, workspace.memory() / Long.BYTES);
  }

  public static Words onHeap(int length) {
    int pad = length <= MAX_UNPADDED ? 0 : PAD;
    return new Words(new long[length + pad], Mapping.EMPTY, null, pad, length);
  }

  /** Returns words that have only a length, for working out the size of a planned file. */
  public static Words planned(long length) {
    return mapped(Mapping.EMPTY, 0, length);
  }

  static Words mapped(Mapping mapping, long start, long length) {
    return new Words(null, mapping, null, start, length);
  }

  public static Words onDemand(WordSource source, long start, long length) {
    return new Words(null, Mapping.EMPTY, source, start, length);
  }

  /** Returns a view in which the array holds the words from {@code first} on, and no others. */
  public static Words window(long[] array, long first) {
    return new Words(array, Mapping.EMPTY, null, -first, first + array.length);
  }

  /** Tells whether they can be read only by {@link #stream} and {@link #bytes}. */
  public boolean isOnDemand() {
    return source != null;
  }

  public long length() {
    return length;
  }

  /**
   * Returns the array, in which the words start at {@link #PAD}, or null if they are mapped or very
   * few.
   */
  public long @Nullable [] array() {
    return start == PAD ? array : null;
  }

  private int pad() {
    return (int) start;
  }

  public long heapBytes() {
    return array == null ? 0 : length * Long.BYTES;
  }

  /** Saved files are snapshots, so their words cannot be written; nor can pinned ones. */
  public boolean isWritable() {
    return !isSaved() && pins == 0;
  }

  /** Tells whether they lie in a file that never changes. */
  public boolean isSaved() {
    return array == null && !mapping.isWritable();
  }

  /** Counts a save in or out. Meanwhile a writer moves to a copy. */
  synchronized void pin(int saves) {
    pins += saves;
  }

  /**
   * Returns these words if they can be written, and else a copy that is safe to show to readers.
   */
  public Words writable(Workspace workspace) {
    if (isWritable()) {
      return this;
    }
    Words copy = copy(workspace);
    // A reader that finds the copy through a plain field must also find its content.
    VarHandle.storeStoreFence();
    return copy;
  }

  /** Tells whether writes go, or would go, to the heap. */
  public boolean writesToHeap(Workspace workspace) {
    return isWritable() ? array != null : fitsHeap(length, workspace);
  }

  /** Returns the 64 bits from a bit position on; the word after that position's must exist. */
  public long bits(long position) {
    long index = position >>> 6;
    return get(index) >>> position | get(index + 1) << 1 << ~position;
  }

  /** Replaces the field at a bit position whose bits are those of a low mask. */
  public void setBits(long position, long mask, long value) {
    long index = position >>> 6;
    set(index, (get(index) & ~(mask << position)) | value << position);
    set(index + 1, (get(index + 1) & ~(mask >>> 1 >>> ~position)) | value >>> 1 >>> ~position);
  }

  /** As {@link #gather}, for {@link #bits}; the two arrays must differ. */
  public void gatherBits(long[] positions, int count, long[] values) {
    long[] heap = array;
    if (heap == null) {
      mapping.gatherBits(start * Long.SIZE, positions, count, values);
      return;
    }
    for (int i = 0; i < count; i++) {
      values[i] = heap[(int) (positions[i] >>> 6) + pad()];
    }
    for (int i = 0; i < count; i++) {
      long position = positions[i];
      values[i] =
          (values[i] >>> position) | (heap[(int) (position >>> 6) + pad() + 1] << 1 << ~position);
    }
  }

  public long get(long index) {
    long[] heap = array;
    return heap != null ? heap[(int) index + pad()] : mapping.get(start + index);
  }

  public void set(long index, long value) {
    long[] heap = array;
    if (heap != null) {
      heap[(int) index + pad()] = value;
    } else {
      mapping.set(start + index, value);
    }
  }

  /** Sets the mask's bits in a word, and returns how many of them were clear. */
  public int or(long index, long mask) {
    long old = get(index);
    set(index, old | mask);
    return Long.bitCount(mask & ~old);
  }

  /** Sets the bit that the low six bits of {@code bit} name, and returns 1 if it was clear. */
  public int setBit(long index, long bit) {
    long old = get(index);
    set(index, old | 1L << bit);
    return (int) (~old >>> bit) & 1;
  }

  /**
   * Fetches the words at {@code indexes} into {@code values}, which may be the same array. The loop
   * does nothing else, so the processor keeps as many cache misses in flight as it can.
   */
  public void gather(long[] indexes, int count, long[] values) {
    long[] heap = array;
    if (heap == null) {
      mapping.gather(start, indexes, count, values);
      return;
    }
    for (int i = 0; i < count; i++) {
      values[i] = heap[(int) indexes[i] + pad()];
    }
  }

  /** Copies the cache lines that start at {@code indexes[from]} and on into {@code lines}. */
  public void gatherLines(long[] indexes, int from, int count, long[] lines) {
    long[] heap = array;
    if (heap == null) {
      mapping.gatherLines(start, indexes, from, count, lines);
      return;
    }
    for (int i = 0; i < count; i++) {
      System.arraycopy(heap, (int) indexes[from + i] + pad(), lines, LINE * i, LINE);
    }
  }

  /** Copies words out. */
  public void read(long from, long[] values, int offset, int count) {
    Objects.checkFromIndexSize(from, count, length);
    if (array != null) {
      System.arraycopy(array, (int) from + pad(), values, offset, count);
    } else {
      mapping.read(start + from, values, offset, count);
    }
  }

  /** Fills a little-endian buffer with the words from an index on, for a single pass over them. */
  public void stream(long from, ByteBuffer out) throws IOException {
    if (source != null) {
      source.read(start + from, out);
    } else if (array == null) {
      mapping.stream(start + from, out);
    } else {
      out.asLongBuffer().put(array, (int) from + pad(), out.remaining() / Long.BYTES);
      out.position(out.limit());
    }
  }

  /** Returns read-only words with the same content, for {@link #bytes} and {@link #test}. */
  public Words viewable(Workspace workspace) {
    if (array == null) {
      return this;
    }
    try {
      // The copy stands beside the original for a moment.
      if (fitsHeap(2 * length, workspace)) {
        return mapped(Mapping.of(segments()), 0, length);
      }
      return streamToScratch(workspace);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Returns a read-only copy, made in a single pass, that is on disk unless it is small. */
  public Words streamToScratch(Workspace workspace) throws IOException {
    try (WordsOutput out = new WordsOutput(workspace)) {
      ByteBuffer bytes = ByteBuffer.allocate(strideAt(0) * Long.BYTES).order(LITTLE_ENDIAN);
      for (long from = 0; from < length; from += STRIDE) {
        stream(from, bytes.clear().limit(strideAt(from) * Long.BYTES));
        out.write(bytes.array(), 0, bytes.limit());
      }
      return out.finish();
    }
  }

  private ByteBuffer[] segments() throws IOException {
    long bytes = length * Long.BYTES;
    ByteBuffer[] segments = new ByteBuffer[Mapping.segmentsFor(bytes)];
    for (int i = 0; i < segments.length; i++) {
      long from = i * Mapping.SEGMENT_BYTES;
      segments[i] = ByteBuffer.allocate((int) Math.min(Mapping.SEGMENT_BYTES, bytes - from));
      stream(from / Long.BYTES, segments[i].duplicate().order(LITTLE_ENDIAN));
    }
    return segments;
  }

  /** Returns a little-endian copy of some bytes of words that are {@link #viewable}. */
  public ByteBuffer bytes(long position, int count) {
    Objects.checkFromIndexSize(position, count, length * Long.BYTES);
    if (source == null) {
      return mapping.bytes(start * Long.BYTES + position, count);
    }
    int skipped = (int) (position % Long.BYTES);
    ByteBuffer words = ByteBuffer.allocate((skipped + count + 7) & -Long.BYTES);
    try {
      source.read(start + position / Long.BYTES, words);
    } catch (IOException e) {
      throw new FilterUnavailableException(String.valueOf(e.getMessage()), e);
    }
    return words.slice(skipped, count).order(LITTLE_ENDIAN);
  }

  /** Returns a copy on the heap, made in a single pass. */
  public Words streamToHeap() throws IOException {
    Words copy = onHeap(Math.toIntExact(length));
    ByteBuffer bytes = ByteBuffer.allocate(strideAt(0) * Long.BYTES).order(LITTLE_ENDIAN);
    for (long from = 0; from < length; from += STRIDE) {
      stream(from, bytes.clear().limit(strideAt(from) * Long.BYTES));
      bytes
          .flip()
          .asLongBuffer()
          .get(Objects.requireNonNull(copy.array), (int) from + copy.pad(), strideAt(from));
    }
    return copy;
  }

  /** Runs a test on {@link #bytes} without copying them. It may make only single reads of them. */
  public boolean test(long position, int count, Predicate<ByteBuffer> test) {
    Objects.checkFromIndexSize(position, count, length * Long.BYTES);
    return mapping.test(start * Long.BYTES + position, count, test);
  }

  /**
   * Combines {@code count} of the other's words, from {@code from}, into these, from {@code at}.
   */
  public void combine(WordOp op, long at, Words other, long from, long count) {
    if (array != null && other.array != null && at == from && start == other.start) {
      op.apply(array, other.array, (int) at + pad(), (int) (at + count) + pad());
      return;
    }
    long[] mine = new long[(int) Math.min(STRIDE, count)];
    long[] theirs = new long[mine.length];
    for (long done = 0; done < count; done += STRIDE) {
      int n = (int) Math.min(STRIDE, count - done);
      read(at + done, mine, 0, n);
      other.read(from + done, theirs, 0, n);
      op.apply(mine, theirs, 0, n);
      write(at + done, mine, 0, n);
    }
  }

  /** Zeroes the words from {@code from} up to {@code to}. */
  public void clear(long from, long to) {
    long[] zeros = new long[(int) Math.max(0, Math.min(STRIDE, to - from))];
    for (; from < to; from += STRIDE) {
      write(from, zeros, 0, (int) Math.min(STRIDE, to - from));
    }
  }

  /** Reads all of a saved file's words once, so that damage shows before a change begins. */
  public void verify() {
    for (long i = 0; array == null && i < length; i += STRIDE) {
      get(i);
      get(i + strideAt(i) - 1);
    }
  }

  /** Copies words in. */
  public void write(long from, long[] values, int offset, int count) {
    Objects.checkFromIndexSize(from, count, length);
    if (array != null) {
      System.arraycopy(values, offset, array, (int) from + pad(), count);
    } else {
      mapping.write(start + from, values, offset, count);
    }
  }

  /** Returns how many words a stride that starts at {@code from} has. */
  public int strideAt(long from) {
    return (int) Math.min(STRIDE, length - from);
  }

  /** Returns a writable copy. */
  public Words copy(Workspace workspace) {
    return copyInto(allocate(length, workspace), 0);
  }

  /** Writes all of these words into {@code target}, starting at {@code at}, and returns it. */
  public Words copyInto(Words target, long at) {
    long[] stride = new long[strideAt(0)];
    for (long from = 0; from < length; from += STRIDE) {
      read(from, stride, 0, strideAt(from));
      target.write(at + from, stride, 0, strideAt(from));
    }
    return target;
  }

  /** Counts the set bits. */
  public long bitCount() {
    if (array != null) {
      return Kernels.ACTIVE.bitCount(array, pad(), pad() + (int) length);
    }
    long[] stride = new long[strideAt(0)];
    long bits = 0;
    for (long from = 0; from < length; from += STRIDE) {
      int count = strideAt(from);
      read(from, stride, 0, count);
      bits += Kernels.ACTIVE.bitCount(stride, 0, count);
    }
    return bits;
  }
}
