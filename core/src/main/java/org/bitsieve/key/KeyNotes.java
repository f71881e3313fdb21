package org.bitsieve.key;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the keys that a hasher has hashed, which a file stores beside its options.
 * Thread-safe.
 *
 * @hidden
 */
public final class KeyNotes {
  /*
   * A depth is a domain's number of labels, or a block's length. A lookup asks only for parents at
   * the depths that are noted. Every hash for an add comes from the hasher, so it notes them, and no
   * kind of filter has to. A depth too many costs only time.
   */

  public static final int DEPTH_WORDS = 3;
  static final int DEPTHS = DEPTH_WORDS * Long.SIZE;

  private final AtomicLongArray depthBits = new AtomicLongArray(DEPTH_WORDS);
  private volatile @Nullable KeyShape shape;

  KeyNotes() {}

  void addDepth(int depth) {
    addDepths(depth / Long.SIZE, 1L << depth);
  }

  public void addDepths(int word, long bits) {
    if ((depthBits.get(word) & bits) != bits) {
      depthBits.accumulateAndGet(word, bits, (known, more) -> known | more);
    }
  }

  public void addDepthsOf(KeyNotes other) {
    for (int word = 0; word < DEPTH_WORDS; word++) {
      addDepths(word, other.depthBits(word));
    }
  }

  public long depthBits(int word) {
    return depthBits.get(word);
  }

  int[] depths() {
    int[] depths = new int[DEPTHS];
    int count = 0;
    for (int word = 0; word < DEPTH_WORDS; word++) {
      for (long bits = depthBits.get(word); bits != 0; bits &= bits - 1) {
        depths[count++] = word * Long.SIZE + Long.numberOfTrailingZeros(bits);
      }
    }
    return Arrays.copyOf(depths, count);
  }

  @Nullable KeyShape shape() {
    return shape;
  }

  /** Only for the notes of {@link KeyHasher#withOwnNotes}. */
  public void setShape(@Nullable KeyShape shape) {
    this.shape = shape;
  }
}
