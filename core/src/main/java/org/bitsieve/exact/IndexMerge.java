package org.bitsieve.exact;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** Makes the union of some indexes, or the first without the others, in one pass over them. */
final class IndexMerge {
  private IndexMerge() {}

  /** One index's keys, in order, each with its hash. */
  private static final class Side implements Comparable<Side> {
    final int number;
    final KeyCursor at;
    final KeyHasher hasher;
    boolean hasKey;
    int offset;
    long hash;

    Side(int number, KeyFile table, KeyHasher hasher) {
      this.number = number;
      at = table.cursor();
      this.hasher = hasher;
      advance();
    }

    void advance() {
      hasKey = at.next();
      if (hasKey) {
        offset = at.offset();
        hash = hasher.hash(at.window, offset, at.length);
      }
    }

    /** A side that has ended comes last. */
    @Override
    public int compareTo(Side other) {
      if (!hasKey || !other.hasKey) {
        return Boolean.compare(other.hasKey, hasKey);
      }
      return hash != other.hash
          ? Long.compareUnsigned(hash, other.hash)
          : Arrays.compareUnsigned(
              at.window,
              offset,
              offset + at.length,
              other.at.window,
              other.offset,
              other.offset + other.at.length);
    }
  }

  /** They all have these options. */
  static ExactIndex run(
      List<ExactIndex> indexes, KeyHasher options, boolean adds, Workspace workspace)
      throws IOException {

    KeyHasher hasher = Records.hasherOfNormal(options);
    PriorityQueue<Side> waiting = new PriorityQueue<>();
    for (ExactIndex each : indexes) {
      waiting.add(new Side(waiting.size(), each.table, hasher));
    }
    long most = adds ? indexes.stream().mapToLong(each -> each.count).sum() : indexes.get(0).count;
    try (IndexWriter index = new IndexWriter(most, workspace);
        Splice.Writer data =
            new Splice.Writer(
                indexes.stream().map(each -> each.table.data()).toList(), workspace)) {
      // The least is kept out of the queue, as a large index has the next key most of the time.
      for (Side least = waiting.remove(); least.hasKey; ) {
        boolean isShared = false;
        int order;
        while ((order = least.compareTo(waiting.element())) == 0) {
          Side same = waiting.remove();
          same.advance();
          waiting.add(same);
          isShared = true;
        }
        if (order > 0) {
          waiting.add(least);
          least = waiting.remove();
          continue;
        }
        if (adds || (least.number == 0 && !isShared)) {
          index.add(least.hash, data.bytes());
          data.add(least.number, least.at.from, least.at.to);
        }
        least.advance();
        if (!least.hasKey) {
          waiting.add(least);
          least = waiting.remove();
        }
      }
      Splice splice = data.finish();
      return index.finish(splice.bytes(), ends -> new KeyFile(splice, ends), options);
    }
  }
}
