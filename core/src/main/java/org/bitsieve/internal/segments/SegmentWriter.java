package org.bitsieve.internal.segments;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import org.bitsieve.internal.base.Daemon;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.internal.container.Words;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** Makes a segment of keys that come in a table's order, in constant memory. */
public final class SegmentWriter implements Closeable {
  /*
   * Coding the keys takes as long as sorting or merging them, so another thread codes each batch while
   * the caller fills the next. In the order of hashes, the first batch is a random sample of all keys.
   */
  private static final int BATCH_KEYS = 4096;
  private static final int BATCH_BYTES = 1 << 18;

  private static final class Pending {
    final ByteSlices bytes = new ByteSlices();
    final long[] hashes = new long[BATCH_KEYS];
    final int[] runs = new int[BATCH_KEYS];
    long size;
  }

  private final long capacity;
  private final long[] times;
  private final long[] counts;
  private final Workspace workspace;
  private final FilterWriter filter;
  private final ExecutorService coder = Daemon.named("bitsieve-index");
  private Pending filling = new Pending();

  /** Gives back the batch before that one, once it is written. */
  private CompletableFuture<Pending> written = CompletableFuture.completedFuture(new Pending());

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
  }

  /** Takes the next key, with the index of its time. */
  public void add(long hash, byte[] key, int offset, int length, int run) throws IOException {
    SortedTable.check(Long.compareUnsigned(hash, lastHash) >= 0);
    lastHash = hash;
    filter.add(hash);
    counts[run]++;
    Pending batch = filling;
    batch.hashes[batch.bytes.size()] = hash;
    batch.runs[batch.bytes.size()] = run;
    batch.bytes.append(key, offset, length);
    if ((batch.size += length) >= BATCH_BYTES || batch.bytes.size() == BATCH_KEYS) {
      handOver(batch);
    }
  }

  private void handOver(Pending batch) throws IOException {
    filling = awaitWritten();
    written =
        CompletableFuture.supplyAsync(
            () -> {
              try {
                write(batch);
                return batch;
              } catch (IOException e) {
                throw new CompletionException(e);
              }
            },
            Parallel.cores() > 1 ? coder : Runnable::run);
  }

  private Pending awaitWritten() throws IOException {
    try {
      return written.join();
    } catch (CompletionException e) {
      throw Parallel.<IOException>rethrow(requireNonNull(e.getCause()));
    }
  }

  private SlotWriter write(Pending batch) throws IOException {
    ByteSlices keys = batch.bytes;
    SlotWriter out =
        slots != null ? slots : new SlotWriter(keys, capacity, times.length > 1, workspace);
    slots = out;
    for (int i = 0; i < keys.size(); i++) {
      out.add(batch.hashes[i], keys.data(), keys.offset(i), keys.length(i), batch.runs[i]);
    }
    keys.clear();
    batch.size = 0;
    return out;
  }

  IndexSegment finishSegment() throws IOException {
    awaitWritten();
    SortedTable table = write(filling).finish(filter.finish());
    return new IndexSegment(table, Marks.of(times, counts, Words.NONE));
  }

  /** Returns a set of just these keys. */
  public Segments finish(KeyHasher options) throws IOException {
    return new Segments(List.of(finishSegment()), options, workspace);
  }

  @Override
  public void close() throws IOException {
    written.exceptionally(failure -> filling).join();
    coder.shutdown();
    try (filter) {
      if (slots != null) {
        slots.close();
      }
    }
  }
}
