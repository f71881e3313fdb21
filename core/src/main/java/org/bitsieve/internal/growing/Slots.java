package org.bitsieve.internal.growing;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.bitsieve.internal.container.Words;

/** The slots of a cuckoo table: any number of readers, and one writer at a time. */
public abstract class Slots implements Words.Probe {
  /*
   * A key that moves is written to its new slot before its old one is reused, so it is always in the
   * table. A reader can still miss it, by reading the new place too early and the old one too late.
   * So the version changes between the two writes, and a reader that finds nothing looks again if
   * it has. No reader ever waits for a writer.
   */

  public static final int PLACES = 4;

  private static final VarHandle VERSION;

  static {
    try {
      VERSION = MethodHandles.lookup().findVarHandle(Slots.class, "version", int.class);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Slots has no version", e);
    }
  }

  protected final int width;
  protected final long mask;

  private int version;

  private Words words;

  /** What has no slot. */
  public final Overflow overflow = new Overflow();

  public Slots(int width, Words words) {
    this.width = width;
    this.words = words;
    mask = (1L << width) - 1;
  }

  /** Includes a slot past the last window's, and a word so that any slot can be read as two. */
  public static long words(long windows, int width) {
    return ((windows + 1) * width + 63) / 64 + 1;
  }

  public final Words words() {
    return words;
  }

  /** Tells whether a slot matches a hash. */
  public final boolean inSlots(long hash) {
    while (true) {
      int before = version();
      boolean found = words.test(this, hash);
      if (isStill(before)) {
        return found;
      }
    }
  }

  /** Returns the slot of one of a key's places; a place is the low two bits of what it holds. */
  public static long slot(long first, long second, int place) {
    return (place < 2 ? first : second) + (place & 1);
  }

  public final long get(long slot) {
    return words.bits(slot * width) & mask;
  }

  /** Tells whether a window fits a word, so that {@link #peekWindow} reads all of it. */
  public final boolean isNarrow() {
    return 2 * width <= Long.SIZE;
  }

  /** Tells whether a window is one field of the words. */
  public final boolean isField() {
    return 2 * width <= Words.FIELD_BITS;
  }

  /** Returns the bits from a position on, within a probe. */
  public final long peekWindow(Words from, long position) {
    return isField() ? from.peekField(position) : from.peekBits(position);
  }

  /** Returns a bit for each empty slot of a window. For the writer. */
  final int freeIn(long window) {
    return (int) ((own(window) - 1) >>> 63 | ((own(window + 1) - 1) >>> 63) << 1);
  }

  /** As {@link #get}, for the writer, whose words are never a saved file's. */
  final long own(long slot) {
    return (width <= Words.FIELD_BITS
            ? words.peekField(slot * width)
            : words.peekBits(slot * width))
        & mask;
  }

  public final int version() {
    return (int) VERSION.getAcquire(this);
  }

  /** Reads the version with no fence, for a caller that has its own. */
  final long plainVersion() {
    return Integer.toUnsignedLong(version);
  }

  /** Tells whether no key has moved since {@link #version}, up to the reads before this call. */
  public final boolean isStill(int before) {
    VarHandle.acquireFence();
    return (int) VERSION.getOpaque(this) == before;
  }

  /** Writes to a slot that is empty. */
  public final void fill(long slot, long item) {
    words.setBits(slot * width, mask, item);
  }

  /** Overwrites an item, which the caller has already copied to its new slot or is removing. */
  public final void replace(long slot, long item) {
    VERSION.setVolatile(this, version() + 1);
    VarHandle.storeStoreFence();
    fill(slot, item);
  }

  /** Moves to an equal copy of the words. */
  public final void moveTo(Words copy) {
    // A reader that finds the copy through a plain field must also find its content.
    VarHandle.storeStoreFence();
    words = copy;
  }
}
