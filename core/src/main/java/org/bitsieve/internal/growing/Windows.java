package org.bitsieve.internal.growing;

/**
 * How a cuckoo table pairs its windows. Window {@code i} is slots {@code i} and {@code i + 1}. A
 * slot holds an item: a fingerprint, a bit for which of the key's two windows it is in, and a bit
 * for which of that window's slots. 0 is empty.
 */
public interface Windows {
  long windows();

  /** Returns the other window of an item that lies in this one. */
  long otherWindow(long window, long item);
}
