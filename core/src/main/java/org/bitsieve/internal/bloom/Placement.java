package org.bitsieve.internal.bloom;

import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.Batch;

/** How a table of words records keys: as bits, or as counters. Its probe is a key's lookup. */
public interface Placement extends Words.Probe {
  /** Returns the most bits or counters that a key uses. */
  int hashes();

  /** Returns a number that is equal for any two keys that may write to the same word. */
  long region(long hash);

  void contains(Words words, Batch batch);

  /** Brings the batch's words into the cache. */
  void prefetch(Words words, Batch batch);

  /** Records a key, and returns how many of its bits or counters were not in use. */
  int set(Words words, long hash);
}
