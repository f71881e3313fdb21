package org.bitsieve.internal.segments;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.container.WordsOutput;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/**
 * Tells which of a table's keys are still in the set, and when they came. A table never changes, so
 * its keys are removed and forgotten by replacing this. Immutable and thread-safe.
 *
 * <p>Each key belongs to a run, which has a time and a count of its keys that are left. A run with
 * a count of 0 is forgotten. Keys that were removed are listed by their places, in ascending order.
 */
final class Marks {
  /** The time of keys that no run of {@code dedupe} has stamped. */
  static final long NO_TIME = 0;

  private static final String TYPE = "marks";
  private static final String REMOVED = "removed";
  private static final int MAX_RUNS = 1 << 28;

  final Section section;
  final long[] times;
  final long[] counts;
  final long keys;
  final Content removed;

  /** A copy that can be searched, made when a lookup first needs it. */
  private volatile @Nullable Words searchable;

  private Marks(Section section, long[] times, long[] counts) {
    this.section = section;
    this.times = times;
    this.counts = counts;
    keys = Arrays.stream(counts).sum();
    removed = section.child(0).expect(REMOVED, 0).content();
    searchable = removed instanceof Words words ? words : null;
  }

  static Marks of(long[] times, long[] counts, Content removed) {
    Words runs = Words.onHeap(2 * times.length);
    for (int run = 0; run < times.length; run++) {
      runs.set(2L * run, times[run]);
      runs.set(2L * run + 1, counts[run]);
    }
    return new Marks(
        new Section(TYPE, List.of(), runs, List.of(Section.of(REMOVED, removed))), times, counts);
  }

  static Marks restore(Section section, long keysOfTable) {
    long words = section.expect(TYPE, 0).content().length();
    section.check(words > 0 && words % 2 == 0 && words / 2 <= MAX_RUNS, "length");
    long[] times = new long[(int) (words / 2)];
    long[] counts = new long[times.length];
    Window in = new Window(section.content(), Window.PASS_BYTES);
    long left = keysOfTable;
    for (int run = 0; run < times.length; run++) {
      times[run] = in.word(2L * run);
      counts[run] = in.word(2L * run + 1);
      section.check(counts[run] >= 0 && (left -= counts[run]) >= 0, "number of keys");
    }
    return new Marks(section, times, counts);
  }

  /** Tells whether the key at a cursor is in the set. */
  boolean keeps(SortedTable.Cursor key, Workspace workspace) {
    return keepsRun(key.run) && (removed.length() == 0 || !isRemoved(key.place, workspace));
  }

  boolean hasTimes() {
    return Arrays.stream(times).anyMatch(time -> time != NO_TIME);
  }

  boolean keepsRun(int run) {
    SortedTable.check(run < counts.length);
    return counts[run] > 0;
  }

  private boolean isRemoved(long place, Workspace workspace) {
    Words known = searchable;
    Words places = known != null ? known : load(workspace);
    long low = 0;
    for (long high = places.length() - 1; low < high; ) {
      long middle = (low + high) >>> 1;
      if (places.get(middle) < place) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return places.get(low) == place;
  }

  private synchronized Words load(Workspace workspace) {
    Words known = searchable;
    try {
      searchable = known = known != null ? known : removed.streamToBuffers(workspace);
    } catch (IOException e) {
      throw SortedTable.unavailable(e);
    }
    return known;
  }

  /** Returns these marks if no run is of this time or earlier. */
  Marks forget(long upTo) {
    long[] left = new long[counts.length];
    Arrays.setAll(left, run -> times[run] != NO_TIME && times[run] <= upTo ? 0 : counts[run]);
    return Arrays.equals(left, counts) ? this : of(times, left, removed);
  }

  /** Returns these marks if every run has a time. */
  Marks stamp(long now) {
    long[] stamped = Arrays.stream(times).map(time -> time == NO_TIME ? now : time).toArray();
    return Arrays.equals(stamped, times) ? this : of(stamped, counts, removed);
  }

  /** Goes through the removed places in order. Not thread-safe. */
  final class Removed {
    private final Window window = new Window(removed, Window.PASS_BYTES);
    private long index;

    /** Returns the next one, or a number above all places. */
    long peek() {
      return index < removed.length() ? window.word(index) : Long.MAX_VALUE;
    }

    long take() {
      return window.word(index++);
    }
  }

  /** Makes marks with more keys removed, which come in the table's order. Not thread-safe. */
  final class Removal implements Closeable {
    private final Removed earlier = new Removed();
    private final long[] left = counts.clone();
    private final WordsOutput places;

    Removal(Workspace workspace) {
      places = new WordsOutput(workspace);
    }

    void remove(SortedTable.Cursor key) throws IOException {
      SortedTable.check(left[key.run]-- > 0);
      copyBefore(key.place);
      places.writeLong(key.place);
    }

    private void copyBefore(long place) throws IOException {
      while (earlier.peek() < place) {
        places.writeLong(earlier.take());
      }
    }

    Marks finish() throws IOException {
      if (places.size() == 0) {
        return Marks.this;
      }
      copyBefore(Long.MAX_VALUE);
      return of(times, left, places.finish());
    }

    @Override
    public void close() throws IOException {
      places.close();
    }
  }
}
