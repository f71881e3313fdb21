package org.bitsieve.internal.segments;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Parts;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.disk.AtomicFile;
import org.bitsieve.internal.filter.Hashes;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.key.Probes;
import org.bitsieve.store.Workspace;

/** An exact set of keys, as segments that have no key in common. Immutable and thread-safe. */
public final class Segments {
  /*
   * New keys become a new segment, so a change costs what its own keys do. Once there are a dozen, each that has no more
   * keys than all the smaller ones together is merged with them. That leaves at most log2(keys), and at least doubles the segment that a key is in.
   */
  public static final String TYPE = "exact";

  /** The keys that are looked up, by their numbers. */
  public interface Wanted {
    boolean is(int index, byte[] stored, int offset, int length);
  }

  /**
   * The keys that came at one time, in milliseconds since 1970. It is 0 for those that have none.
   */
  public record Run(long time, long keys) {}

  /** The largest first. */
  private final List<IndexSegment> segments;

  /** The filters of the segments from this one on fit the workspace together. */
  private final int firstLoadable;

  private final KeyHasher options;
  private final Workspace workspace;

  Segments(List<IndexSegment> some, KeyHasher options, Workspace workspace) {
    List<IndexSegment> sorted = new ArrayList<>(some);
    sorted.removeIf(segment -> segment.keys() == 0 && !segment.isOld());
    sorted.sort((a, b) -> Long.compare(b.keys(), a.keys()));
    segments = sorted;
    this.options = options;
    this.workspace = workspace;
    int first = sorted.size();
    for (long words = 0;
        first > 0 && Words.fitsHeap(words += sorted.get(first - 1).filter().words(), workspace); ) {
      first--;
    }
    firstLoadable = first;
  }

  public static Segments restore(Section root, KeyHasher options, Workspace workspace) {
    if (!root.params().isEmpty()) {
      return new Segments(
          List.of(IndexSegment.restoreOld(root.expect(TYPE, 1))), options, workspace);
    }
    List<IndexSegment> segments = new ArrayList<>();
    for (int i = 0; i < root.expect(TYPE, 0).children().size(); i += 2) {
      segments.add(IndexSegment.restore(root.child(i), root.child(i + 1)));
    }
    return new Segments(segments, options, workspace);
  }

  /** Returns the shape of the filter of so many keys. */
  public static Shape filterFor(long keys) {
    return FilterWriter.shapeFor(keys);
  }

  /** Returns what gives normalized keys the hashes that the options give the original ones. */
  public static KeyHasher hasherOfNormal(KeyHasher options) {
    return options.type() != null ? options : KeyHasher.DEFAULT.withSeed(options.seed());
  }

  public KeyHasher options() {
    return options;
  }

  public Workspace workspace() {
    return workspace;
  }

  /** Returns the same keys, whose lookups and changes use another workspace. */
  public Segments in(Workspace other) {
    return new Segments(segments, options, other);
  }

  public long keys() {
    return keysOf(segments);
  }

  static long keysOf(List<IndexSegment> segments) {
    return segments.stream().mapToLong(IndexSegment::keys).sum();
  }

  /** Returns the runs that have keys left, oldest first. */
  public List<Run> runs() {
    TreeMap<Long, Long> counts = new TreeMap<>();
    for (IndexSegment segment : segments) {
      Marks marks = segment.marks();
      for (int run = 0; run < marks.times.length; run++) {
        if (marks.keepsRun(run)) {
          counts.merge(marks.times[run], marks.counts[run], Long::sum);
        }
      }
    }
    return counts.entrySet().stream().map(run -> new Run(run.getKey(), run.getValue())).toList();
  }

  Search search(int segment) {
    return new Search(segments.get(segment), segment >= firstLoadable, workspace);
  }

  List<IndexSegment> list() {
    return segments;
  }

  /**
   * Returns the segment to ask in this turn: the likeliest first, but those without a filter last.
   */
  private Search searchInTurn(int turn) {
    return search((firstLoadable + turn) % segments.size());
  }

  /** Looks up one key, whose number is 0. */
  public boolean contains(long hash, Wanted wanted) {
    for (int turn = 0; turn < segments.size(); turn++) {
      Search search = searchInTurn(turn);
      boolean isFound = search.find(hash, wanted, 0) != null;
      search.finish();
      if (isFound) {
        return true;
      }
    }
    return false;
  }

  /** Looks up a batch. */
  public void contains(Hashes hashes, Wanted wanted, boolean[] answers) {
    Objects.checkFromIndexSize(0, hashes.size(), answers.length);
    Arrays.fill(answers, 0, hashes.size(), false);
    List<Search> searches = new ArrayList<>();
    for (int turn = 0; turn < segments.size(); turn++) {
      searches.add(searchInTurn(turn));
    }
    hashes.forEach(
        (batch, from) -> {
          batch.isMostlyAbsent = options.type() != null;
          for (Search search : searches) {
            search.find(batch, from, wanted, answers);
          }
        });
    searches.forEach(Search::finish);
  }

  /** Tells which probes are present. */
  public void contains(Probes probes, boolean[] found) {
    contains(
        Hashes.given(probes.hashes, probes.size),
        (i, stored, offset, length) -> equal(probes.keyOf(i), stored, offset, length),
        found);
  }

  public static boolean equal(byte[] key, byte[] stored, int offset, int length) {
    return Arrays.equals(key, 0, key.length, stored, offset, offset + length);
  }

  /** Returns the keys in the order of their hashes. */
  public Iterator<byte[]> inOrder() {
    Merge all = new Merge(segments, hasherOfNormal(options));
    return Stream.iterate(all.next(), Objects::nonNull, last -> all.next())
        .map(at -> Arrays.copyOfRange(at.key.bytes, at.key.offset, at.key.offset + at.key.length))
        .iterator();
  }

  /**
   * Returns the set without the runs of this time or earlier. Their space is freed when their table
   * is next written.
   */
  public Segments forget(long upTo) {
    return withMarks(marks -> marks.forget(upTo));
  }

  /** Gives this time to the keys that have none. The set must have come from a change. */
  public Segments stamp(long now) {
    return withMarks(marks -> marks.stamp(now));
  }

  private Segments withMarks(UnaryOperator<Marks> change) {
    return new Segments(
        segments.stream().map(each -> each.with(change.apply(each.marks()))).toList(),
        options,
        workspace);
  }

  private boolean isOld() {
    return !segments.isEmpty() && segments.get(0).isOld();
  }

  private Section section() {
    return isOld()
        ? segments.get(0).table().section()
        : Section.of(TYPE, segments.stream().flatMap(IndexSegment::parts).toList());
  }

  /** Returns the size of a file that holds these segments and nothing else. */
  public long bytes() {
    return isOld() ? ContainerWriter.size(options, section()) : Parts.size(options, section());
  }

  /** Writes a whole file. It holds no trace of a key that was removed or forgotten. */
  public void writeTo(OutputStream out) throws IOException {
    if (isOld()) {
      ContainerWriter.write(options, section(), out);
    } else {
      Parts.write(options, SegmentChanges.withoutDeadKeys(this).section(), out);
    }
  }

  /** Makes these the keys of a file that had those parts. The caller commits. */
  public void update(Parts stored, AtomicFile file) throws IOException {
    if (isOld()) {
      writeTo(file.output());
    } else {
      stored.update(options, section(), file);
    }
  }

  /** Tells whether both have the very same segments. */
  public boolean isSameAs(Segments other) {
    return segments.size() == other.segments.size()
        && IntStream.range(0, segments.size())
            .allMatch(i -> segments.get(i).marks() == other.segments.get(i).marks());
  }
}
