package org.bitsieve.input.batch;

import java.io.IOException;
import java.nio.channels.FileChannel;

/**
 * What {@code bitsieve-parquet} provides. It is a service, as its libraries are large and no
 * modules.
 */
public interface ParquetSupport {
  /** Starts to read a file, as {@link Format#open} does. The caller closes the file. */
  Format.Reader open(FileChannel file, Options options, Runnable awaitEarlierBatches)
      throws IOException;
}
