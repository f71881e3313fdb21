package org.bitsieve.internal.container;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.BooleanSupplier;
import org.bitsieve.store.Workspace;

/**
 * The 64-bit words of a section, as far as a file needs them: a length, and a way to copy them out.
 * Those that can also be looked up are {@link Words}.
 */
public interface Content {
  /** The words that bulk operations move at a time. */
  int STRIDE = 1024;

  long length();

  /** Fills a little-endian buffer on the heap with whole words, from this one on. */
  void stream(long from, ByteBuffer out) throws IOException;

  /**
   * Reads as {@link #stream} does, but verifies no chunk. It is for a few words that have a
   * checksum of their own, which the caller tests if it is asked to. Call {@link #checkSameFile}
   * after the last read.
   *
   * @return whether the words are intact
   */
  default boolean readPiece(long from, ByteBuffer out, BooleanSupplier isIntact)
      throws IOException {
    stream(from, out);
    return true;
  }

  /**
   * Brings pieces of so many words into the processor's cache, all at once. It overwrites {@code
   * starts}.
   */
  default void prefetch(long[] starts, int count, int words) {}

  /** Throws if the file is no longer the one that was opened. */
  default void checkSameFile() throws IOException {}

  /** Returns content that has only a length, for working out the size of a file. */
  static Content planned(long words) {
    record Planned(long length) implements Content {
      @Override
      public void stream(long from, ByteBuffer out) {
        throw new IllegalStateException("a planned table has no words");
      }
    }
    return new Planned(words);
  }

  /** Returns how many words a stride that starts at {@code from} has. */
  default int strideAt(long from) {
    return (int) Math.min(STRIDE, length() - from);
  }

  /** Returns a read-only copy, made in a single pass, that is on disk unless it is small. */
  default BufferWords streamToBuffers(Workspace workspace) throws IOException {
    try (WordsOutput out = new WordsOutput(workspace)) {
      ByteBuffer bytes = ByteBuffer.allocate(strideAt(0) * Long.BYTES).order(LITTLE_ENDIAN);
      for (long from = 0; from < length(); from += STRIDE) {
        stream(from, bytes.clear().limit(strideAt(from) * Long.BYTES));
        out.write(bytes.array(), 0, bytes.limit());
      }
      return out.finish();
    }
  }

  /** Returns a copy on the heap, made in a single pass. */
  default Words streamToHeap() throws IOException {
    Words copy = Words.onHeap(Math.toIntExact(length()));
    long[] stride = new long[(int) Math.min(length(), 4 * Chunks.CHUNK_WORDS)];
    ByteBuffer bytes = ByteBuffer.allocate(stride.length * Long.BYTES).order(LITTLE_ENDIAN);
    for (long from = 0; from < length(); from += stride.length) {
      int count = (int) Math.min(stride.length, length() - from);
      stream(from, bytes.clear().limit(count * Long.BYTES));
      bytes.flip().asLongBuffer().get(stride, 0, count);
      copy.write(from, stride, 0, count);
    }
    return copy;
  }
}
