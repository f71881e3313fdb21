package org.bitsieve.store.internal;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Words that are fetched or made on demand, and so take no memory. */
public interface WordSource {
  /** Fills a buffer on the heap with whole words, from this one on. */
  void read(long word, ByteBuffer out) throws IOException;
}
