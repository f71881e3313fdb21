package org.bitsieve.store.internal;

/** A filter that tells the sizes of its tables without reading or copying them. */
public interface Outlined {
  /** Returns a section that only has the right size. */
  Section outline();
}
