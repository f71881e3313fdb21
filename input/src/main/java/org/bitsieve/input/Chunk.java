package org.bitsieve.input;

import java.util.concurrent.CompletableFuture;
import org.bitsieve.input.batch.BadInput;
import org.bitsieve.input.batch.RowBatch;
import org.bitsieve.key.ByteSlices;

/**
 * One or more consecutive rows from one source. Its arrays are reused after the sink returns, so
 * copy what you need to keep. Do not change them.
 */
public final class Chunk {
  final RowBatch batch;
  final String source;
  final CompletableFuture<Long> linesBefore;

  Chunk(RowBatch batch, String source, CompletableFuture<Long> linesBefore) {
    this.batch = batch;
    this.source = source;
    this.linesBefore = linesBefore;
  }

  /** Returns the name of the file that it is from. */
  public String source() {
    return source;
  }

  /** Returns the keys, in input order. */
  public ByteSlices keys() {
    return batch.keys();
  }

  /**
   * Returns the whole line or row of each key, without its line end. Where the keys are their own
   * rows, as in a plain list, this is the same object as {@link #keys()}.
   */
  public ByteSlices rows() {
    return batch.rows();
  }

  /** Returns an error that names the source and the line where a row starts, then the problem. */
  public InputException error(int index, String problem) {
    return InputException.of(new BadInput(batch.lineOf(index), problem, null), source, linesBefore);
  }
}
