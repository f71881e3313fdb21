package org.bitsieve.filter;

import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.bitsieve.internal.keys.KeyBatches;

/** Counts the keys of one {@code addAll} as its batches are added. */
final class BatchAdder {

  private long keys;
  private long newKeys;

  static long addAll(MutableFilter filter, int count, IntToLongFunction keyAt) {
    BatchAdder adder = new BatchAdder();
    KeyBatches.forEach(
        count,
        (from, size) -> {
          long[] batch = new long[size];
          Arrays.setAll(batch, i -> keyAt.applyAsLong(from + i));
          adder.add(batch.length, isNew -> filter.add(batch, isNew));
        });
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
