package org.bitsieve.parquet;

import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/**
 * The lowest and the highest of a column's values, by which readers skip row groups. Only integers,
 * text and bytes have them here, with dates and whatever else is stored in such an order.
 */
final class Bounds {
  private static final int MAX_BYTES = 4096;

  private final Field field;

  /** Makes unsigned integers compare as signed ones do. */
  private final long flip;

  private boolean isKnown;
  private byte @Nullable [] lowest;
  private byte @Nullable [] highest;

  Bounds(Field field) {
    this.field = field;
    flip = field.isUnsigned() ? Long.MIN_VALUE : 0;
    isKnown = field.isInteger() || field.isBytes();
  }

  /** Takes the first so many of the chosen values. */
  void add(Values values, int[] chosen, int count) throws IOException {
    if (!isKnown || count == 0) {
      return;
    }
    Values.Builder candidates = new Values.Builder(values.width);
    for (int end : ends(values, chosen, count)) {
      candidates.add(values.copy(end));
    }
    if (lowest != null && highest != null) {
      candidates.add(lowest).add(highest);
    }
    Values all = candidates.build();
    int[] both = ends(all, new int[] {0, 1, 2, 3}, all.count);
    lowest = all.copy(both[0]);
    highest = all.copy(both[1]);
    isKnown = Math.max(lowest.length, highest.length) <= MAX_BYTES;
  }

  private int[] ends(Values values, int[] chosen, int count) {
    return field.isInteger()
        ? integerEnds(values, chosen, count, flip)
        : textEnds(values, chosen, count);
  }

  private static int[] integerEnds(Values values, int[] chosen, int count, long flip) {
    int low = chosen[0];
    int high = low;
    long least = values.integer(low) ^ flip;
    long most = least;
    for (int i = 1; i < count; i++) {
      long value = values.integer(chosen[i]) ^ flip;
      low = value < least ? chosen[i] : low;
      high = value > most ? chosen[i] : high;
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    return new int[] {low, high};
  }

  private static int[] textEnds(Values values, int[] chosen, int count) {
    int low = chosen[0];
    int high = low;
    long least = start(values, low);
    long most = least;
    for (int i = 1; i < count; i++) {
      long start = start(values, chosen[i]);
      if (start <= least && compare(values, chosen[i], low) < 0) {
        low = chosen[i];
        least = start;
      } else if (start >= most && compare(values, chosen[i], high) > 0) {
        high = chosen[i];
        most = start;
      }
    }
    return new int[] {low, high};
  }

  /** Returns a number that orders texts by their first eight bytes. */
  private static long start(Values values, int index) {
    int length = values.length(index);
    if (length >= Long.BYTES) {
      return Long.reverseBytes(values.longAt(values.offset(index))) ^ Long.MIN_VALUE;
    }
    long start = 0;
    for (int i = 0; i < length; i++) {
      start |= (values.data[values.offset(index) + i] & 0xFFL) << (Long.SIZE - Byte.SIZE * (i + 1));
    }
    return start ^ Long.MIN_VALUE;
  }

  private static int compare(Values values, int one, int other) {
    int from = values.offset(one);
    int otherFrom = values.offset(other);
    return Arrays.compareUnsigned(
        values.data,
        from,
        from + values.length(one),
        values.data,
        otherFrom,
        otherFrom + values.length(other));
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
