package org.bitsieve.exact;

import java.io.IOException;
import java.util.Arrays;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** Makes the union or the difference of two indexes, in one pass over both. */
final class IndexMerge {
  private IndexMerge() {}

  /** One index's keys, in order, each with its hash. */
  private static final class Side {
    final KeyCursor at;
    final KeyHasher hasher;
    boolean hasKey;
    int offset;
    long hash;

    Side(KeyFile table, KeyHasher hasher) {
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
    int compare(Side other) {
      if (!hasKey || !other.hasKey) {
        return hasKey ? -1 : 1;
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

  /** The two have one hasher. */
  static ExactIndex run(ExactIndex base, ExactIndex other, boolean adds, Workspace workspace)
      throws IOException {
    KeyHasher hasher = Records.hasherOfNormal(base.hasher());
    Side mine = new Side(base.table, hasher);
    Side theirs = new Side(other.table, hasher);
    try (IndexWriter index = new IndexWriter(base.count + (adds ? other.count : 0), workspace);
        Splice.Writer data = new Splice.Writer(workspace)) {
      while (mine.hasKey || (adds && theirs.hasKey)) {
        int order = mine.compare(theirs);
        if (adds || order < 0) {
          Side next = order <= 0 ? mine : theirs;
          index.add(next.hash, data.bytes());
          data.add(order <= 0 ? 0 : 1, next.at.from, next.at.to);
        }
        if (order <= 0) {
          mine.advance();
        }
        if (order >= 0) {
          theirs.advance();
        }
      }
      Splice splice = data.finish(base.table.data(), other.table.data());
      return index.finish(splice.bytes(), ends -> new KeyFile(splice, ends), base.hasher());
    }
  }
}
