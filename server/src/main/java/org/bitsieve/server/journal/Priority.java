package org.bitsieve.server.journal;

/**
 * Which writes may use the last of the disk, so that a full one can always be freed. Lowest first.
 */
public enum Priority {
  /** Leaves room for deletions, and for a snapshot. */
  ORDINARY(256 << 10),
  DELETION(1 << 10),
  /** Deletes every key, after which a snapshot frees the whole log. */
  FLUSH(0);

  /** The journal's zeros that such a write must leave. */
  final int leftBytes;

  Priority(int leftBytes) {
    this.leftBytes = leftBytes;
  }
}
