package org.bitsieve.internal.segments;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes sets of {@link Segments} from others, which have the same key options and seed. */
public final class SegmentChanges {
  /** A merge takes about this much memory for each of its sources. */
  private static final int BYTES_PER_SOURCE = 1 << 19;

  /** Each costs a lookup one probe of a filter, which is far less than a merge costs. */
  private static final int UNMERGED_SEGMENTS = 12;

  private SegmentChanges() {}

  /** Returns the keys of all. A key that several have keeps its latest time. */
  public static Segments union(Segments set, List<Segments> others) throws IOException {
    return add(
        set, others.stream().flatMap(other -> other.list().stream()).toList(), /* areNew= */ false);
  }

  /** The same, but faster, for keys that the set is known to lack. */
  public static Segments withNewKeys(Segments set, Segments fresh) throws IOException {
    return add(set, fresh.list(), /* areNew= */ true);
  }

  private static Segments add(Segments set, List<IndexSegment> incoming, boolean areNew)
      throws IOException {
    List<IndexSegment> own = set.list();
    int kept = own.size();
    // Keys that may be known take a pass in any case, and so may as well take a merge.
    boolean mayMerge = !areNew || own.size() + Math.min(1, incoming.size()) > UNMERGED_SEGMENTS;
    long smaller = Segments.keysOf(incoming);
    for (int i = own.size() - 1; i >= 0; smaller += own.get(i--).keys()) {
      kept = (mayMerge && own.get(i).keys() <= smaller) || own.get(i).needsRewriting() ? i : kept;
    }
    // Only a merge can give a key a later time.
    if (!areNew && incoming.stream().anyMatch(segment -> segment.marks().hasTimes())) {
      kept = 0;
    }
    List<IndexSegment> result = new ArrayList<>(own.subList(0, kept));
    List<IndexSegment> sources = new ArrayList<>(own.subList(kept, own.size()));
    List<Search> holders = IntStream.range(0, areNew ? 0 : kept).mapToObj(set::search).toList();
    int firstIncoming = sources.size();
    sources.addAll(fewer(incoming, set));
    if (sources.size() == 1 && holders.isEmpty() && !sources.get(0).needsRewriting()) {
      result.addAll(sources);
    } else if (!sources.isEmpty()) {
      result.add(merge(sources, firstIncoming, holders, set));
    }
    return new Segments(result, set.options(), set.workspace());
  }

  /** Merges groups of segments until one pass can take them all. */
  private static List<IndexSegment> fewer(List<IndexSegment> segments, Segments set)
      throws IOException {
    long fanIn = Math.max(2, set.workspace().memory() / BYTES_PER_SOURCE);
    Deque<IndexSegment> left = new ArrayDeque<>(segments);
    while (left.size() > fanIn) {
      left.add(merge(Stream.generate(left::remove).limit(fanIn).toList(), set));
    }
    return List.copyOf(left);
  }

  private static IndexSegment merge(List<IndexSegment> sources, Segments set) throws IOException {
    return merge(sources, sources.size(), List.of(), set);
  }

  /** Leaves out the keys that a holder has, of the sources from {@code firstIncoming} on. */
  private static IndexSegment merge(
      List<IndexSegment> sources, int firstIncoming, List<Search> holders, Segments set)
      throws IOException {
    long capacity = Segments.keysOf(sources);
    long[] times =
        new Segments(sources, set.options(), set.workspace())
            .runs().stream().mapToLong(Segments.Run::time).toArray();
    int[][] newRuns = new int[sources.size()][];
    Arrays.setAll(
        newRuns,
        i ->
            Arrays.stream(sources.get(i).marks().times)
                .mapToInt(time -> Arrays.binarySearch(times, time))
                .toArray());
    IndexSegment merged;
    try (SegmentWriter out = new SegmentWriter(capacity, times, set.workspace())) {
      Merge all = new Merge(sources, Segments.hasherOfNormal(set.options()));
      for (Merge.Source at; (at = all.next()) != null; ) {
        if (at.number < firstIncoming || !isInAny(holders, at)) {
          out.add(
              at.hash, at.key.bytes, at.key.offset, at.key.length, newRuns[at.number][at.key.run]);
        }
      }
      holders.forEach(Search::finish);
      merged = out.finishSegment();
    }
    // It has room for all the sources' keys, which is too much if many were shared.
    return merged.keys() > 0 && merged.keys() < capacity - capacity / 5
        ? merge(List.of(merged), set)
        : merged;
  }

  private static boolean isInAny(List<Search> holders, Merge.Source at) {
    for (int i = 0; i < holders.size(); i++) {
      if (holders.get(i).find(at.hash, at, 0) != null) {
        return true;
      }
    }
    return false;
  }

  /** Returns the keys of the first set that the second lacks. */
  public static Segments difference(Segments set, Segments unwanted) throws IOException {
    List<IndexSegment> marked = new ArrayList<>();
    Segments current = add(set, List.of(), /* areNew= */ true);
    for (int i = 0; i < current.list().size(); i++) {
      IndexSegment segment = current.list().get(i);
      Search search = current.search(i);
      try (Marks.Removal removal = segment.marks().new Removal(set.workspace())) {
        Merge all = new Merge(unwanted.list(), Segments.hasherOfNormal(unwanted.options()));
        for (Merge.Source at; (at = all.next()) != null; ) {
          SortedTable.Cursor found = search.find(at.hash, at, 0);
          if (found != null) {
            removal.remove(found);
          }
        }
        search.finish();
        marked.add(segment.with(removal.finish()));
      }
    }
    return add(new Segments(marked, set.options(), set.workspace()), List.of(), /* areNew= */ true);
  }

  static Segments withoutDeadKeys(Segments set) throws IOException {
    List<IndexSegment> clean = new ArrayList<>();
    for (IndexSegment segment : set.list()) {
      clean.add(segment.hasDeadKeys() ? merge(List.of(segment), set) : segment);
    }
    return new Segments(clean, set.options(), set.workspace());
  }
}
