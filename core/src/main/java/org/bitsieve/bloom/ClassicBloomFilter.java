package org.bitsieve.bloom;

import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.filter.Plan;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Section;

/**
 * The textbook Bloom filter, of {@code -n ln p / (ln 2)^2} bits and as few more as the rate needs.
 *
 * <p>It keeps the promises of {@link BloomFilter} in 5 to 10% less memory, but each of a key's bits
 * costs a cache miss, and writers take turns.
 */
public final class ClassicBloomFilter extends FixedBloomFilter {
  private ClassicBloomFilter(BitTable table, KeyHasher hasher, Workspace workspace) {
    super(table, hasher, workspace);
  }

  /** Creates an empty filter; see {@link BloomFilter#create(long, double)}. */
  public static ClassicBloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  public static ClassicBloomFilter create(
      long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    BitTable table = BitTable.empty(Sizing.classic(capacity, fpp), workspace);
    return new ClassicBloomFilter(table, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  public static Plan plan(long capacity, double fpp) {
    return Sizing.classic(capacity, fpp).plan();
  }

  /**
   * For {@link org.bitsieve.Bitsieve} alone: reads the filter from its section of a file.
   *
   * @hidden
   */
  public static ClassicBloomFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    BitTable table = BitTable.restore(section, Shape.CLASSIC, workspace);
    return new ClassicBloomFilter(table, hasher, workspace);
  }

  /** Returns an independent filter with the same keys. */
  public ClassicBloomFilter copy() {
    return new ClassicBloomFilter(table.copy(), hasher(), workspace());
  }

  @Override
  public String kind() {
    return Shape.CLASSIC;
  }
}
