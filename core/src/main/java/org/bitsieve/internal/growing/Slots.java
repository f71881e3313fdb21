package org.bitsieve.internal.growing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.bitsieve.internal.container.ArrayWords;
import org.bitsieve.internal.container.Words;
import org.jspecify.annotations.Nullable;

/** The slots of a cuckoo table: any number of readers, and one writer at a time. */
public class Slots {
  /*
   * A key that moves is written to its new slot before its old one is reused, so it is always in the
   * table. A reader can still miss it, by reading the new place too early and the old one too late.
   * So the version changes between the two writes, and a reader that finds nothing looks again if
   * it has. No reader ever waits for a writer.
   */

  public static final int PLACES = 4;

  private static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

  private final int width;
  private final long mask;
  private final int[] version = {0};

  private Words words;

  /**
   * The array of the words, if they have one. It saves a lookup one load that waits for another.
   */
  private long @Nullable [] array;

  public Slots(int width, Words words) {
    this.width = width;
    this.words = words;
    array = words.array();
    mask = (1L << width) - 1;
  }

  /** Includes a slot past the last window's, and a word so that any slot can be read as two. */
  public static long words(long windows, int width) {
    return ((windows + 1) * width + 63) / 64 + 1;
  }

  public final Words words() {
    return words;
  }

  /** Returns the slot of one of a key's places; a place is the low two bits of what it holds. */
  public static long slot(long first, long second, int place) {
    return (place < 2 ? first : second) + (place & 1);
  }

  public final long get(long slot) {
    return from(slot) & mask;
  }

  /** Tells whether a window fits a word, so that {@link #from} reads all of it. */
  public final boolean isNarrow() {
    return 2 * width <= Long.SIZE;
  }

  /** Returns the 64 bits from a slot on. */
  public final long from(long slot) {
    long position = slot * width;
    long[] heap = array;
    if (heap == null) {
      return words.bits(position);
    }
    int at = (int) (position >>> 6) + ArrayWords.PAD;
    return (heap[at + 1] << 1 << ~position) | (heap[at] >>> position);
  }

  public final int version() {
    return (int) INTS.getAcquire(version, 0);
  }

  /** Tells whether no key has moved since {@link #version}, up to the reads before this call. */
  public final boolean isStill(int before) {
    VarHandle.acquireFence();
    return version() == before;
  }

  /** Writes to a slot that is empty. */
  public final void fill(long slot, long item) {
    words.setBits(slot * width, mask, item);
  }

  /** Overwrites an item, which the caller has already copied to its new slot or is removing. */
  public final void replace(long slot, long item) {
    INTS.setVolatile(version, 0, version[0] + 1);
    VarHandle.storeStoreFence();
    fill(slot, item);
  }

  /** Moves to an equal copy of the words. */
  public final void moveTo(Words copy) {
    // A reader that finds the copy through a plain field must also find its content.
    VarHandle.storeStoreFence();
    words = copy;
    array = copy.array();
  }
}
