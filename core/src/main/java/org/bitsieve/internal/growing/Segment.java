package org.bitsieve.internal.growing;

import java.util.List;
import java.util.stream.LongStream;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.store.Workspace;

/**
 * The part of an {@link ExpandingTable} that one range of hashes falls into: a cuckoo table of
 * entries, none of which begins with another. Lookups need no lock; all else needs its monitor.
 */
final class Segment extends Slots {
  static final String TYPE = "segment";

  /** A bit above every slot, so that an empty slot matches nothing. */
  private static final long GUARD = 1L << 62;

  final SegmentShape shape;
  final long number;

  /** Set once a larger segment has taken its place. */
  boolean retired;

  private final Evictions evictions;

  // The slots of one or two windows are matched at once, as the lanes of a word.
  private final boolean isPacked;
  private final long lowest;
  private final long highest;
  private final long places;

  // The shape's figures, worked out for a lookup.
  private final int cellShift;
  private final int cellMask;
  private final int stretch;
  private final int distanceShift;
  private final int restShift;

  private long entries;

  /** The chance that an absent key falls into this segment and matches an entry. */
  private double rate;

  /** Set while a save or a copy of the table may read the words. */
  private boolean shared;

  Segment(SegmentShape shape, long number, Words words) {
    super(shape.width(), words);
    this.shape = shape;
    this.number = number;
    evictions = new Evictions(shape, this, (window, fingerprint) -> false);
    shared = !words.isWritable();
    cellShift = SegmentShape.TAG_BITS + shape.depth();
    cellMask = (1 << shape.cellBits()) - 1;
    stretch = shape.stretch();
    distanceShift = shape.distanceShift();
    restShift = shape.minLength() - SegmentShape.TAG_BITS;
    isPacked = PLACES * width <= Long.SIZE;
    long pair = 1 | 1L << width;
    lowest = isPacked ? pair | pair << (2 * width) : pair;
    highest = lowest << (width - 1);
    places = isPacked ? 1L << width | 2L << (2 * width) | 3L << (3 * width) : 1L << width;
  }

  long entries() {
    return entries;
  }

  double rate() {
    return rate;
  }

  boolean contains(long hash) {
    return overflow.stash.length == 0 ? inSlots(hash) : (inSlots(hash) || stashed(hash) != 0);
  }

  @Override
  public boolean test(Words from, long hash) {
    if (!isNarrow()) {
      return slotOf(hash) >= 0;
    }
    long first = firstPosition(hash);
    long second = secondPosition(hash);
    boolean found =
        isPacked
            ? matches(hash, from.peekField(first), from.peekField(second))
            : matches(hash, peekWindow(from, first), peekWindow(from, second));
    from.checkField(second);
    // The second window follows the first closely, unless it has wrapped round.
    if (first > second) {
      from.checkField(first);
    } else {
      from.checkPages(first >>> 6);
    }
    return found;
  }

  long firstPosition(long hash) {
    return positionOf(hash >>> cellShift);
  }

  long secondPosition(long hash) {
    return positionOf(
        (hash >>> cellShift) + SegmentShape.distance(hash & SegmentShape.TAG_MASK, distanceShift));
  }

  private long positionOf(long cell) {
    return (((cell & cellMask) * stretch) >>> 2) * width;
  }

  /** Tells whether any slot of a hash's two windows matches. */
  boolean matches(long hash, long first, long second) {
    long fingerprint =
        ((hash >>> restShift) & ~SegmentShape.TAG_MASK) | (hash & SegmentShape.TAG_MASK);
    long probes = (((fingerprint << 2) & mask) * lowest) | places;
    return !Mix.isZero(
        isPacked
            ? matchLanes((first & ((mask << width) | mask)) | second << (2 * width), probes)
            : matchLanes(first, probes) | matchLanes(second, probes | (lowest << 1)));
  }

  /**
   * Sets the highest bit of each lane whose item is not 0, and has no bit above the first that
   * differs.
   */
  private long matchLanes(long items, long probes) {
    long below = highest - lowest;
    long differences = (items ^ probes) | highest;
    long above = items & ~(differences ^ (differences - lowest));
    return (((items >>> 1) & below) + below) & ~(((above >>> 1) & below) + below) & highest;
  }

  /** Returns a negative number if the probe has all the bits below the item's marker. */
  private static long match(long item, long probe) {
    return (((item ^ probe) << Long.numberOfLeadingZeros(item)) & Long.MAX_VALUE) - 1;
  }

  private long stashed(long hash) {
    for (long entry : overflow.stash) {
      if (match(entry, hash) < 0) {
        return entry;
      }
    }
    return 0;
  }

  /** Returns the slot whose entry matches a hash, or -1. */
  private long slotOf(long hash) {
    long fingerprint = shape.fingerprint(hash);
    long first = shape.firstWindow(hash);
    long second = shape.secondWindow(hash);
    for (int place = 0; place < PLACES; place++) {
      long slot = slot(first, second, place);
      if (match(get(slot), (fingerprint << 2) | place | GUARD) < 0) {
        return slot;
      }
    }
    return -1;
  }

  /** Returns the entry that matches a hash, or 0. */
  private long entryOf(long hash) {
    long slot = slotOf(hash);
    return slot < 0 ? stashed(hash) : shape.entryAt(number, slot, get(slot));
  }

  long count(long hash) {
    long entry = entryOf(hash);
    return entry == 0 ? 0 : 1 + overflow.copies(entry);
  }

  /** Counts a further copy of a key that is present. */
  void addCopy(long hash) {
    overflow.addCopy(entryOf(hash));
  }

  /** Adds an entry that has one place here, and that matches no other. */
  void insert(long entry) {
    if (!evictions.insert(
        shape.firstWindow(entry), shape.secondWindow(entry), shape.fingerprint(entry))) {
      overflow.stash(entry);
    }
    entries++;
    rate += rateOf(entry);
  }

  static double rateOf(long entry) {
    return Double.longBitsToDouble((1023L - SegmentShape.lengthOf(entry)) << 52);
  }

  /** Removes a copy of a key that is present. */
  void remove(long hash) {
    long entry = entryOf(hash);
    if (overflow.removeCopy(entry)) {
      return;
    }
    long slot = slotOf(hash);
    if (slot < 0) {
      overflow.unstash(entry);
    } else {
      replace(slot, 0);
    }
    // A file's counts are not checked against its slots.
    entries = Math.max(overflow.stashed(), entries - 1);
    rate = Math.max(0, rate - rateOf(entry));
  }

  /** Gives every entry the same place in an empty segment that differs only in its stretch. */
  void stretchInto(Segment wider) {
    for (long cell = 0; cell <= cellMask; cell++) {
      long from = shape.windowOf(cell);
      long first = own(from);
      long second = own(from + 1);
      // Each slot of the window counts only if its item says that it is of this window.
      first &= (first & 1) - 1;
      second &= -(second & 1);
      if (wider.isNarrow()) {
        wider.or(wider.positionOf(cell), first | second << wider.width);
      } else {
        wider.or(wider.positionOf(cell), first);
        wider.or(wider.positionOf(cell) + wider.width, second);
      }
    }
    wider.overflow.copy(overflow);
    wider.entries = entries;
    wider.rate = rate;
  }

  private void or(long position, long bits) {
    words().or(position >>> 6, bits << position);
    words().or((position >>> 6) + 1, bits >>> 1 >>> ~position);
  }

  /** Puts every entry into the one or two empty segments that take this one's place. */
  void moveInto(Segment low, Segment high) {
    for (long slot = 0; slot <= shape.windows(); slot++) {
      long item = own(slot);
      if (item != 0) {
        move(shape.entryAt(number, slot, item), 0, low, high);
      }
    }
    for (long entry : overflow.stash) {
      move(entry, 0, low, high);
    }
    overflow.copies.forEach((entry, more) -> move(entry, more, low, high));
  }

  /** Moves an entry or, if {@code more} is not 0, the count of its copies. */
  private static void move(long entry, long more, Segment low, Segment high) {
    int length = SegmentShape.lengthOf(entry);
    if (length < low.shape.minLength()) {
      if (length < low.shape.minLength() - 1) {
        throw SegmentShape.malformed();
      }
      // It has no bit left to choose a half, so it goes to both. That leaves the rate as it is.
      move(entry + (1L << length), more, low, high);
      move(entry + (2L << length), more, low, high);
      return;
    }
    Segment target = low.shape.segment(entry) == low.number ? low : high;
    if (more == 0) {
      target.insert(entry);
    } else {
      target.overflow.copies.put(entry, more);
    }
  }

  boolean isShared() {
    return shared;
  }

  /** Moves to a copy of its words that nothing else reads. */
  void unshare(Words copy) {
    moveTo(copy);
    shared = false;
  }

  /** Returns its present content, which later writes do not change, or an outline of that. */
  Section section(boolean outline) {
    shared |= !outline;
    List<Long> params =
        List.of(
            (long) shape.depth(),
            number,
            (long) shape.cellBits(),
            (long) shape.stretch(),
            (long) shape.width(),
            entries,
            Double.doubleToLongBits(rate));
    return new Section(
        TYPE, params, words(), List.of(overflow.section(0, outline, Workspace.defaults())));
  }

  /** Reads a segment; if it is {@code shared}, the section's words are another's too. */
  static Segment restore(Section section, boolean shared) {
    int depth = (int) section.expect(TYPE, 7).param(0, 0, SegmentShape.MAX_DEPTH);
    int cellBits = (int) section.param(2, SegmentShape.MIN_CELL_BITS, SegmentShape.MAX_CELL_BITS);
    int stretch = (int) section.param(3, SegmentShape.MIN_STRETCH, SegmentShape.MAX_STRETCH);
    int width =
        (int)
            section.param(4, SegmentShape.MIN_FINGERPRINT + SegmentShape.SLOT_OVERHEAD, Long.SIZE);
    SegmentShape shape = new SegmentShape(depth, cellBits, stretch, width);
    section.check(
        shape.length() <= SegmentShape.MAX_LENGTH && section.words().length() == shape.words(),
        "length");
    Segment segment = new Segment(shape, section.param(1, 0, (1L << depth) - 1), section.words());
    segment.shared |= shared;
    segment.entries = section.param(5, 0, 4 * shape.windows());
    segment.rate = Double.longBitsToDouble(section.params().get(6));
    section.check(segment.rate >= 0 && segment.rate < 1, "rate");

    segment.overflow.restore(section.child(0), segment.entries);
    section.check(
        LongStream.of(segment.overflow.stash)
            .allMatch(entry -> entry != 0 && SegmentShape.lengthOf(entry) <= shape.length()),
        "entry");
    return segment;
  }
}
