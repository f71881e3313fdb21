package org.bitsieve.cuckoo;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Supplier;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.filter.AbstractRemovableHashFilter;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.internal.growing.FixedTable;
import org.bitsieve.internal.growing.GrowingTable;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** The implementation of {@link CuckooFilter}. */
final class LocalCuckooFilter extends AbstractRemovableHashFilter implements CuckooFilter {
  static final String NAME = "cuckoo";

  private final StampedLock lock = new StampedLock();
  private final GrowingTable table;
  private final boolean grows;

  private LocalCuckooFilter(
      GrowingTable table, boolean grows, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.table = table;
    this.grows = grows;
  }

  static LocalCuckooFilter create(
      long capacity, double fpp, boolean grows, KeyHasher hasher, Workspace workspace) {
    Geometry geometry = first(capacity, fpp, grows);
    FixedTable first =
        new CuckooTable(
            geometry, Words.allocateFields(geometry.words(), workspace), grows, workspace);
    return new LocalCuckooFilter(
        new GrowingTable(first, fpp, /* multiset= */ true, workspace), grows, hasher, workspace);
  }

  static Plan plan(long capacity, double fpp, boolean grows) {
    Geometry first = first(capacity, fpp, grows);
    long bytes = ContainerWriter.size(section(List.of(CuckooTable.planned(first)), fpp, grows));
    double rate = first.rate(capacity) + Rates.floor((double) capacity);
    return new Plan(NAME, first.capacity(), fpp, rate, first.words() * Long.SIZE, bytes, 0, 2);
  }

  private static Geometry first(long capacity, double fpp, boolean grows) {
    return Geometry.first(
        capacity, grows ? GrowingTable.firstRate(capacity, fpp) : Rates.budget(capacity, fpp));
  }

  static LocalCuckooFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    boolean grows = section.expect(NAME, 2).params().get(1) != 0;
    GrowingTable table =
        GrowingTable.restore(
            section,
            child -> CuckooTable.restore(child, grows, workspace),
            /* multiset= */ true,
            workspace);
    return new LocalCuckooFilter(table, grows, hasher, workspace);
  }

  private <T> T withoutWriters(Supplier<T> read) {
    long stamp = lock.readLock();
    try {
      return read.get();
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public LocalCuckooFilter copy() {
    return new LocalCuckooFilter(withoutWriters(table::copy), grows, hasher(), workspace());
  }

  @Override
  public int layerCount() {
    return table.layerCount();
  }

  @Override
  public boolean mightContain(long key) {
    return mightContainHash(hasher().hash(key));
  }

  @Override
  public boolean mightContainHash(long hash) {
    return table.contains(table.fixed.contains(hash), hash);
  }

  @Override
  protected void lookUp(Batch batch) {
    table.contains(batch);
  }

  @Override
  public long countHash(long hash) {
    return withoutWriters(() -> table.count(hash));
  }

  @Override
  public boolean addHash(long hash) {
    long stamp = lock.writeLock();
    try {
      Outcome outcome = grows ? Outcome.of(table.add(hash)) : table.fixed.add(hash);
      if (outcome == Outcome.REFUSED) {
        throw new FilterFullException(
            table.fixed.health().capacity(),
            "give it more, or create the cuckoo filter with growth");
      }
      return outcome == Outcome.NEW;
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  @Override
  protected int insert(Batch batch) {
    long stamp = lock.writeLock();
    try {
      return table.add(batch);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  @Override
  public boolean removeHash(long hash) {
    long stamp = lock.writeLock();
    try {
      return table.remove(hash);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  @Override
  protected long maxKeysForSortedInsert() {
    return withoutWriters(table::maxKeysForSortedInsert);
  }

  @Override
  public String kind() {
    return NAME;
  }

  @Override
  public boolean grows() {
    return grows;
  }

  @Override
  protected Health tableHealth() {
    return withoutWriters(() -> table.health(outline()));
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    long stamp = lock.readLock();
    ContainerWriter.writeLocked(
        hasher(), this::section, workspace(), () -> lock.unlockRead(stamp), out);
  }

  @Override
  protected Section section() {
    return section(table.sections(false), table.fpp, grows);
  }

  @Override
  public Section outline() {
    return section(table.sections(true), table.fpp, grows);
  }

  private static Section section(List<Section> tables, double fpp, boolean grows) {
    return Section.of(NAME, tables, Double.doubleToLongBits(fpp), grows ? GrowingTable.GROWS : 0);
  }
}
