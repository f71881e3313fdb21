package org.bitsieve.internal.growing;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.base.HeapCost;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.disk.MeteredWorkspace;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.store.Workspace;

/**
 * A table of hashes that grows without limit, at a cost per call that does not depend on how far it
 * has grown. Thread-safe; lookups take no lock.
 */
final class ExpandingTable {
  /*
   * It keeps some bits of each hash, and a doubling moves one of them from the slot into the
   * address, as in InfiniFilter (Dayan and others, SIGMOD 2023) and Aleph (arXiv 2404.04703). Like
   * Zeno it takes four steps to a doubling. The rate is the sum over the entries of 2^-bits, so it
   * is known exactly, whatever the keys.
   *
   * Segments grow and split one at a time, which bounds the pause and the extra memory. A reader may
   * still be in a segment that was replaced; that holds every key that was added before.
   */

  static final String TYPE = "expanding";

  private static final int MIX_DRAW = -5;

  private final double rate;
  private final Workspace workspace;
  private final AtomicLong heapBytes = new AtomicLong();

  /**
   * Indexed by the bits of a hash that follow its tag. A shallow segment appears many times. It is
   * replaced whole.
   */
  private Segment[] directory;

  /** Some words of the file that it was opened from, which guard the reads of all its words. */
  private Words origin = Words.NONE;

  /**
   * The entries that are second halves of others. Guarded by this, as changes of the directory are.
   */
  private long doubled;

  private ExpandingTable(double rate, Workspace workspace, Segment[] directory) {
    this.rate = rate;
    this.workspace = workspace;
    this.directory = directory;
  }

  /** Creates a table that keeps this rate, which includes the collisions of whole hashes. */
  static ExpandingTable empty(double rate, Workspace workspace) {
    ExpandingTable table = new ExpandingTable(rate, workspace, new Segment[1]);
    SegmentShape shape = SegmentShape.first(rate);
    MeteredWorkspace.report(workspace, shape.words() * Long.BYTES);
    table.directory[0] = new Segment(shape, 0, table.allocate(shape.words()));
    return table;
  }

  /** Hashes that share their top or their bottom bits must not crowd one place. */
  private static long mix(long hash) {
    return Mix.draw(hash, MIX_DRAW);
  }

  private Segment segmentOf(long mixed) {
    return segmentOf(directory, mixed);
  }

  private static Segment segmentOf(Segment[] directory, long mixed) {
    return directory[(int) (mixed >>> SegmentShape.TAG_BITS) & (directory.length - 1)];
  }

  boolean contains(long hash) {
    long mixed = mix(hash);
    return segmentOf(mixed).contains(mixed);
  }

  /** Sets the answers of the hashes that it has, and leaves the others as they are. */
  void markContained(Batch batch) {
    Segment[] segments = directory;
    long before = prefetch(segments, batch);
    VarHandle.acquireFence();
    long after = 0;
    for (int i = 0; i < batch.count; i++) {
      long mixed = batch.bits[i];
      Segment segment = segmentOf(segments, mixed);
      after += segment.plainVersion();
      batch.answers[i] |=
          (origin.length() == 0 && segment.isNarrow() && segment.overflow.stashed() == 0)
              ? segment.matches(mixed, batch.first[i], batch.second[i])
              : segment.contains(mixed);
    }
    // Versions only rise, so equal sums show that no key has moved.
    for (int i = 0; after != before && i < batch.count; i++) {
      batch.answers[i] |= contains(batch.hashes[i]);
    }
  }

  void prefetch(Batch batch) {
    prefetch(directory, batch);
  }

  /**
   * Leaves the mixed hashes and their windows in the batch; a file's windows are unchecked. Returns
   * the sum of their segments' versions.
   */
  private long prefetch(Segment[] segments, Batch batch) {
    long versions = 0;
    for (int i = 0; i < batch.count; i++) {
      long mixed = mix(batch.hashes[i]);
      Segment segment = segmentOf(segments, mixed);
      versions += segment.plainVersion();
      batch.bits[i] = mixed;
      batch.first[i] = segment.firstPosition(mixed);
      batch.second[i] = segment.secondPosition(mixed);
    }
    VarHandle.acquireFence();
    origin.guard(
        () -> {
          for (int i = 0; i < batch.count; i++) {
            Segment segment = segmentOf(segments, batch.bits[i]);
            batch.first[i] = segment.peekWindow(segment.words(), batch.first[i]);
            batch.second[i] = segment.peekWindow(segment.words(), batch.second[i]);
          }
        });
    return versions;
  }

  /**
   * Adds a hash, and tells whether it was new. In a multiset one that is present gets a further
   * copy.
   *
   * @throws FilterFullException if 63 bits of each hash are too few to keep the rate
   */
  boolean add(long hash, boolean multiset) {
    long mixed = mix(hash);
    while (true) {
      Segment segment = segmentOf(mixed);
      synchronized (segment) {
        if (segment.retired) {
          continue;
        } else if (segment.contains(mixed)) {
          if (multiset) {
            segment.addCopy(mixed);
          }
          return false;
        }
        long entry = SegmentShape.entry(mixed, segment.shape.length());
        if (left(segment) >= Segment.rateOf(entry) * (1 << segment.shape.depth())) {
          if (segment.entries() < segment.shape.limit()) {
            unshare(segment).insert(entry);
            return true;
          } else if (grow(segment)) {
            continue;
          }
        }
      }
      throw new FilterFullException(health().keys(), "it cannot grow further at this rate");
    }
  }

  /** Returns what a segment's entries leave of the rate, for keys that fall into it. */
  private double left(Segment segment) {
    return rate - segment.rate() * (1 << segment.shape.depth());
  }

  /** Removes a copy of a hash, and tells whether there was one. */
  boolean remove(long hash) {
    long mixed = mix(hash);
    while (true) {
      Segment segment = segmentOf(mixed);
      synchronized (segment) {
        if (!segment.retired) {
          boolean present = segment.contains(mixed);
          if (present) {
            unshare(segment).remove(mixed);
          }
          return present;
        }
      }
    }
  }

  long count(long hash) {
    Segment segment = segmentOf(mix(hash));
    synchronized (segment) {
      return segment.count(mix(hash));
    }
  }

  private Segment unshare(Segment segment) {
    if (segment.isShared()) {
      Words old = segment.words();
      segment.unshare(old.copyInto(allocate(old.length()), 0));
      heapBytes.addAndGet(-HeapCost.ofArray(old.heapBytes()));
    }
    return segment;
  }

  /** The workspace's meter is not told, as these words take the place of others. */
  private Words allocate(long length) {
    Words words =
        Words.allocateFields(
            length,
            new Workspace(workspace.memory(), workspace.tempDir()).without(heapBytes.get()));
    heapBytes.addAndGet(HeapCost.ofArray(words.heapBytes()));
    return words;
  }

  /** Replaces a segment by one or two larger ones, unless it is the largest there can be. */
  private boolean grow(Segment old) {
    SegmentShape shape = old.shape.next(rate, left(old));
    if (shape.cellBits() > SegmentShape.MAX_CELL_BITS) {
      return false;
    }
    boolean splits = shape.depth() > old.shape.depth();
    MeteredWorkspace.report(
        workspace, ((splits ? 2 : 1) * shape.words() - old.shape.words()) * Long.BYTES);
    Segment low = new Segment(shape, old.number, allocate(shape.words()));
    Segment high =
        splits
            ? new Segment(shape, old.number | (1L << old.shape.depth()), allocate(shape.words()))
            : low;
    if (old.words().isReadOnly()) {
      unshare(old);
    }
    if (shape.stretch() > old.shape.stretch()) {
      old.stretchInto(low);
    } else {
      old.moveInto(low, high);
    }
    synchronized (this) {
      doubled += low.entries() + (splits ? high.entries() : 0) - old.entries();
      Segment[] next = new Segment[Math.max(directory.length, 1 << shape.depth())];
      Arrays.setAll(next, i -> directory[i % directory.length]);
      list(low, next);
      list(high, next);
      // A reader that finds a segment or a directory must also find its content.
      VarHandle.storeStoreFence();
      directory = next;
    }
    old.retired = true;
    heapBytes.addAndGet(-HeapCost.ofArray(old.words().heapBytes()));
    return true;
  }

  private static void list(Segment segment, Segment[] directory) {
    for (long i = segment.number; i < directory.length; i += 1L << segment.shape.depth()) {
      directory[(int) i] = segment;
    }
  }

  /** The segments of one moment. */
  private record Listing(List<Segment> segments, long doubled) {
    <T> List<T> map(Function<Segment, T> read) {
      List<T> results = new ArrayList<>();
      for (Segment segment : segments) {
        synchronized (segment) {
          results.add(read.apply(segment));
        }
      }
      return results;
    }
  }

  private synchronized Listing listing() {
    Segment[] now = directory;
    return new Listing(
        IntStream.range(0, now.length)
            .filter(i -> now[i].number == i)
            .mapToObj(i -> now[i])
            .toList(),
        doubled);
  }

  private long capacityOf(Segment segment) {
    double fit = Math.scalb(left(segment), segment.shape.length() - segment.shape.depth());
    return (long) Math.min((double) segment.shape.limit(), segment.entries() + Math.max(0, fit));
  }

  /** Returns its keys, its capacity and its present rate. */
  Health health() {
    Listing now = listing();
    Health all =
        now.map(s -> new Health(s.entries(), capacityOf(s), 0, rate, s.rate())).stream()
            .reduce(GrowingTable::sum)
            .orElseThrow();
    return new Health(
        Math.max(0, all.keys() - now.doubled),
        all.capacity() - now.doubled,
        0,
        rate,
        all.currentFpp());
  }

  /**
   * Returns its present content. Writers do not wait: each copies a segment before it changes it.
   */
  Section section(boolean outline) {
    Listing now = listing();
    return Section.of(
        TYPE,
        now.map(segment -> segment.section(outline)),
        Double.doubleToLongBits(rate),
        Math.max(0, now.doubled));
  }

  ExpandingTable copy() {
    return restore(section(false), /* shared= */ true, workspace);
  }

  static ExpandingTable restore(Section section, boolean shared, Workspace workspace) {
    List<Segment> segments =
        section.expect(TYPE, 2).children().stream()
            .map(child -> Segment.restore(child, shared))
            .toList();
    int depth = segments.stream().mapToInt(segment -> segment.shape.depth()).max().orElse(0);
    Segment[] directory = new Segment[1 << depth];
    long listed =
        segments.stream().mapToLong(segment -> 1L << (depth - segment.shape.depth())).sum();
    section.check(listed == directory.length, "set of segments");
    segments.forEach(segment -> list(segment, directory));
    section.check(!Arrays.asList(directory).contains(null), "set of segments");
    ExpandingTable table = new ExpandingTable(section.rate(0), workspace, directory);
    table.origin =
        segments.stream()
            .map(Segment::words)
            .filter(Words::isReadOnly)
            .findAny()
            .orElse(Words.NONE);
    table.doubled = section.param(1, 0, 1L << 50);
    table.heapBytes.set(
        segments.stream()
            .mapToLong(segment -> HeapCost.ofArray(segment.words().heapBytes()))
            .sum());
    return table;
  }
}
