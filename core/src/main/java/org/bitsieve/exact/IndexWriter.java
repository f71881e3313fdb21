package org.bitsieve.exact;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Function;
import org.bitsieve.bloom.internal.BlockedLayout;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.kernel.Mix;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Section;
import org.bitsieve.store.internal.Words;
import org.bitsieve.store.internal.WordsOutput;

/**
 * Makes an index's filter and bucket ends from its keys' hashes, which come in unsigned order. So
 * both are written from start to end, in constant memory.
 */
final class IndexWriter implements Closeable {
  /** No two words of a key, or of a key and a later one, lie further apart than 4 KiB. */
  private static final int REACH = 512;

  private final Shape shape;
  private final BlockedLayout layout;
  private final long buckets;
  private final Workspace workspace;
  private final WordsOutput ends;
  private final WordsOutput filter;

  /** The filter's words from {@code first} on. */
  private final long[] pending = new long[8 * REACH];

  private Words window = Words.window(pending, 0);
  private long first;
  private long setBits;
  private long lastHash;
  private long count;

  /** The capacity is at least the number of keys. */
  IndexWriter(long capacity, Workspace workspace) {
    this.workspace = workspace;
    shape = Sizing.fastest(capacity, ExactIndex.FILTER_FPP);
    layout = (BlockedLayout) shape.layout();
    buckets = KeyFile.bucketsFor(capacity);
    ends = new WordsOutput(workspace);
    filter = new WordsOutput(workspace);
  }

  /** Takes the next key's hash, and where that key begins in the data. */
  void add(long hash, long position) throws IOException {
    KeyCursor.check(Long.compareUnsigned(hash, lastHash) >= 0);
    lastHash = hash;
    endBuckets(Mix.reduce(hash, buckets), position);
    while (layout.word(hash, 0) + REACH >= first + pending.length) {
      flush(pending.length - 2 * REACH);
    }
    setBits += layout.set(window, hash);
    count++;
  }

  private void endBuckets(long upTo, long position) throws IOException {
    while (ends.size() < upTo * Long.BYTES) {
      ends.writeLong(position);
    }
  }

  private void flush(int words) throws IOException {
    for (int i = 0; i < words; i++) {
      filter.writeLong(pending[i]);
    }
    System.arraycopy(pending, words, pending, 0, pending.length - words);
    Arrays.fill(pending, pending.length - words, pending.length, 0);
    first += words;
    window = Words.window(pending, first);
  }

  /** Returns the index whose table this function makes, given its bucket ends. */
  ExactIndex finish(long dataBytes, Function<Words, KeyFile> table, KeyHasher hasher)
      throws IOException {
    endBuckets(buckets, dataBytes);
    while (first < layout.words()) {
      flush((int) Math.min(pending.length, layout.words() - first));
    }
    Section bloom = shape.section(filter.finish(), Math.min(setBits, shape.limit()));
    return new ExactIndex(bloom, table.apply(ends.finish()), count, hasher, workspace, true);
  }

  @Override
  public void close() throws IOException {
    try (ends) {
      filter.close();
    }
  }
}
