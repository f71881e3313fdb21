package org.bitsieve.internal.segments;

import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** Lookups in one segment. Its answers can be believed after {@link #finish}. Not thread-safe. */
final class Search {
  private final IndexSegment segment;
  private final boolean mayLoadFilter;
  private final Workspace workspace;
  private SortedTable.@Nullable Finder finder;

  Search(IndexSegment segment, boolean mayLoadFilter, Workspace workspace) {
    this.segment = segment;
    this.mayLoadFilter = mayLoadFilter;
    this.workspace = workspace;
  }

  private SortedTable.Finder finder() {
    if (finder == null) {
      finder = segment.table().finder();
    }
    return finder;
  }

  /** Returns the cursor that stands at a key, or null if the segment lacks it. */
  SortedTable.@Nullable Cursor find(long hash, Segments.Wanted wanted, int index) {
    BitTable filter = segment.filter().forLookups(1, mayLoadFilter);
    return filter == null || filter.contains(hash) ? inTable(hash, wanted, index) : null;
  }

  private SortedTable.@Nullable Cursor inTable(long hash, Segments.Wanted wanted, int index) {
    for (SortedTable.Cursor key = finder().seek(hash); key.next(); ) {
      if (wanted.is(index, key.bytes, key.offset, key.length)) {
        return segment.marks().keeps(key, workspace) ? key : null;
      }
    }
    return null;
  }

  /** Sets the answers of the keys that the segment has. The batch starts at key {@code from}. */
  void find(Batch batch, int from, Segments.Wanted wanted, boolean[] answers) {
    BitTable filter = segment.filter().forLookups(batch.count, mayLoadFilter);
    if (filter != null) {
      filter.contains(batch);
    }
    long[] candidates = batch.first;
    int count = 0;
    for (int i = 0; i < batch.count; i++) {
      candidates[count] = i;
      batch.second[count] = batch.hashes[i];
      count += (filter == null || batch.answers[i]) && !answers[from + i] ? 1 : 0;
    }
    if (count > 0) {
      finder().prefetch(batch.second, count);
    }
    for (int c = 0; c < count; c++) {
      int i = (int) candidates[c];
      answers[from + i] = inTable(batch.hashes[i], wanted, from + i) != null;
    }
  }

  void finish() {
    if (finder != null) {
      finder.finish();
    }
  }
}
