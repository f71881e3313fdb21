package org.bitsieve.filter;

import java.util.Locale;

/**
 * An add or a merge was refused, because it would raise the false-positive rate above the limit.
 */
public final class FilterFullException extends IllegalStateException {
  private final long capacity;
  private final String remedy;
  private final long index;

  /** Creates the exception for a filter of fixed capacity. */
  public FilterFullException(long capacity) {
    this(capacity, "give it more, or use ScalableBloomFilter (kind scalable), which grows");
  }

  /** Creates an exception whose message ends with this advice. */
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

  /**
   * Returns this exception with {@code keys} added to its {@link #index}, for a batch that is part
   * of a larger one.
   */
  public FilterFullException after(long keys) {
    FilterFullException moved = new FilterFullException(capacity, remedy, index + keys);
    moved.setStackTrace(getStackTrace());
    return moved;
  }
}
