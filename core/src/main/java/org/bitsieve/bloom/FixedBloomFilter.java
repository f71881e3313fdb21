package org.bitsieve.bloom;

import java.io.IOException;
import java.io.OutputStream;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.internal.hashed.AbstractMutableHashFilter;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.internal.kind.Mismatch;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Outlined;
import org.bitsieve.store.internal.Section;

/** A filter that is one bit table. */
abstract class FixedBloomFilter extends AbstractMutableHashFilter
    implements MergeableFilter, Outlined {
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
    return BitTable.isNew(table.add(hash), table.shape());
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
    BitTable theirs = Mismatch.sameKind(this, other, FixedBloomFilter.class).table;
    table.shape().checkSame(theirs.shape());
    if (!table.merge(theirs)) {
      throw new FilterFullException(table.shape().capacity());
    }
  }

  @Override
  public Health health() {
    return table.shape().health(table.keys(), table.section());
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(hasher(), table.section(), out);
  }

  @Override
  public Section outline() {
    return table.section();
  }
}
