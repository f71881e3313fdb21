package org.bitsieve.input.batch;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code bitsieve-parquet} provides. It is a service, as its libraries are large and no
 * modules. The caller closes the files.
 */
public interface ParquetSupport {
  /**
   * Where a file stands in its table.
   *
   * @param partition the values of the columns that are only in its path
   * @param keyNames the key's columns, which are null where it lacks them; or null to find them
   * @param firstPlace if not negative, each row is given as its place, in 8 bytes, from this one on
   */
  record Part(Map<String, String> partition, @Nullable List<String> keyNames, long firstPlace) {}

  interface Reader extends Format.Reader {
    long rows();

    List<String> keyNames();
  }

  /** Tells which rows of a file are copied. */
  interface Selection {
    BitSet among(long firstRow, int rows) throws IOException;
  }

  /** A file that is made of the rows of others. */
  interface Writer extends Closeable {
    void append(FileChannel file, Selection rows) throws IOException;

    void finish() throws IOException;
  }

  /** Starts to read a file, as {@link Format#open} does. */
  Reader open(FileChannel file, Part part, Options options, Runnable awaitEarlierBatches)
      throws IOException;

  Writer write(OutputStream out, Options options);
}
