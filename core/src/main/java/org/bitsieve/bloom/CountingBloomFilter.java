package org.bitsieve.bloom;

import java.io.IOException;
import java.io.OutputStream;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.CounterTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.filter.RemovableHashFilter;
import org.bitsieve.filter.internal.Batch;
import org.bitsieve.filter.internal.Mismatch;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;

/**
 * A Bloom filter whose keys can be removed, at four times the size. A cuckoo filter is smaller, but
 * this one merges, and its writers run in parallel.
 *
 * <p>Thread-safe; lookups take no lock and allocate nothing. It holds a multiset. Remove only keys
 * that were added: removing any other key can make an added one look absent. A key that was added
 * 15 times or more stays for good. Writers wait while it is saved.
 */
public final class CountingBloomFilter extends RemovableHashFilter implements MergeableFilter {
  private final CounterTable table;

  private CountingBloomFilter(CounterTable table, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.table = table;
  }

  /** Creates an empty filter; see {@link BloomFilter#create(long, double)}. */
  public static CountingBloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter with these key options, in this workspace. */
  public static CountingBloomFilter create(
      long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    return new CountingBloomFilter(
        CounterTable.empty(Sizing.fastest(capacity, fpp), workspace), hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make. */
  public static Plan plan(long capacity, double fpp) {
    Shape shape = Sizing.fastest(capacity, fpp);
    Section section = CounterTable.planned(shape);
    Plan bits = shape.plan();
    int reads = Math.max(2, bits.hashes() / 8 * 4);
    return new Plan(
        Shape.COUNTING,
        capacity,
        fpp,
        bits.expectedFpp(),
        4 * bits.bits(),
        ContainerWriter.size(section),
        bits.hashes(),
        reads);
  }

  /**
   * For {@link org.bitsieve.Bitsieve} alone: reads the filter from its section of a file.
   *
   * @hidden
   */
  public static CountingBloomFilter restore(
      Section section, KeyHasher hasher, Workspace workspace) {
    return new CountingBloomFilter(CounterTable.restore(section, workspace), hasher, workspace);
  }

  /** Returns an independent filter with the same keys. */
  public CountingBloomFilter copy() {
    return new CountingBloomFilter(table.copy(), hasher(), workspace());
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
    return BitTable.isNew(table.add(hash), table.shape());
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
  protected long roomInOrder() {
    return table.roomInOrder();
  }

  /** Counts add up. Unless the other filter was opened from a file, it is copied first. */
  @Override
  public void merge(Filter other) {
    Mismatch.checkKind(kind(), hasher(), other.kind(), other.hasher());
    CounterTable theirs = ((CountingBloomFilter) other).table;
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
  public Health health() {
    return table.shape().health(table.keys(), CounterTable.planned(table.shape()));
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    table.snapshot(section -> ContainerWriter.write(hasher(), section, out));
  }
}
