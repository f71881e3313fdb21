package org.bitsieve.server;

/** The threads that a command can run on. */
enum Lane {
  /** The connection's own event loop, for what is quick. Such a command may run anywhere. */
  LOOP,
  /** A small pool, for reads that may take long. */
  POOL,
  /** The one {@link Writer}. */
  WRITER
}
