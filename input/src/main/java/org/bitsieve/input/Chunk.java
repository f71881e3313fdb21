package org.bitsieve.input;

import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/**
 * A run of one or more records from one source. It and its arrays are reused once the sink has
 * returned, so copy what must last longer, and change nothing.
 */
public final class Chunk {
  /** The longest key that is put together from parts: cells, or text with quotes or escapes. */
  static final int MAX_ASSEMBLED = 16 << 20;

  final Block block;

  /** The header of the source's table, in the chunk where it was found. */
  @Nullable Header header;

  private final ByteSlices rows;
  private final SliceBuffer keys = new SliceBuffer();

  Chunk(Block block) {
    this.block = block;
    this.rows = new ByteSlices(block.data);
  }

  /** Returns the keys, in input order. */
  public ByteSlices keys() {
    return keys.slices().size() > 0 ? keys.slices() : rows;
  }

  /**
   * Returns the whole line or row of each key, without its line end. For plain lines this is the
   * same object as {@link #keys()}.
   */
  public ByteSlices rows() {
    return rows;
  }

  /**
   * Returns an error that names the source and the line where a record starts, then the problem.
   */
  public InputException error(int index, String problem) {
    return block.error(rows.offset(index), problem);
  }

  /** Adds a record whose row lies in the block, from {@code from} to {@code to}. */
  void add(int from, int to, byte[] key, int offset, int length) {
    if (rows.size() == 0) {
      rows.reset(block.data);
    }
    keys.add(key, offset, length);
    rows.add(from, to - from);
  }

  void clear() {
    block.shrink();
    rows.reset(block.data);
    keys.clear();
    header = null;
  }
}
