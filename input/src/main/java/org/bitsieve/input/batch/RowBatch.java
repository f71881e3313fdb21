package org.bitsieve.input.batch;

import java.io.IOException;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/** Some consecutive rows of one source, each with its key. Not thread-safe. */
public abstract class RowBatch {
  /** Set in the first batch of a file. */
  public @Nullable Layout layout;

  public long rowsWithoutKey;
  public long badRows;

  protected ByteSlices keys = new ByteSlices();

  /** Finds the rows. It runs beside other batches. After an error, the rows before it stay. */
  public abstract void parse() throws IOException;

  public abstract ByteSlices rows();

  /** Returns the rows, and among them those that were skipped as bad. */
  public ByteSlices allRows() {
    return rows();
  }

  /** Returns the keys; the same object as {@link #rows} if the rows are their own keys. */
  public ByteSlices keys() {
    return keys;
  }

  /** Returns how many lines of the source it covers, once it has been parsed. */
  public abstract long lineCount();

  /** Returns the line on which a row starts, counting this batch's first line as 1. */
  public abstract long lineOf(int row);

  /** Readies it for reuse, and gives up any unusual amount of memory. */
  public void clear() {
    layout = null;
    rowsWithoutKey = 0;
    badRows = 0;
  }
}
