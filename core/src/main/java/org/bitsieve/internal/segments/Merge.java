package org.bitsieve.internal.segments;

import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.bitsieve.key.KeyHasher;
import org.jspecify.annotations.Nullable;

/** The keys of some segments in a table's order, each once. Not thread-safe. */
final class Merge {
  /** One segment's keys that are in the set, each with its hash. */
  static final class Source implements Segments.Wanted {
    final int number;
    final SortedTable.Cursor key;
    long hash;

    private final Marks marks;
    private final Marks.Removed removed;
    private final KeyHasher hasher;

    private Source(int number, IndexSegment segment, KeyHasher hasher) {
      this.number = number;
      this.hasher = hasher;
      key = segment.table().all();
      marks = segment.marks();
      removed = marks.new Removed();
    }

    private boolean advance() {
      while (key.next()) {
        if (key.place == removed.peek()) {
          removed.take();
        } else if (marks.keepsRun(key.run)) {
          hash = hasher.hash(key.bytes, key.offset, key.length);
          return true;
        }
      }
      return false;
    }

    @Override
    public boolean is(int index, byte[] stored, int offset, int length) {
      return Arrays.equals(
          key.bytes, key.offset, key.offset + key.length, stored, offset, offset + length);
    }

    private boolean precedes(Source other) {
      if (hash != other.hash) {
        return Long.compareUnsigned(hash, other.hash) < 0;
      }
      int order = compareKeys(other);
      return order != 0
          ? order < 0
          : time() != other.time() ? time() > other.time() : number < other.number;
    }

    private long time() {
      return marks.times[key.run];
    }

    private int compareKeys(Source other) {
      SortedTable.Cursor theirs = other.key;
      return Arrays.compareUnsigned(
          key.bytes,
          key.offset,
          key.offset + key.length,
          theirs.bytes,
          theirs.offset,
          theirs.offset + theirs.length);
    }
  }

  /** The current source stays out of it, as the largest has the next key most often. */
  private final PriorityQueue<Source> waiting =
      new PriorityQueue<>((a, b) -> a.precedes(b) ? -1 : 1);

  private @Nullable Source current;

  /** The hasher is for keys that are normalized. */
  Merge(List<IndexSegment> segments, KeyHasher hasher) {
    for (int number = 0; number < segments.size(); number++) {
      putBack(new Source(number, segments.get(number), hasher));
    }
  }

  private void putBack(Source source) {
    if (source.advance()) {
      waiting.add(source);
    }
  }

  /** Returns the source that has the next key with its latest time, or null at the end. */
  @Nullable Source next() {
    Source least = current;
    if (least == null || !least.advance()) {
      least = waiting.poll();
    } else if (!waiting.isEmpty() && waiting.element().precedes(least)) {
      Source passed = least;
      least = waiting.remove();
      waiting.add(passed);
    }
    while (least != null
        && !waiting.isEmpty()
        && waiting.element().hash == least.hash
        && waiting.element().compareKeys(least) == 0) {
      putBack(waiting.remove());
    }
    current = least;
    return least;
  }
}
