package org.bitsieve.internal.segments;

/** Lets the rest of core reach an exact index's segments, which are no part of its API. */
public abstract class HasSegments {
  protected abstract Segments segments();

  public static Segments of(HasSegments index) {
    return index.segments();
  }
}
