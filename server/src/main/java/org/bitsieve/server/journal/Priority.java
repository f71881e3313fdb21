package org.bitsieve.server.journal;

/** Which writes may use the last of the journal's space, so that a full disk can be freed. */
public enum Priority {
  /** Leaves space to delete every key, and for a script that has begun to go on. */
  ORDINARY(256 << 10),
  /** A later write of a script or a transaction. It too leaves space to delete every key. */
  CONTINUED(1 << 10),
  /** Uses the space that its keys set aside when they were made. */
  DELETION(0);

  /** The journal's zeros that such a write must leave, besides those for deletions. */
  final int leftBytes;

  Priority(int leftBytes) {
    this.leftBytes = leftBytes;
  }
}
