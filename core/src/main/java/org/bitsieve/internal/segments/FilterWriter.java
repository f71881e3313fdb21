package org.bitsieve.internal.segments;

import java.io.Closeable;
import java.io.IOException;
import org.bitsieve.internal.bloom.BlockedLayout;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.container.WordsOutput;
import org.bitsieve.store.Workspace;

/** Writes a Bloom table from start to end, in constant memory, given hashes in unsigned order. */
final class FilterWriter implements Closeable {
  private static final double FPP = 0.01;

  /** No two words of a key, or of a key and a later one, lie further apart than 4 KiB. */
  private static final int REACH = 512;

  private final Shape shape;
  private final BlockedLayout layout;
  private final WordsOutput out;

  /** The words from {@code first} on. */
  private final Words pending = Words.onHeap(8 * REACH);

  private long first;
  private long setBits;

  FilterWriter(long capacity, Workspace workspace) {
    shape = shapeFor(capacity);
    layout = (BlockedLayout) shape.layout();
    out = new WordsOutput(workspace);
  }

  static Shape shapeFor(long keys) {
    return Sizing.fastest(keys, FPP);
  }

  void add(long hash) throws IOException {
    while (layout.word(hash, 0) + REACH >= first + pending.length()) {
      flush(pending.length() - 2 * REACH);
    }
    setBits += layout.set(pending, first, hash);
  }

  private void flush(long words) throws IOException {
    for (int i = 0; i < words; i++) {
      out.writeLong(pending.get(i));
    }
    for (int i = 0; i < pending.length(); i++) {
      pending.set(i, i + words < pending.length() ? pending.get(i + words) : 0);
    }
    first += words;
  }

  Section finish() throws IOException {
    while (first < layout.words()) {
      flush(Math.min(pending.length(), layout.words() - first));
    }
    return shape.section(out.finish(), Math.min(setBits, shape.limit()));
  }

  @Override
  public void close() throws IOException {
    out.close();
  }
}
