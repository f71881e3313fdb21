package org.bitsieve.bloom;

import java.util.function.BiConsumer;
import java.util.stream.Collector;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.PairLayout;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.filter.Plan;
import org.bitsieve.key.Key;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Section;

/**
 * The default filter: a Bloom filter of fixed capacity that keeps a key's bits in one cache line,
 * or in a few of one page at rates below about 0.1%.
 *
 * <p>Thread-safe. Lookups take no lock, and those of a long or of bytes allocate nothing. Of
 * several threads that add one key, exactly one is told it was new, unless it already tested
 * present.
 *
 * <p>It takes {@code capacity} distinct keys, and a few more while the rate allows; then it throws
 * {@link org.bitsieve.filter.FilterFullException} for keys that it does not already hold.
 */
public sealed class BloomFilter extends FixedBloomFilter {
  private BloomFilter(BitTable table, KeyHasher hasher, Workspace workspace) {
    super(table, hasher, workspace);
  }

  private static BloomFilter of(BitTable table, KeyHasher hasher, Workspace workspace) {
    long[] array = table.words().array();
    return array != null && table.shape().layout() instanceof PairLayout
        ? new PairsOnHeap(array, table, hasher, workspace)
        : new BloomFilter(table, hasher, workspace);
  }

  /**
   * The common case, with single lookups and adds that no other filter shares. Once a JVM has seen
   * mapped files or other layouts, the shared code holds a call, and that slows a caller's whole
   * loop by half.
   */
  private static final class PairsOnHeap extends BloomFilter {
    private final long[] array;
    private final PairLayout layout;

    PairsOnHeap(long[] array, BitTable table, KeyHasher hasher, Workspace workspace) {
      super(table, hasher, workspace);
      this.array = array;
      layout = (PairLayout) table.shape().layout();
    }

    @Override
    public boolean mightContain(long key) {
      return PairLayout.contains(array, hasher().hash(key));
    }

    @Override
    public boolean add(long key) {
      long hash = hasher().hash(key);
      return !PairLayout.contains(array, hash)
          && BitTable.isNew(table.add(layout, hash), table.shape());
    }

    @Override
    public boolean mightContainHash(long hash) {
      return PairLayout.contains(array, hash);
    }
  }

  /**
   * Creates an empty filter.
   *
   * @param capacity the distinct keys it must hold
   * @param fpp the false-positive rate that it must not pass
   * @throws IllegalArgumentException if no filter can meet the two
   */
  public static BloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  public static BloomFilter create(
      long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    BitTable table = BitTable.empty(Sizing.fastest(capacity, fpp), workspace);
    return of(table, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  public static Plan plan(long capacity, double fpp) {
    return Sizing.fastest(capacity, fpp).plan();
  }

  /**
   * Collects a stream of text, integers, byte arrays or UUIDs. A parallel stream fills one shared
   * filter.
   */
  public static Collector<Object, ?, BloomFilter> toBloomFilter(long capacity, double fpp) {
    BiConsumer<BloomFilter, Object> add =
        (filter, key) -> {
          if (key instanceof Long id) {
            filter.add(id);
          } else {
            filter.add(Key.of(key));
          }
        };
    return Collector.of(
        () -> create(capacity, fpp),
        add,
        (left, right) -> {
          left.merge(right);
          return left;
        },
        Collector.Characteristics.CONCURRENT,
        Collector.Characteristics.UNORDERED);
  }

  /**
   * For {@link org.bitsieve.Bitsieve} alone: reads the filter from its section of a file.
   *
   * @hidden
   */
  public static BloomFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    return of(BitTable.restore(section, Shape.BLOCKED, workspace), hasher, workspace);
  }

  /** Returns an independent filter with the same keys. */
  public BloomFilter copy() {
    return of(table.copy(), hasher(), workspace());
  }

  @Override
  public String kind() {
    return Shape.BLOCKED;
  }
}
