package org.bitsieve.bloom;

import java.io.IOException;
import java.io.OutputStream;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.bloom.CounterTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.AbstractRemovableHashFilter;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** The implementation of {@link CountingBloomFilter}. */
final class LocalCountingBloomFilter extends AbstractRemovableHashFilter
    implements CountingBloomFilter {
  private final CounterTable table;

  LocalCountingBloomFilter(CounterTable table, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.table = table;
  }

  static LocalCountingBloomFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    return new LocalCountingBloomFilter(
        CounterTable.restore(section, workspace), hasher, workspace);
  }

  @Override
  public LocalCountingBloomFilter copy() {
    return new LocalCountingBloomFilter(table.copy(), hasher(), workspace());
  }

  @Override
  public boolean mightContainHash(long hash) {
    return table.contains(hash);
  }

  @Override
  protected void lookUp(Batch batch) {
    table.contains(batch);
  }

  @Override
  public boolean addHash(long hash) {
    Outcome outcome = table.add(hash);
    if (outcome == Outcome.REFUSED) {
      throw new FilterFullException(
          table.shape().capacity(), "give it more, or use a CuckooFilter with growth");
    }
    return outcome == Outcome.NEW;
  }

  @Override
  protected int insert(Batch batch) {
    return table.add(batch);
  }

  @Override
  public boolean removeHash(long hash) {
    return table.remove(hash);
  }

  @Override
  protected long maxKeysForSortedInsert() {
    return table.maxKeysForSortedInsert();
  }

  /** Counts add up. Unless the other filter was opened from a file, it is copied first. */
  @Override
  public void merge(Filter other) {
    CounterTable theirs = Mismatch.sameKind(this, other, LocalCountingBloomFilter.class).table;
    table.shape().checkSame(theirs.shape());
    if (!table.merge(theirs)) {
      throw new FilterFullException(table.shape().capacity());
    }
  }

  @Override
  public String kind() {
    return Shape.COUNTING;
  }

  @Override
  protected Health tableHealth() {
    return table.shape().health(table.keys(), CounterTable.planned(table.shape()));
  }

  @Override
  protected Section section() {
    return table.section();
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    table.write(hasher(), out);
  }
}
