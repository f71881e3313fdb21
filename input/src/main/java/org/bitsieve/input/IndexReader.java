package org.bitsieve.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Iterator;
import org.bitsieve.Bitsieve;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.input.batch.Format;
import org.bitsieve.input.batch.Layout;
import org.bitsieve.input.batch.Options;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.input.lines.Bytes;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.KeyShape;
import org.bitsieve.spi.Keys;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** Gives the keys of an exact index, as a list. */
final class IndexReader implements Format.Reader {
  private static final int BATCH_BYTES = 1 << 18;

  /** For the index's filters, and for shuffling. */
  private static final long MEMORY = 32 << 20;

  private final Iterator<byte[]> unread;
  private final Options options;
  private final boolean isCompound;
  private @Nullable Layout layout;

  /** The path is null for a pipe. */
  IndexReader(@Nullable Path path, InputStream stream, Options options, boolean anyOrder)
      throws IOException {
    this.options = options;
    Workspace workspace = new Workspace(MEMORY, options.tempDir());
    Filter filter =
        path == null ? Bitsieve.readFrom(stream, workspace) : Bitsieve.open(path, workspace);
    if (!(filter instanceof ExactIndex opened)) {
      throw new BadInput(
          "this is a Bitsieve file of kind "
              + filter.kind()
              + ", not a list or an exact index; see info, query and export");
    }
    // A zero begins an append that was never completed.
    if (path == null && stream.read() > 0) {
      throw BadInput.joined("exact index");
    }
    KeyHasher stored = filter.hasher();
    KeyHasher wanted = options.keyOptions();
    if (!wanted.including(stored).equals(wanted)) {
      // Its keys have lost what those options ignore, so other spellings of them would be denied.
      throw new BadInput(
          "its keys were stored with other options ("
              + stored
              + ") than they are compared with here ("
              + wanted
              + "); use the same");
    }
    KeyShape shape = stored.shape();
    isCompound = shape != null && shape.parts() > 1;
    layout = new Layout();
    layout.stored = stored;
    ExactIndex index = path == null ? opened : ExactIndex.read(path, workspace);
    unread = anyOrder ? Keys.inStoredOrder(index) : index.keys(workspace);
  }

  @Override
  public @Nullable RowBatch next(@Nullable RowBatch spare) {
    KeyBatch batch = new KeyBatch();
    batch.layout = layout;
    layout = null;
    for (long bytes = 0; bytes < BATCH_BYTES && unread.hasNext(); ) {
      byte[] key = unread.next();
      bytes += key.length + 1;
      batch.keys().append(key, 0, key.length);
    }
    return batch.keys().size() == 0 ? null : batch;
  }

  private final class KeyBatch extends RowBatch {
    @Override
    public void parse() {}

    @Override
    public ByteSlices rows() {
      if (isCompound) {
        ByteSlices rows = new ByteSlices();
        for (int i = 0; i < keys.size(); i++) {
          byte[] row = Csv.ofKey(keys.copy(i));
          rows.append(row, 0, row.length);
        }
        return rows;
      }
      int end = keys.offset(keys.size() - 1) + keys.length(keys.size() - 1);
      if (Bytes.indexOf(keys.data(), 0, end, options.terminator()) < end) {
        throw new IllegalArgumentException(
            "the exact index has a key with a line break, which a list cannot hold; read it with ExactIndex.keys");
      }
      return keys;
    }

    @Override
    public long lineCount() {
      return keys.size();
    }

    @Override
    public long lineOf(int row) {
      return row + 1L;
    }
  }
}
