package org.bitsieve.internal.segments;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.bitsieve.internal.container.Words;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** Makes a segment of keys that come in a table's order, in constant memory. */
public final class SegmentWriter implements Closeable {
  /** The first keys in the order of their hashes are a random sample of them all. */
  private static final int SAMPLE_KEYS = 2048;

  private static final int SAMPLE_BYTES = 1 << 18;

  private final long capacity;
  private final long[] times;
  private final long[] counts;
  private final Workspace workspace;
  private final FilterWriter filter;
  private final ByteSlices sample = new ByteSlices();
  private final long[] sampleHashes;
  private final int[] sampleRuns;
  private long sampleBytes;
  private @Nullable SlotWriter slots;
  private long lastHash;

  /** For keys that have no time. The capacity is at least their number. */
  public SegmentWriter(long capacity, Workspace workspace) {
    this(capacity, new long[] {Marks.NO_TIME}, workspace);
  }

  SegmentWriter(long capacity, long[] times, Workspace workspace) {
    this.capacity = capacity;
    this.times = times;
    this.workspace = workspace;
    counts = new long[times.length];
    filter = new FilterWriter(capacity, workspace);
    sampleHashes = new long[SAMPLE_KEYS];
    sampleRuns = new int[SAMPLE_KEYS];
  }

  /** Takes the next key, with the index of its time. */
  public void add(long hash, byte[] key, int offset, int length, int run) throws IOException {
    Table.check(Long.compareUnsigned(hash, lastHash) >= 0);
    lastHash = hash;
    filter.add(hash);
    counts[run]++;
    if (slots == null && sample.size() < SAMPLE_KEYS && (sampleBytes += length) < SAMPLE_BYTES) {
      sampleHashes[sample.size()] = hash;
      sampleRuns[sample.size()] = run;
      sample.append(key, offset, length);
    } else {
      (slots != null ? slots : startSlots()).add(hash, key, offset, length, run);
    }
  }

  private SlotWriter startSlots() throws IOException {
    SlotWriter started = new SlotWriter(sample, capacity, times.length > 1, workspace);
    slots = started;
    for (int i = 0; i < sample.size(); i++) {
      started.add(
          sampleHashes[i], sample.data(), sample.offset(i), sample.length(i), sampleRuns[i]);
    }
    return started;
  }

  Segment finishSegment() throws IOException {
    Table table = (slots != null ? slots : startSlots()).finish(filter.finish());
    return new Segment(table, Marks.of(times, counts, Words.NONE), workspace);
  }

  /** Returns a set of just these keys. */
  public Segments finish(KeyHasher options) throws IOException {
    return new Segments(List.of(finishSegment()), options, workspace);
  }

  @Override
  public void close() throws IOException {
    try (filter) {
      if (slots != null) {
        slots.close();
      }
    }
  }
}
