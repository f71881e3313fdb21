package org.bitsieve.cli.sets;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.bitsieve.Bitsieve;
import org.bitsieve.cli.console.Text;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.input.Chunk;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.spi.Keys;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.spi.Shares;
import org.bitsieve.spi.StateFile;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * {@code dedupe --state}: prints the rows whose keys an exact index lacks, and adds those keys to
 * it.
 */
final class ExactState implements Delivery.State, Closeable {
  /*
   * A key must be known when its row is delivered, which may be long after it was read. So it travels
   * with the row: its length, itself, and then the row.
   */

  /** Makes the operation that picks one row for each key. */
  interface Picker {
    SetOperation make(KeyHasher options, Workspace workspace, SetOperation.Sink sink);
  }

  private final DedupeJob job;
  private final @Nullable StateFile stored;
  private final @Nullable ExactIndex earlier;
  private final KeyHasher hasher;
  private final Workspace share;
  private final FilterBuilder<ExactIndex> added;

  /** Half of the budget is for the earlier keys' filter. */
  private ExactState(DedupeJob job, Path path) throws IOException {
    this.job = job;
    Workspace half = Shares.stage(job.workspace());
    stored = Files.exists(path) ? read(path, half) : null;
    if (stored != null && job.repeatAfter() != null) {
      long forgotten = stored.forget(Instant.now().minus(job.repeatAfter()));
      job.summary().remark(Text.count(forgotten, "key") + " forgotten");
    }
    earlier = stored == null ? null : stored.index();
    if (earlier != null) {
      job.checkAgainst(path, earlier);
    }
    hasher = earlier == null ? job.options() : earlier.hasher();
    share = earlier == null ? half : Shares.stage(half);
    added = ExactIndex.builder(hasher, share);
  }

  private static StateFile read(Path path, Workspace workspace) throws IOException {
    Filter filter = Bitsieve.open(path, workspace);
    if (!(filter instanceof ExactIndex)) {
      throw new IllegalArgumentException(
          path
              + " is of kind "
              + filter.kind()
              + ", not exact; give --approximate, or name another --state");
    }
    return StateFile.read(path, workspace);
  }

  /** Returns how many rows it printed. */
  static long run(DedupeJob job, Path path, Picker picker) throws IOException {
    try (OutputFile file = job.lock(path);
        ExactState state = new ExactState(job, path)) {
      return state.print(new Delivery(state, job, file), picker);
    }
  }

  private long print(Delivery delivery, Picker picker) throws IOException {
    SetOperation.Sink sink =
        (both, offset, length, count) -> {
          int keyLength = ByteBuffer.wrap(both).getInt(offset);
          int row = Integer.BYTES + keyLength;
          delivery.print(both, offset + row, length - row);
          if (keyLength > 0 || !job.emptyKeyIsNull()) {
            delivery.remember(both, offset + Integer.BYTES, keyLength);
          }
        };
    try (SetOperation operation = picker.make(hasher, share, sink)) {
      return delivery.run(
          () -> {
            job.source()
                .read(
                    chunk -> unseen(chunk, operation),
                    (chunk, batch) -> {
                      operation.add(batch);
                      delivery.deliver();
                    });
            return operation.finish();
          });
    }
  }

  private SetOperation.Prepared unseen(Chunk chunk, SetOperation operation) {
    ByteSlices keys = chunk.keys();
    ByteSlices rows = chunk.rows();
    boolean[] seen = new boolean[keys.size()];
    if (earlier != null) {
      Keys.findAsAdded(earlier, keys, seen);
    }
    ByteSlices newKeys = new ByteSlices(keys.data());
    ByteSlices newRows = new ByteSlices();
    for (int i = 0; i < seen.length; i++) {
      if (!seen[i] || (job.emptyKeyIsNull() && keys.length(i) == 0)) {
        newKeys.add(keys.offset(i), keys.length(i));
        int at = newRows.appendSpace(Integer.BYTES + keys.length(i) + rows.length(i));
        ByteBuffer.wrap(newRows.data())
            .position(at)
            .putInt(keys.length(i))
            .put(keys.data(), keys.offset(i), keys.length(i))
            .put(rows.data(), rows.offset(i), rows.length(i));
      }
    }
    return operation.prepare(newKeys, newRows);
  }

  @Override
  public void add(ByteSlices keys) throws IOException {
    added.add(keys);
  }

  @Override
  public void write(OutputFile file) throws IOException {
    ExactIndex fresh = added.finish();
    if (stored == null) {
      StateFile.create(fresh, Instant.now(), file);
    } else {
      stored.add(fresh, Instant.now(), file);
    }
  }

  @Override
  public void close() throws IOException {
    added.close();
  }
}
