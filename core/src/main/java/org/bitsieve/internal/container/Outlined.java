package org.bitsieve.internal.container;

/** A filter that tells the sizes of its tables without reading or copying them. */
public interface Outlined {
  /** Returns a section that only has the right size. */
  Section outline();
}
