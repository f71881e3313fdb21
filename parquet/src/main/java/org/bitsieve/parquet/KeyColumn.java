package org.bitsieve.parquet;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gives the keys of one column in one row group, some rows at a time. Not thread-safe. */
interface KeyColumn {
  /**
   * The key of each of some rows. A null is empty.
   *
   * @param indexes which of the values each row has, or -1; null if they are the rows' own
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Cells(Values values, int @Nullable [] indexes) {
    int offset(int row) {
      int index = indexes == null ? row : indexes[row];
      return index < 0 ? 0 : values.offset(index);
    }

    int length(int row) {
      int index = indexes == null ? row : indexes[row];
      return index < 0 ? 0 : values.length(index);
    }
  }

  /** Any thread may ask for them. */
  interface Keys {
    Cells get() throws IOException;

    /** Says that so many of its rows are no longer in use. */
    default void release(int count) {}
  }

  /** The rows from {@code first} on. */
  record Rows(Keys keys, int first) {}

  /** Returns how many rows it can give at once, which is at least one. */
  int rowsAtHand() throws IOException;

  /** Returns the most distinct values that those rows can have. */
  default int valuesAtHand() {
    return Integer.MAX_VALUE;
  }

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
        return new Rows(
            () -> new Cells(new Values.Builder(0).add(value).build(), new int[count]), 0);
      }
    };
  }
}
