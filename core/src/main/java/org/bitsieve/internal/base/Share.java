package org.bitsieve.internal.base;

/** How a memory budget is shared out. Each share is of the budget that its owner was given. */
public enum Share {
  /** Each of two jobs that run together. */
  STAGE(2),
  /** A loaded file that is watched: in a swap the old filter, the new one and a copy coexist. */
  WATCHED_FILE(3),
  /** The slots of a table of keys. Its pages take the rest. */
  SLOTS(3),
  /** One page of such a table. */
  PAGE(32),
  /** The buffers of partitions on disk. The tables of a pass take the rest. */
  PARTITION_BUFFERS(8),
  /** The buffers of spooled hashes. */
  SPOOL_BUFFERS(4),
  /** The buffers in which a bitmap's values are sorted. */
  SORT_BUFFERS(2),
  /** Words of unknown number, before they move to disk. */
  OUTPUT_BUFFER(16),
  /** The buffers of reading threads beyond the first few. */
  READERS(4);

  private final int parts;

  Share(int parts) {
    this.parts = parts;
  }

  public long of(long budget) {
    return budget / parts;
  }

  public long rest(long budget) {
    return budget - of(budget);
  }
}
