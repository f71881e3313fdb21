package org.bitsieve.bloom;

import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.LineLayout;
import org.bitsieve.internal.bloom.PairLayout;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.ArrayWords;
import org.bitsieve.internal.container.Section;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** The implementation of {@link BloomFilter}. */
sealed class LocalBloomFilter extends FixedBloomFilter implements BloomFilter {
  private LocalBloomFilter(BitTable table, KeyHasher hasher, Workspace workspace) {
    super(table, hasher, workspace);
  }

  static LocalBloomFilter of(BitTable table, KeyHasher hasher, Workspace workspace) {
    long[] array = table.words().array();
    if (array != null && table.shape().layout() instanceof LineLayout lines) {
      return new LinesOnHeap((ArrayWords) table.words(), lines, table, hasher, workspace);
    }
    return array != null
        ? new PairsOnHeap(array, table, hasher, workspace)
        : new LocalBloomFilter(table, hasher, workspace);
  }

  /**
   * The common case, with single lookups and adds that no other filter shares. Once a JVM has seen
   * mapped files or other layouts, the shared code holds a call, and that slows a caller's whole
   * loop by half.
   */
  private static final class PairsOnHeap extends LocalBloomFilter {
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
          && table.add(layout, hash).isNew(table.shape().capacity());
    }

    @Override
    public boolean mightContainHash(long hash) {
      return PairLayout.contains(array, hash);
    }
  }

  /** The same for lower rates. */
  private static final class LinesOnHeap extends LocalBloomFilter {
    private final ArrayWords words;
    private final LineLayout layout;

    LinesOnHeap(
        ArrayWords words,
        LineLayout layout,
        BitTable table,
        KeyHasher hasher,
        Workspace workspace) {
      super(table, hasher, workspace);
      this.words = words;
      this.layout = layout;
    }

    @Override
    public boolean mightContain(long key) {
      return layout.test(words, hasher().hash(key));
    }

    @Override
    public boolean mightContainHash(long hash) {
      return layout.test(words, hash);
    }
  }

  static LocalBloomFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    return of(BitTable.restore(section, Shape.BLOCKED, workspace), hasher, workspace);
  }

  @Override
  public LocalBloomFilter copy() {
    return of(table.copy(), hasher(), workspace());
  }

  @Override
  public String kind() {
    return Shape.BLOCKED;
  }
}
