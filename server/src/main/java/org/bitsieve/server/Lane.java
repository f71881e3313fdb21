package org.bitsieve.server;

/** The threads that a command can run on. */
enum Lane {
  /** The connection's own event loop, for what is quick. Such a command may run anywhere. */
  LOOP,
  /** A small pool, for reads that may take long. */
  POOL,
  /** Whichever thread has the {@link Writer}'s turn, for single adds. See {@link QuickWrites}. */
  ADDER,
  /** The {@link Writer}'s own thread. */
  WRITER;

  boolean runs(Lane needed) {
    return needed == LOOP || needed == this || (needed == ADDER && this == WRITER);
  }

  /** Tells whether nothing else can change the keys meanwhile. */
  boolean writes() {
    return this == ADDER || this == WRITER;
  }
}
