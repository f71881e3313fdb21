package org.bitsieve.internal.growing;

import org.bitsieve.internal.base.Mix;
import org.bitsieve.store.FilterUnavailableException;

/**
 * The size of a {@link Segment}, and where its entries lie.
 *
 * <p>An entry is the lowest bits of a mixed hash, below a 1 that marks their length. From the
 * bottom up they are a tag, which gives the distance from its first cell to its second; {@code
 * depth} bits that choose the segment; {@code cellBits} that choose the first cell; and the rest. A
 * slot holds the tag and the rest, so a doubling takes one bit from it.
 *
 * @param stretch the windows for each four cells, from 4 to 7. Each step only puts empty slots
 *     between cells, so entries keep their places.
 */
record SegmentShape(int depth, int cellBits, int stretch, int width) implements Windows {
  static final int MIN_STRETCH = 4;
  static final int MAX_STRETCH = 7;
  static final int TAG_BITS = 6;
  static final int MIN_CELL_BITS = 6;
  static final int MAX_CELL_BITS = 30;
  static final int MAX_DEPTH = 12;
  static final int MAX_LENGTH = 63;

  /** The two bits of a place, and the marker. */
  static final int SLOT_OVERHEAD = 3;

  /** With fewer, too many entries would run out of bits and be copied. */
  static final int MIN_FINGERPRINT = 13;

  static final int TAG_MASK = (1 << TAG_BITS) - 1;

  private static final int SMALL_CELL_BITS = 16;

  /**
   * A segment of so many cells splits, which takes about 20 ms. With smaller ones, a lookup would
   * also miss the cache on its way to the segment.
   */
  private static final int SPLIT_CELL_BITS = 18;

  /** The load just after a step, which sets the bits per key. Before it, it is 0.79 to 0.86. */
  private static final double MIN_LOAD = 0.69;

  /** A key's two windows mostly lie in one page. */
  private static final int MAX_DISTANCE_BITS = 9;

  static SegmentShape first(double rate) {
    return of(0, MIN_CELL_BITS, MIN_STRETCH, rate, rate, 0);
  }

  /**
   * Returns the next larger shape. If that is deeper, there are two segments of it.
   *
   * @param rate the rate that the whole table must keep
   * @param left what this segment's entries leave of that rate, for keys that fall into it
   */
  SegmentShape next(double rate, double left) {
    if (stretch < MAX_STRETCH) {
      return of(depth, cellBits, stretch + 1, rate, left, length());
    }
    return cellBits >= SPLIT_CELL_BITS && depth < MAX_DEPTH
        ? of(depth + 1, cellBits, MIN_STRETCH, rate, left, length())
        : of(depth, cellBits + 1, MIN_STRETCH, rate, left, length());
  }

  /**
   * The keys of each doubling add about 0.7 / 2^fingerprint to the rate. Fingerprints start long
   * enough for 24 doublings, and lengthen when less than 7 are left. While the table is small, all
   * keys get the same number of bits, which costs little memory and saves ten doublings.
   */
  private static SegmentShape of(
      int depth, int cellBits, int stretch, double rate, double left, int minLength) {
    double values = Math.max(18 / rate, 5 / Math.max(left, rate / 1024));
    int fingerprint = Math.max(MIN_FINGERPRINT, Math.getExponent(values) + 1);
    int address = depth + cellBits;
    int length = Math.max(minLength, Math.max(address, SMALL_CELL_BITS) + fingerprint);
    return new SegmentShape(
        depth, cellBits, stretch, Math.min(length, MAX_LENGTH) - address + SLOT_OVERHEAD);
  }

  /** Returns the entries that it takes before it grows. */
  long limit() {
    return (long) (MIN_LOAD * ((stretch + 1L) << (cellBits - 2)));
  }

  @Override
  public long windows() {
    return (long) stretch << (cellBits - 2);
  }

  long words() {
    return Slots.words(windows(), width);
  }

  /** Returns the bits of a new entry. */
  int length() {
    return depth + cellBits + width - SLOT_OVERHEAD;
  }

  /** Returns the bits that an entry needs to have one place. */
  int minLength() {
    return TAG_BITS + depth + cellBits;
  }

  static int lengthOf(long entry) {
    return Long.SIZE - 1 - Long.numberOfLeadingZeros(entry);
  }

  static long entry(long hash, int length) {
    return (hash & ((1L << length) - 1)) | (1L << length);
  }

  /** Returns the number of the segment that a hash or an entry falls into. */
  long segment(long bits) {
    return (bits >>> TAG_BITS) & ((1L << depth) - 1);
  }

  long firstWindow(long bits) {
    return windowOf(bits >>> (TAG_BITS + depth));
  }

  long secondWindow(long bits) {
    return windowOf((bits >>> (TAG_BITS + depth)) + distance(bits));
  }

  long fingerprint(long bits) {
    return ((bits >>> minLength()) << TAG_BITS) | (bits & TAG_MASK);
  }

  /** Cells wrap round. */
  long windowOf(long cell) {
    return ((cell & ((1L << cellBits) - 1)) * stretch) >>> 2;
  }

  long cellOf(long window) {
    return (4 * window + stretch - 1) / stretch;
  }

  /** At least 2 either way round, so that a key's four slots are distinct. */
  private long distance(long bits) {
    return distance(bits & TAG_MASK, distanceShift());
  }

  int distanceShift() {
    return Long.SIZE - Math.min(cellBits - 1, MAX_DISTANCE_BITS);
  }

  static long distance(long tag, int shift) {
    return 2 + ((tag * tag * Mix.GOLDEN) >>> shift);
  }

  @Override
  public long otherWindow(long window, long item) {
    // Without a whole tag below its marker, an item would match keys that its move leaves behind.
    if (item >>> (2 + TAG_BITS) == 0) {
      throw malformed();
    }
    return windowOf(cellOf(window) + distance(item >>> 2) * (1 - (item & 2)));
  }

  static FilterUnavailableException malformed() {
    return new FilterUnavailableException("the filter's file is malformed; build it again", null);
  }

  /** Returns the entry that an item in a slot of a segment stands for. */
  long entryAt(long segment, long slot, long item) {
    long cell = cellOf(slot - (item & 1)) - distance(item >>> 2) * ((item >>> 1) & 1);
    return ((item >>> (2 + TAG_BITS)) << minLength())
        | ((((cell & ((1L << cellBits) - 1)) << depth) | segment) << TAG_BITS)
        | ((item >>> 2) & TAG_MASK);
  }
}
