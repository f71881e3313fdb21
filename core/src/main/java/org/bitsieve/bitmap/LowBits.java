package org.bitsieve.bitmap;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.bitsieve.internal.base.Mix;
import org.roaringbitmap.buffer.BufferBitSetUtil;
import org.roaringbitmap.buffer.ImmutableRoaringBitmap;
import org.roaringbitmap.buffer.MutableRoaringBitmap;

/**
 * Sets of 16-bit values that one thread changes while others read. A small set is a hash table in a
 * {@code char[]}, and a large one has a bit for each value in a {@code long[]}.
 */
final class LowBits {
  /*
   * Adding a value changes one element, so a reader sees the set before or after. A removal from a
   * hash table moves other values, so it works on a copy.
   *
   * A hash table's slots are followed by its size, and by a flag for the value 0, which marks an
   * empty slot.
   */
  private static final int MAX_SLOTS = 4096;
  private static final int WORDS = (1 << Character.SIZE) / Long.SIZE;

  private LowBits() {}

  static Object empty() {
    return new char[2 + 2];
  }

  static boolean contains(Object set, char value) {
    if (set instanceof char[] table) {
      return value == 0 ? table[table.length - 1] != 0 : table[slotOf(table, value)] == value;
    }
    return Mix.isOdd(((long[]) set)[value >>> 6] >>> value);
  }

  private static int home(char[] table, char value) {
    return (value * (int) (Mix.GOLDEN >>> 32)) >>> Integer.numberOfLeadingZeros(table.length - 3);
  }

  /** Returns the value's slot, or the empty one where it belongs. */
  private static int slotOf(char[] table, char value) {
    int slot = home(table, value);
    for (char held; (held = table[slot]) != value && held != 0; ) {
      slot = (slot + 1) & (table.length - 3);
    }
    return slot;
  }

  /** Adds a value that is absent, and returns the set or one that takes its place. */
  static Object with(Object set, char value) {
    if (!(set instanceof char[] table)) {
      ((long[]) set)[value >>> 6] |= 1L << value;
      return set;
    }
    int slots = table.length - 2;
    if (value == 0) {
      table[slots + 1] = 1;
    } else if (table[slots] < slots * 3 / 4) {
      table[slotOf(table, value)] = value;
      table[slots]++;
    } else {
      Object larger = slots < MAX_SLOTS ? new char[2 * slots + 2] : new long[WORDS];
      forEach(table, held -> with(larger, (char) held));
      return with(larger, value);
    }
    return table;
  }

  /** Removes a value that is present, and returns the set or one that takes its place. */
  static Object without(Object set, char value) {
    if (!(set instanceof char[] old)) {
      ((long[]) set)[value >>> 6] &= ~(1L << value);
      return set;
    }
    int slots = old.length - 2;
    if (value == 0) {
      old[slots + 1] = 0;
      return old;
    }
    char[] table = old.clone();
    int slot = slotOf(table, value);
    table[slot] = 0;
    table[slots]--;
    // The values that follow may have passed this slot on their way.
    for (slot = (slot + 1) & (slots - 1); table[slot] != 0; slot = (slot + 1) & (slots - 1)) {
      char held = table[slot];
      table[slot] = 0;
      table[slotOf(table, held)] = held;
    }
    return table;
  }

  private static void forEach(char[] table, IntConsumer action) {
    for (int slot = 0; slot < table.length - 2; slot++) {
      if (table[slot] != 0) {
        action.accept(table[slot]);
      }
    }
    if (table[table.length - 1] != 0) {
      action.accept(0);
    }
  }

  static ImmutableRoaringBitmap toRoaring(Object set) {
    if (!(set instanceof char[] table)) {
      return BufferBitSetUtil.bitmapOf(((long[]) set).clone());
    }
    IntStream.Builder values = IntStream.builder();
    forEach(table, values);
    return MutableRoaringBitmap.bitmapOf(values.build().sorted().toArray());
  }
}
