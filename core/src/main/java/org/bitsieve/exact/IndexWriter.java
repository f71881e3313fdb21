package org.bitsieve.exact;

import java.io.Closeable;
import java.io.IOException;
import java.util.function.Function;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.bloom.BlockedLayout;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.container.WordsOutput;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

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
  private final Words pending = Words.onHeap(8 * REACH);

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
    while (layout.word(hash, 0) + REACH >= first + pending.length()) {
      flush(pending.length() - 2 * REACH);
    }
    setBits += layout.set(pending, first, hash);
    count++;
  }

  private void endBuckets(long upTo, long position) throws IOException {
    while (ends.size() < upTo * Long.BYTES) {
      ends.writeLong(position);
    }
  }

  private void flush(long words) throws IOException {
    for (int i = 0; i < words; i++) {
      filter.writeLong(pending.get(i));
    }
    for (int i = 0; i < pending.length(); i++) {
      pending.set(i, i + words < pending.length() ? pending.get(i + words) : 0);
    }
    first += words;
  }

  /** Returns the index whose table this function makes, given its bucket ends. */
  ExactIndex finish(long dataBytes, Function<Words, KeyFile> table, KeyHasher hasher)
      throws IOException {
    endBuckets(buckets, dataBytes);
    while (first < layout.words()) {
      flush(Math.min(pending.length(), layout.words() - first));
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
