package org.bitsieve.filter;

import java.io.Closeable;
import java.io.IOException;
import org.bitsieve.internal.keys.KeyBatches;
import org.bitsieve.key.ByteSlices;

/**
 * Builds a filter from any number of keys, within a memory budget. Any number of threads may add
 * keys. Close it to free its temporary files.
 */
public interface FilterBuilder<F extends Filter> extends Closeable {
  void add(ByteSlices keys) throws IOException;

  void add(long[] keys) throws IOException;

  /** Takes keys of any type that {@link org.bitsieve.key.Key#of} takes. */
  default void addAll(Iterable<?> keys) throws IOException {
    KeyBatches.forEach(keys, this::add);
  }

  /** Returns the filter, holding every key. Call it once, after the last add has returned. */
  F finish() throws IOException;
}
