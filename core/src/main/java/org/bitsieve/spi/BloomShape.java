package org.bitsieve.spi;

import java.util.Iterator;
import java.util.List;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.bloom.BloomKinds;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.BlockedLayout;
import org.bitsieve.internal.bloom.LineLayout;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.internal.container.Content;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Definition;
import org.bitsieve.internal.filter.Hashes;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** The size and layout of a {@code bloom} table, for a module that keeps its words elsewhere. */
public final class BloomShape {
  private final Shape shape;
  private final BlockedLayout layout;

  BloomShape(Shape shape) {
    this.shape = shape;
    layout = (BlockedLayout) shape.layout();
  }

  /** Returns the shape that {@link BloomFilter#create} would use. */
  public static BloomShape of(long capacity, double fpp) {
    return new BloomShape(Sizing.fastest(capacity, fpp));
  }

  /** Returns the shape that has these {@link #words} and {@link #params}. */
  public static BloomShape decode(long words, List<Long> params) {
    Section section = new Section(Shape.BLOCKED, params, Content.planned(words), List.of());
    return new BloomShape(Shape.of(section, Shape.BLOCKED));
  }

  /** Returns the parameters of its section in a file. */
  public List<Long> params() {
    return shape.plannedSection().params();
  }

  public long capacity() {
    return shape.capacity();
  }

  public double fpp() {
    return shape.fpp();
  }

  /** Returns the most bits that may be set. */
  public long limit() {
    return shape.limit();
  }

  public long words() {
    return layout.words();
  }

  /** Returns the words in a window. All the bits of one key lie in one window. */
  public int windowWords() {
    return 8 * (layout instanceof LineLayout line ? line.slices() * line.sliceLines() : 1);
  }

  /** Returns the most bits that a key sets. */
  public int hashes() {
    return layout.hashes();
  }

  /** Returns the number of words that a key has bits in. */
  public int probes() {
    return layout.probes();
  }

  public long word(long hash, int probe) {
    return layout.word(hash, probe);
  }

  public long mask(long hash, int probe) {
    return layout.mask(hash, probe);
  }

  public Health health(long setBits) {
    return shape.health(shape.keys(setBits), shape.plannedSection());
  }

  /** Returns a table that holds these hashes. */
  public WordArray fill(Iterator<long[]> hashes, Workspace workspace) {
    return new WordArray(fill(shape, hashes, capacity(), workspace).words());
  }

  static BitTable fill(Shape shape, Iterator<long[]> blocks, long capacity, Workspace workspace) {
    BitTable table = BitTable.empty(shape, workspace);
    blocks.forEachRemaining(
        hashes ->
            Hashes.given(hashes, hashes.length)
                .forEach(
                    (batch, from) -> {
                      if (table.add(batch) < batch.count) {
                        throw new FilterFullException(capacity);
                      }
                    }));
    return table;
  }

  /** Returns a filter that takes over these words. */
  public BloomFilter filterOf(WordArray table, KeyHasher hasher, Workspace workspace) {
    Definition.Reader reader = BloomKinds.bloom().reader();
    return (BloomFilter) reader.read(shape.section(table.words, 0), hasher, workspace);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BloomShape that && shape.equals(that.shape);
  }

  @Override
  public int hashCode() {
    return shape.hashCode();
  }
}
