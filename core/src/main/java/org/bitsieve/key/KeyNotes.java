package org.bitsieve.key;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;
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
   *
   * A list of IPv4 blocks has most lengths somewhere, but few in any one place. So lengths over 16
   * are noted for each region, which is a /16 block.
   */

  public static final int DEPTH_WORDS = 3;
  static final int DEPTHS = DEPTH_WORDS * Long.SIZE;

  static final int REGION_LENGTH = 16;
  private static final int REGIONS = 1 << REGION_LENGTH;

  /** Sixteen bits for each region, for the lengths from 17; null while none is set. */
  private volatile @Nullable AtomicLongArray regions;

  private final AtomicLongArray depthBits = new AtomicLongArray(DEPTH_WORDS);
  private volatile @Nullable KeyShape shape;

  KeyNotes() {}

  void addDepth(int depth) {
    addDepths(depth / Long.SIZE, 1L << depth);
  }

  public void addDepths(int word, long bits) {
    set(depthBits, word, bits);
  }

  private static void set(AtomicLongArray words, int word, long bits) {
    if ((words.get(word) & bits) != bits) {
      words.accumulateAndGet(word, bits, (known, more) -> known | more);
    }
  }

  void addV4(long address, int length) {
    if (length <= REGION_LENGTH) {
      addDepth(length);
    } else {
      addRegion(((int) address & -REGIONS) | 1 << (length - REGION_LENGTH - 1));
    }
  }

  /** Takes one of the numbers that {@link #regions} returns. */
  public void addRegion(int entry) {
    AtomicLongArray known = regions;
    int region = entry >>> REGION_LENGTH;
    set(
        known != null ? known : makeRegions(),
        region / 4,
        (entry & 0xFFFFL) << (Short.SIZE * region));
  }

  private synchronized AtomicLongArray makeRegions() {
    AtomicLongArray known = regions;
    regions = known = known != null ? known : new AtomicLongArray(REGIONS / 4);
    return known;
  }

  private int lengthsIn(int region) {
    AtomicLongArray known = regions;
    return known == null ? 0 : (char) (known.getOpaque(region / 4) >>> (Short.SIZE * region));
  }

  /** Returns a number for each region that has any length: the region, above its sixteen bits. */
  public int[] regions() {
    return IntStream.range(0, regions == null ? 0 : REGIONS)
        .map(region -> region << REGION_LENGTH | lengthsIn(region))
        .filter(entry -> (char) entry != 0)
        .toArray();
  }

  /** Returns a bit for each length at which a block may hold this IPv4 address. */
  long lengthsAt(long address) {
    return depthBits.getOpaque(0)
        | (long) lengthsIn((int) (address >>> REGION_LENGTH)) << (REGION_LENGTH + 1);
  }

  public void addDepthsOf(KeyNotes other) {
    for (int word = 0; word < DEPTH_WORDS; word++) {
      addDepths(word, other.depthBits(word));
    }
    Arrays.stream(other.regions()).forEach(this::addRegion);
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
