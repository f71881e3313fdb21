package org.bitsieve.filter;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;

/** Counts the keys of one {@code addAll} as its batches are added. */
final class BatchAdder {
  private static final int STEP = 4096;

  private long keys;
  private long newKeys;

  static long addAll(MutableFilter filter, int count, IntToLongFunction keyAt) {
    BatchAdder adder = new BatchAdder();
    while (adder.keys < count) {
      int from = (int) adder.keys;
      long[] batch = new long[Math.min(STEP, count - from)];
      Arrays.setAll(batch, i -> keyAt.applyAsLong(from + i));
      adder.add(batch.length, isNew -> filter.add(batch, isNew));
    }
    return adder.newKeys;
  }

  void add(int count, Consumer<boolean[]> batchCall) {
    boolean[] isNew = new boolean[count];
    try {
      batchCall.accept(isNew);
    } catch (FilterFullException e) {
      throw e.after(keys);
    }
    keys += count;
    for (boolean answer : isNew) {
      newKeys += answer ? 1 : 0;
    }
  }

  long newKeys() {
    return newKeys;
  }
}
