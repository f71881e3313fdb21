package org.bitsieve.filter;

import java.util.Set;

/** Describes one kind of filter. {@link org.bitsieve.Kind} lists them all. */
public interface FilterKind {
  /** A setting that only some kinds have. */
  enum Option {
    /** Whether it grows past its capacity. */
    GROWTH,
    /** How long keys last, and by which clock. */
    TTL,
    /** The lowest and the highest key. */
    RANGE
  }

  /** Returns its name, as files and the command line spell it. */
  String name();

  /** Returns the type of its filters. The type shows whether they can add, remove and merge. */
  Class<? extends Filter> type();

  Set<Option> options();
}
