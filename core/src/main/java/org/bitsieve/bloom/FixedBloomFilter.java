package org.bitsieve.bloom;

import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.internal.Batch;
import org.bitsieve.filter.internal.Mismatch;
import org.bitsieve.filter.internal.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;

/** A filter that is one bit table. */
abstract class FixedBloomFilter extends MutableHashFilter implements MergeableFilter {
  final BitTable table;

  FixedBloomFilter(BitTable table, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.table = table;
  }

  // The next two repeat the superclass so that their calls are bound here, for these kinds alone.

  @Override
  public boolean mightContain(long key) {
    return table.contains(hasher().hash(key));
  }

  @Override
  public boolean add(long key) {
    return addHash(hasher().hash(key));
  }

  @Override
  public boolean mightContainHash(long hash) {
    return table.contains(hash);
  }

  @Override
  public boolean addHash(long hash) {
    int outcome = table.add(hash);
    if (outcome == BitTable.REFUSED) {
      throw new FilterFullException(table.shape().capacity());
    }
    return outcome == BitTable.NEW;
  }

  @Override
  protected final void lookUp(Batch batch) {
    table.contains(batch);
  }

  @Override
  protected final int insert(Batch batch) {
    return table.add(batch);
  }

  @Override
  protected final long roomInOrder() {
    return table.roomInOrder();
  }

  @Override
  public void merge(Filter other) {
    Shape mine = table.shape();
    Mismatch.check("kind", kind(), other.kind());
    Mismatch.check("key options", hasher(), other.hasher());
    BitTable theirs = ((FixedBloomFilter) other).table;
    Mismatch.check("capacity", mine.capacity(), theirs.shape().capacity());
    Mismatch.check("rate", mine.fpp(), theirs.shape().fpp());
    Mismatch.check("layout", mine.layout(), theirs.shape().layout());
    if (!table.merge(theirs)) {
      throw new FilterFullException(mine.capacity());
    }
  }

  @Override
  public Health health() {
    Shape shape = table.shape();
    double keys = table.keys();
    return new Health(
        Math.round(keys),
        shape.capacity(),
        ContainerWriter.size(section()),
        shape.fpp(),
        shape.rate(keys) + Rates.floor(keys));
  }

  @Override
  protected final Section section() {
    return table.section();
  }
}
