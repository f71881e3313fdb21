package org.bitsieve.input;

import java.util.Arrays;
import org.bitsieve.key.ByteSlices;

/** Slices that are copied into an array of their own, which grows. Not thread-safe. */
final class SliceBuffer {
  private static final byte[] EMPTY = new byte[0];

  private ByteSlices slices = new ByteSlices(EMPTY);
  private int used;

  /** Returns the slices so far; adding another may replace the object. */
  ByteSlices slices() {
    return slices;
  }

  /** Empties the buffer, and gives up the memory that a long slice took. */
  void clear() {
    slices.reset(slices.data().length > 4 * Block.SIZE ? EMPTY : slices.data());
    used = 0;
  }

  void add(byte[] data, int offset, int length) {
    int at = allocate(length);
    System.arraycopy(data, offset, slices.data(), at, length);
  }

  /** Adds a slice for the caller to fill, and returns its offset. */
  int allocate(int length) {
    if (length > slices.data().length - used) {
      int spare = Math.min(used + length, Math.max(Block.SIZE, used / 8));
      ByteSlices grown = new ByteSlices(Arrays.copyOf(slices.data(), used + length + spare));
      for (int i = 0; i < slices.size(); i++) {
        grown.add(slices.offset(i), slices.length(i));
      }
      slices = grown;
    }
    slices.add(used, length);
    used += length;
    return used - length;
  }
}
