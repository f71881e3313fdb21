package org.bitsieve.bitmap;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.bitsieve.internal.base.Mix;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a compressed bitmap that have changed since it was packed: the {@link LowBits} of
 * the values that share all their other bits. Any readers, and one writer.
 */
final class Changes {
  private static final VarHandle SETS = MethodHandles.arrayElementVarHandle(Object[].class);

  private final long[] keys;
  private final @Nullable Object[] sets;
  private int size;

  Changes(int slots) {
    keys = new long[slots];
    sets = new Object[slots];
  }

  static long keyOf(long value) {
    return value >> Character.SIZE;
  }

  boolean isEmpty() {
    return size == 0;
  }

  private int home(long key) {
    return (int) ((key * Mix.GOLDEN) >>> Integer.SIZE) & (keys.length - 1);
  }

  @Nullable Object get(long key) {
    for (int slot = home(key); ; slot = (slot + 1) & (keys.length - 1)) {
      Object set = SETS.getAcquire(sets, slot);
      if (set == null || keys[slot] == key) {
        return set;
      }
    }
  }

  /** Returns these changes, or larger ones that take their place. */
  Changes with(long key, Object set) {
    int slot = home(key);
    while (sets[slot] != null && keys[slot] != key) {
      slot = (slot + 1) & (keys.length - 1);
    }
    if (sets[slot] == null && size >= keys.length / 2) {
      Changes larger = new Changes(2 * keys.length);
      keys().forEach(held -> larger.with(held, Objects.requireNonNull(get(held))));
      return larger.with(key, set);
    }
    size += sets[slot] == null ? 1 : 0;
    keys[slot] = key;
    SETS.setRelease(sets, slot, set);
    return this;
  }

  LongStream keys() {
    return IntStream.range(0, keys.length)
        .filter(slot -> SETS.getAcquire(sets, slot) != null)
        .mapToLong(slot -> keys[slot]);
  }
}
