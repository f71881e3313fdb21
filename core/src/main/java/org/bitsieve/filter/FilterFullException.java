package org.bitsieve.filter;

import java.util.Locale;

/** A key, or a merge, was refused because the filter could no longer hold its rate. */
public final class FilterFullException extends IllegalStateException {
  private final long capacity;
  private final String remedy;
  private final long index;

  /** Makes the exception of a filter of fixed capacity. */
  public FilterFullException(long capacity) {
    this(capacity, "give it more, or use ScalableBloomFilter (kind scalable), which grows");
  }

  /** Makes an exception whose message ends with this remedy. */
  public FilterFullException(long capacity, String remedy) {
    this(capacity, remedy, 0);
  }

  private FilterFullException(long capacity, String remedy, long index) {
    super(
        String.format(
            Locale.ROOT,
            "the filter is full (capacity %,d keys)%s; %s",
            capacity,
            index == 0 ? "" : " at index " + index + " of the batch",
            remedy));
    this.capacity = capacity;
    this.remedy = remedy;
    this.index = index;
  }

  /** Returns the number of keys that the filter was sized for. */
  public long capacity() {
    return capacity;
  }

  /**
   * Returns where a batch or {@code addAll} stopped: the keys before this index were added, and the
   * others were not. It is 0 for a single add, and has no meaning for a merge or a builder.
   */
  public long index() {
    return index;
  }

  /** Returns this refusal as it applies to a batch that had so many more keys in front. */
  public FilterFullException after(long keys) {
    FilterFullException moved = new FilterFullException(capacity, remedy, index + keys);
    moved.setStackTrace(getStackTrace());
    return moved;
  }
}
