package org.bitsieve.internal.container;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.VarHandle;
import org.bitsieve.internal.base.WordOp;
import org.bitsieve.internal.disk.MeteredWorkspace;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * The words of a table. Access is plain: the table orders its own writers. Reading a damaged part
 * of a file throws {@link org.bitsieve.store.FilterUnavailableException}.
 *
 * <p>A lookup runs as a {@link Probe}, so that a file is checked once and not for each word.
 */
public abstract sealed class Words implements Content permits ArrayWords, ByteWords, BufferWords {
  private static final long MAX_HEAP_WORDS = Integer.MAX_VALUE - 16;

  /** The bits that {@link #peekField} is sure to give. */
  public static final int FIELD_BITS = 57;

  /** How far before a field {@link #checkField} reaches. */
  public static final long CHECKED_BITS = (Chunks.CHUNK_WORDS - 1L) * Long.SIZE;

  public static final Words NONE = onHeap(0);

  /** A lookup. It reads with {@link #peek}, and then checks each page that it read. */
  public interface Probe {
    boolean test(Words words, long key);
  }

  private final long length;

  /** The saves that read these words now. */
  private int pins;

  Words(long length) {
    this.length = length;
  }

  /** Returns zeroed words: on the heap if they fit the workspace, else in a scratch file. */
  public static Words allocate(long length, Workspace workspace) {
    MeteredWorkspace.report(workspace, length * Long.BYTES);
    try {
      return fitsHeap(length, workspace)
          ? onHeap((int) length)
          : BufferWords.scratch(length, workspace.tempDir());
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** As {@link #allocate}, for a table of bit fields. */
  public static Words allocateFields(long length, Workspace workspace) {
    if (length > ByteWords.MAX_WORDS || !fitsHeap(length, workspace)) {
      return allocate(length, workspace);
    }
    MeteredWorkspace.report(workspace, length * Long.BYTES);
    return new ByteWords((int) length);
  }

  public static boolean fitsHeap(long length, Workspace workspace) {
    return length <= Math.min(MAX_HEAP_WORDS, workspace.memory() / Long.BYTES);
  }

  public static Words onHeap(int length) {
    return new ArrayWords(length);
  }

  @Override
  public final long length() {
    return length;
  }

  /** Returns the array, in which the words start at {@link ArrayWords#PAD}, if there is one. */
  public long @Nullable [] array() {
    return null;
  }

  public long heapBytes() {
    return length * Long.BYTES;
  }

  /** Tells whether they never change, as those of a saved file. */
  public boolean isReadOnly() {
    return false;
  }

  /** Tells whether a writer may change them now, or must move to a copy. */
  public final boolean isWritable() {
    return pins == 0 && !isReadOnly();
  }

  /** Counts a save in, under the table's lock, or out. */
  final synchronized void pin(int saves) {
    VarHandle.releaseFence();
    pins += saves;
  }

  /**
   * Returns these words if they can be written, and else a copy that is safe to show to readers.
   */
  public final Words writable(Workspace workspace) {
    if (isWritable()) {
      return this;
    }
    Words copy = copy(workspace);
    // A reader that finds the copy through a plain field must also find its content.
    VarHandle.storeStoreFence();
    return copy;
  }

  /** Tells whether writes go, or would go, to the heap. */
  public final boolean writesToHeap(Workspace workspace) {
    return isWritable() ? heapBytes() > 0 : fitsHeap(length, workspace);
  }

  public abstract boolean test(Probe probe, long key);

  /** Runs many probes, or other calls of {@link #peek} and {@link #check}. */
  public void guard(Runnable reads) {
    reads.run();
  }

  /** Reads a word that cannot be believed before its {@link #check}. */
  public abstract long peek(long index);

  /**
   * Returns the bits from a position on, as {@link #peek} does. The word after its own must exist.
   */
  public long peekField(long position) {
    return peekBits(position);
  }

  /** Does {@link #peekField} and {@link #checkPages} with fewer reads. Zeros are slow. */
  public long peekFieldAndCheckPages(long position) {
    return peekField(position);
  }

  /** Returns the AND of eight words, each shifted right by the next six bits of {@code shifts}. */
  public long peekLine(long index, long shifts) {
    long all = -1;
    for (int i = 0; i < 8; i++) {
      all &= peek(index + i) >>> (shifts >>> (6 * i));
    }
    return all;
  }

  /** As {@link #peekField}, but all 64 bits count. */
  public final long peekBits(long position) {
    return join(peek(position >>> 6), peek((position >>> 6) + 1), position);
  }

  /**
   * Throws unless what was just read is what the file was saved with. It covers this word's page,
   * and also those pages of the 64 KiB before it that {@link #checkPages} has found.
   */
  public void check(long index) {}

  /** Throws if a cut has taken this word or the next from the file. */
  public void checkPages(long index) {}

  /** Tells whether every word has passed its checksum. */
  public boolean isVerified() {
    return true;
  }

  /** Reads and checks one word. */
  public long get(long index) {
    return peek(index);
  }

  public abstract void set(long index, long value);

  /** Returns the 64 bits from a bit position on; the word after that position's must exist. */
  public final long bits(long position) {
    return join(get(position >>> 6), get((position >>> 6) + 1), position);
  }

  /** Checks the field at a bit position, as {@link #check} does a word. */
  public void checkField(long position) {}

  private static long join(long low, long high, long position) {
    return (low >>> position) | (high << 1 << ~position);
  }

  /** Replaces the field at a bit position whose bits are those of a low mask. */
  public void setBits(long position, long mask, long value) {
    long index = position >>> 6;
    set(index, (peek(index) & ~(mask << position)) | value << position);
    set(index + 1, (peek(index + 1) & ~(mask >>> 1 >>> ~position)) | value >>> 1 >>> ~position);
  }

  /** Sets the mask's bits in a word, and returns how many of them were clear. */
  public final int or(long index, long mask) {
    long old = peek(index);
    set(index, old | mask);
    return Long.bitCount(mask & ~old);
  }

  /** Sets the bit that the low six bits of {@code bit} name, and returns 1 if it was clear. */
  public final int setBit(long index, long bit) {
    long old = peek(index);
    set(index, old | 1L << bit);
    return (int) (~old >>> bit) & 1;
  }

  /**
   * Fetches the words at {@code indexes} into {@code values}, which may be the same array. The loop
   * does nothing else, so the processor keeps as many cache misses in flight as it can.
   */
  public abstract void gather(long[] indexes, int count, long[] values);

  /** As {@link #gather}, for words in the cache lines that it has just fetched. */
  public void gatherBeside(long[] indexes, int count, long[] values) {
    gather(indexes, count, values);
  }

  /** As {@link #gather}, for the fields at some bit positions. */
  public void gatherFields(long[] positions, int count, long[] values) {
    for (int i = 0; i < count; i++) {
      values[i] = peekField(positions[i]);
    }
  }

  /** Copies words out. */
  public abstract void read(long from, long[] values, int offset, int count);

  /** Copies words in. */
  public abstract void write(long from, long[] values, int offset, int count);

  /** Reads all of a saved file's words once, so that damage shows before a change begins. */
  public void verify() {}

  /**
   * Combines {@code count} of the other's words, from {@code from}, into these, from {@code at}.
   */
  public void combine(WordOp op, long at, Words other, long from, long count) {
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
  public final void clear(long from, long to) {
    long[] zeros = new long[(int) Math.max(0, Math.min(STRIDE, to - from))];
    for (; from < to; from += STRIDE) {
      write(from, zeros, 0, (int) Math.min(STRIDE, to - from));
    }
  }

  /** Returns a writable copy. */
  public final Words copy(Workspace workspace) {
    return copyInto(allocate(length, workspace), 0);
  }

  /** Returns a writable copy of a table of bit fields. */
  public final Words copyFields(Workspace workspace) {
    return copyInto(allocateFields(length, workspace), 0);
  }

  /** Writes all of these words into {@code target}, starting at {@code at}, and returns it. */
  public final Words copyInto(Words target, long at) {
    long[] stride = new long[strideAt(0)];
    for (long from = 0; from < length; from += STRIDE) {
      read(from, stride, 0, strideAt(from));
      target.write(at + from, stride, 0, strideAt(from));
    }
    return target;
  }

  /** Counts the set bits. */
  public long bitCount() {
    long[] stride = new long[strideAt(0)];
    long bits = 0;
    for (long from = 0; from < length; from += STRIDE) {
      read(from, stride, 0, strideAt(from));
      bits += ArrayWords.bitCount(stride, 0, strideAt(from));
    }
    return bits;
  }
}
