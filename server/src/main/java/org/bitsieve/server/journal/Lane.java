package org.bitsieve.server.journal;

/** The threads that a command can run on. */
public enum Lane {
  /** The connection's own event loop, for what is quick. Such a command may run anywhere. */
  LOOP,
  /** A small pool, for reads that may take long. */
  POOL,
  /** Whichever thread is acting as the {@link Writer}, for single adds. */
  ADDER,
  /** The {@link Writer}'s own thread. */
  WRITER;

  public boolean runs(Lane needed) {
    return needed == LOOP || needed == this || (needed == ADDER && this == WRITER);
  }

  /** Tells whether nothing else can change the keys meanwhile. */
  public boolean writes() {
    return this == ADDER || this == WRITER;
  }
}
