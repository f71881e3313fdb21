package org.bitsieve.input;

import java.io.IOException;

/**
 * Finds the records in the blocks of one source. On an error, the records before it stay in the
 * chunk.
 */
interface RecordParser {
  /**
   * Does what must be done in input order, which includes ending the block between two records.
   *
   * @return whether {@link #parse} is still to run
   */
  default boolean frame(Chunk chunk, BlockReader reader) throws IOException {
    return true;
  }

  /** Adds the block's records to the chunk. Runs on several chunks at once. */
  void parse(Chunk chunk) throws IOException;
}
