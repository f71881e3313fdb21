package org.bitsieve.parquet;

import java.io.IOException;
import org.bitsieve.key.ByteSlices;

/** Gives the keys of one column in one row group, some rows at a time. Not thread-safe. */
interface KeyColumn {
  /** The keys of some rows, which any thread may ask for. A null is empty. */
  interface Keys {
    ByteSlices get() throws IOException;

    /** Says that so many of its rows are no longer in use. */
    default void release(int count) {}
  }

  /** The rows from {@code first} on. */
  record Rows(Keys keys, int first) {}

  /** Returns how many rows it can give at once, which is at least one. */
  int rowsAtHand() throws IOException;

  Rows take(int count);

  /** Returns a column that has one value in every row. */
  static KeyColumn of(byte[] value) {
    return new KeyColumn() {
      @Override
      public int rowsAtHand() {
        return Integer.MAX_VALUE;
      }

      @Override
      public Rows take(int count) {
        ByteSlices keys = new ByteSlices(value);
        for (int i = 0; i < count; i++) {
          keys.add(0, value.length);
        }
        return new Rows(() -> keys, 0);
      }
    };
  }
}
