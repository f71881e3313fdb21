package org.bitsieve.bloom;

import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.AbstractMutableHashFilter;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** A filter that is one bit table. */
abstract class FixedBloomFilter extends AbstractMutableHashFilter implements MergeableFilter {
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
    return table.add(hash).isNew(table.shape().capacity());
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
  protected final long maxKeysForSortedInsert() {
    return table.maxKeysForSortedInsert();
  }

  @Override
  public void merge(Filter other) {
    table.mergeOrThrow(Mismatch.sameKind(this, other, FixedBloomFilter.class).table);
  }

  @Override
  protected Health tableHealth() {
    return table.shape().health(table.keys(), table.section());
  }

  @Override
  protected Section section() {
    return table.section();
  }
}
