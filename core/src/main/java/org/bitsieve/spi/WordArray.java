package org.bitsieve.spi;

import org.bitsieve.internal.container.Words;
import org.bitsieve.store.Workspace;

/** An array of 64-bit words of any length, on the heap or in a mapped file. */
public final class WordArray {
  /** A good number of words to read or write at once. */
  public static final int STRIDE = Words.STRIDE;

  final Words words;

  WordArray(Words words) {
    this.words = words;
  }

  public static WordArray allocate(long length, Workspace workspace) {
    return new WordArray(Words.allocate(length, workspace));
  }

  public long length() {
    return words.length();
  }

  /** Returns {@link #STRIDE}, or the words that are left from an index on if they are fewer. */
  public int strideAt(long from) {
    return words.strideAt(from);
  }

  public long get(long index) {
    return words.get(index);
  }

  public void read(long from, long[] values, int offset, int count) {
    words.read(from, values, offset, count);
  }

  public void write(long from, long[] values, int offset, int count) {
    words.write(from, values, offset, count);
  }

  public long bitCount() {
    return words.bitCount();
  }
}
