package org.bitsieve.input.batch;

import java.io.IOException;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/** Some consecutive rows of one source, each with its key. Not thread-safe. */
public abstract class RowBatch {
  /** Set in the batch in which a table begins. */
  public @Nullable TableHeader header;

  /** Set in the first batch of a source that has one. */
  public boolean hasByteOrderMark;

  /** Set in the batch in which a table begins, if lines with text stand above its header. */
  public boolean hasTitles;

  public long rowsWithoutKey;
  public long badRows;

  protected ByteSlices keys = new ByteSlices();

  /** Finds the rows. It runs beside other batches. After an error, the rows before it stay. */
  public abstract void parse() throws IOException;

  public abstract ByteSlices rows();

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
    header = null;
    hasByteOrderMark = false;
    hasTitles = false;
    rowsWithoutKey = 0;
    badRows = 0;
  }
}
