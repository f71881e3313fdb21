package org.bitsieve.filter;

import java.io.Closeable;
import java.io.IOException;
import org.bitsieve.key.ByteSlices;

/**
 * Takes any number of keys, from any number of threads, within a memory budget. Closing it frees
 * its temporary files.
 */
public interface FilterBuilder<F extends Filter> extends Closeable {
  void add(ByteSlices keys) throws IOException;

  void add(long[] keys) throws IOException;

  /** Returns the filter, holding every key. Call it once, after the last add has returned. */
  F finish() throws IOException;
}
