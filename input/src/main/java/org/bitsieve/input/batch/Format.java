package org.bitsieve.input.batch;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** A way to get rows and their keys out of stored bytes. Immutable. */
public interface Format {
  /**
   * Starts to read one source.
   *
   * @param awaitEarlierBatches blocks until the batch being read is the only one left; a reader
   *     calls it before it takes much memory, so that this does not multiply by the number of cores
   */
  Reader open(String name, InputStream stored, Runnable awaitEarlierBatches) throws IOException;

  /** Cuts a source into batches, in order. Slow work is left to {@link RowBatch#parse}. */
  interface Reader extends Closeable {
    /** Returns the next batch, or null at the end. It may reuse {@code spare}. */
    @Nullable RowBatch next(@Nullable RowBatch spare) throws IOException;

    @Override
    default void close() throws IOException {}
  }
}
