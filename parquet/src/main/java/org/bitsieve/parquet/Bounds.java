package org.bitsieve.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.bitsieve.key.ByteSlices;
import org.jspecify.annotations.Nullable;

/**
 * The lowest and the highest of a column's values, by which readers skip row groups. Only integers,
 * text and bytes have them here, with dates and whatever else is stored in such an order.
 */
final class Bounds {
  private static final int MAX_BYTES = 4096;

  private final Field field;
  private boolean isKnown;
  private byte @Nullable [] lowest;
  private byte @Nullable [] highest;

  Bounds(Field field) {
    this.field = field;
    isKnown = field.isInteger() || field.isBytes();
  }

  /** Takes the first so many of the chosen values. */
  void add(ByteSlices values, int[] chosen, int count) {
    if (!isKnown || count == 0) {
      return;
    }
    ByteSlices ends = new ByteSlices();
    for (int end : ends(values, chosen, count)) {
      ends.append(values.data(), values.offset(end), values.length(end));
    }
    if (lowest != null && highest != null) {
      ends.append(lowest, 0, lowest.length);
      ends.append(highest, 0, highest.length);
    }
    int[] both = ends(ends, new int[] {0, 1, 2, 3}, ends.size());
    lowest = ends.copy(both[0]);
    highest = ends.copy(both[1]);
    isKnown = Math.max(lowest.length, highest.length) <= MAX_BYTES;
  }

  private int[] ends(ByteSlices values, int[] chosen, int count) {
    ByteBuffer bytes = ByteBuffer.wrap(values.data()).order(LITTLE_ENDIAN);
    boolean isInteger = field.isInteger();
    long flip = isInteger && field.isUnsigned() ? Long.MIN_VALUE : 0;
    int low = chosen[0];
    int high = low;
    long lowRank = rank(bytes, values, low, isInteger) ^ flip;
    long highRank = lowRank;
    for (int i = 1; i < count; i++) {
      int next = chosen[i];
      long rank = rank(bytes, values, next, isInteger) ^ flip;
      if (rank < lowRank || (rank == lowRank && !isInteger && compare(values, next, low) < 0)) {
        low = next;
        lowRank = rank;
      } else if (rank > highRank
          || (rank == highRank && !isInteger && compare(values, next, high) > 0)) {
        high = next;
        highRank = rank;
      }
    }
    return new int[] {low, high};
  }

  /** Returns an integer's value, or a number that orders texts by their first eight bytes. */
  private static long rank(ByteBuffer bytes, ByteSlices values, int index, boolean isInteger) {
    int at = values.offset(index);
    int length = values.length(index);
    if (isInteger) {
      return length == Integer.BYTES ? bytes.getInt(at) : bytes.getLong(at);
    } else if (length >= Long.BYTES) {
      return Long.reverseBytes(bytes.getLong(at)) ^ Long.MIN_VALUE;
    }
    long start = 0;
    for (int i = 0; i < length; i++) {
      start |= (bytes.get(at + i) & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return start ^ Long.MIN_VALUE;
  }

  private static int compare(ByteSlices values, int one, int other) {
    byte[] data = values.data();
    int from = values.offset(one);
    int otherFrom = values.offset(other);
    return Arrays.compareUnsigned(
        data, from, from + values.length(one), data, otherFrom, otherFrom + values.length(other));
  }

  Statistics statistics(long nulls) {
    Statistics statistics = new Statistics().setNull_count(nulls);
    return isKnown && lowest != null
        ? statistics
            .setMin_value(lowest)
            .setMax_value(highest)
            .setIs_min_value_exact(true)
            .setIs_max_value_exact(true)
        : statistics;
  }
}
