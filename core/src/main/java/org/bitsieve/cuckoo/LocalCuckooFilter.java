package org.bitsieve.cuckoo;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bitsieve.cuckoo.internal.ExpandingTable;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.hashed.AbstractRemovableHashFilter;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.internal.sizing.Growth;
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Outlined;
import org.bitsieve.store.internal.Section;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link CuckooFilter}. */
final class LocalCuckooFilter extends AbstractRemovableHashFilter
    implements CuckooFilter, Outlined {
  /*
   * Removing a key can take the fingerprint of another that looks the same. That is harmless if the
   * other key then finds this key's own fingerprint. Once the filter has grown, the fixed table takes
   * only further copies of what it holds, so a key that it matches was stored there.
   *
   * A file of release 0.1 may have several fixed tables. Keys that look the same in one do so in all
   * older ones, so a removal takes the newest match: its own lies there or below.
   */

  static final String NAME = "cuckoo";

  /** Keys that crowd one place make a growing filter grow, where a fixed one must stash them. */
  private static final int MAX_STASH_BEFORE_GROWTH = 16;

  private final StampedLock lock = new StampedLock();
  private final double fpp;
  private final int growth;
  private final CuckooTable[] layers;
  private final CuckooTable last;
  private volatile @Nullable ExpandingTable grown;

  private LocalCuckooFilter(
      CuckooTable[] layers, double fpp, int growth, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.layers = layers;
    this.fpp = fpp;
    this.growth = growth;
    last = layers[layers.length - 1];
  }

  static LocalCuckooFilter create(
      long capacity, double fpp, int growth, KeyHasher hasher, Workspace workspace) {
    CuckooTable[] first = {CuckooTable.empty(first(capacity, fpp, growth), workspace)};
    return new LocalCuckooFilter(first, fpp, growth, hasher, workspace);
  }

  static Plan plan(long capacity, double fpp, int growth) {
    Geometry first = first(capacity, fpp, growth);
    long bytes = ContainerWriter.size(section(List.of(CuckooTable.planned(first)), fpp, growth));
    double rate = first.rate(capacity) + Rates.floor((double) capacity);
    return new Plan(NAME, first.capacity(), fpp, rate, first.words() * Long.SIZE, bytes, 0, 2);
  }

  private static Geometry first(long capacity, double fpp, int growth) {
    if (growth == 0) {
      return Geometry.first(capacity, Rates.budget(capacity, fpp));
    }
    Growth.check(growth);
    return Geometry.first(capacity, Growth.firstRate(capacity, fpp));
  }

  static LocalCuckooFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    List<Section> fixed = ExpandingTable.before(section.expect(NAME, 2));
    CuckooTable[] layers = fixed.stream().map(CuckooTable::restore).toArray(CuckooTable[]::new);
    LocalCuckooFilter filter =
        new LocalCuckooFilter(
            layers, section.rate(0), (int) section.param(1, 0, Growth.MAX), hasher, workspace);
    filter.grown = ExpandingTable.lastOf(section, filter.spareWorkspace());
    return filter;
  }

  private Workspace spareWorkspace() {
    return workspace().without(Arrays.stream(layers).mapToLong(l -> l.words().heapBytes()).sum());
  }

  @Override
  public LocalCuckooFilter copy() {
    long stamp = lock.readLock();
    try {
      CuckooTable[] copies =
          Arrays.stream(layers).map(layer -> layer.copy(workspace())).toArray(CuckooTable[]::new);
      LocalCuckooFilter copy = new LocalCuckooFilter(copies, fpp, growth, hasher(), workspace());
      ExpandingTable table = grown;
      copy.grown = table == null ? null : table.copy();
      return copy;
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public int layerCount() {
    return layers.length + (grown == null ? 0 : 1);
  }

  @Override
  public boolean mightContain(long key) {
    return mightContainHash(hasher().hash(key));
  }

  @Override
  public boolean mightContainHash(long hash) {
    ExpandingTable table = grown;
    boolean found = last.contains(hash);
    for (int i = layers.length - 2; i >= 0; i--) {
      found |= layers[i].contains(hash);
    }
    if (table != null) {
      found |= table.contains(hash);
    }
    return found;
  }

  @Override
  protected void lookUp(Batch batch) {
    layers[0].contains(batch);
    for (int i = 1; i < layers.length; i++) {
      layers[i].contains(batch.select(false));
      batch.takeSelectedAnswers();
    }
    ExpandingTable table = grown;
    if (table != null) {
      table.markContained(batch);
    }
  }

  @Override
  public long countHash(long hash) {
    long stamp = lock.readLock();
    try {
      ExpandingTable table = grown;
      return Arrays.stream(layers).mapToLong(layer -> layer.count(hash)).sum()
          + (table == null ? 0 : table.count(hash));
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public boolean addHash(long hash) {
    long stamp = lock.writeLock();
    try {
      return addLocked(hash);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  @Override
  protected int insert(Batch batch) {
    for (CuckooTable layer : layers) {
      layer.prefetch(batch);
    }
    ExpandingTable table = grown;
    if (table != null) {
      table.prefetch(batch);
    }
    long stamp = lock.writeLock();
    int taken = 0;
    try {
      for (; taken < batch.count; taken++) {
        batch.answers[taken] = addLocked(batch.hashes[taken]);
      }
      return taken;
    } catch (FilterFullException e) {
      return taken;
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  private boolean addLocked(long hash) {
    ExpandingTable table = grown;
    // A further copy joins the table that has the key, so repeats never make the filter grow.
    for (int i = 0; i < layers.length - (table == null ? 1 : 0); i++) {
      if (layers[i].contains(hash)) {
        return writable(layers[i]).add(hash, 0) > 0;
      }
    }
    if (table == null) {
      int outcome = writable(last).add(hash, grows() ? MAX_STASH_BEFORE_GROWTH : Integer.MAX_VALUE);
      if (outcome >= 0) {
        return outcome > 0;
      } else if (!grows()) {
        throw new FilterFullException(
            capacity(), "give it more, or create the cuckoo filter with growth");
      }
      table =
          ExpandingTable.empty(Growth.laterRate(layers.length, capacity(), fpp), spareWorkspace());
      grown = table;
    }
    return table.add(hash, /* multiset= */ true);
  }

  private long capacity() {
    return Arrays.stream(layers).mapToLong(layer -> layer.geometry.capacity()).sum();
  }

  @Override
  public boolean removeHash(long hash) {
    long stamp = lock.writeLock();
    try {
      for (int i = layers.length - 1; i >= 0; i--) {
        if (layers[i].contains(hash)) {
          writable(layers[i]).remove(hash);
          return true;
        }
      }
      ExpandingTable table = grown;
      return table != null && table.remove(hash);
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  private CuckooTable writable(CuckooTable layer) {
    layer.makeWritable(workspace());
    return layer;
  }

  @Override
  protected long maxKeysForSortedInsert() {
    long stamp = lock.readLock();
    try {
      return grown != null || last.words().writesToHeap(workspace())
          ? 0
          : last.geometry.capacity() - last.keys();
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public String kind() {
    return NAME;
  }

  @Override
  public boolean grows() {
    return growth > 0;
  }

  @Override
  public Health health() {
    long stamp = lock.readLock();
    try {
      long keys = 0;
      double rate = 0;
      for (CuckooTable layer : layers) {
        keys += layer.keys();
        rate += layer.geometry.rate(layer.keys());
      }
      long bytes = ContainerWriter.size(outline());
      ExpandingTable table = grown;
      // Once it has grown, the fixed table takes no new key.
      Health fixed =
          new Health(
              keys,
              table == null ? capacity() : keys,
              bytes,
              fpp,
              rate + Rates.floor((double) keys));
      return table == null ? fixed : table.addedTo(fixed);
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    long stamp = lock.readLock();
    ContainerWriter.writeLocked(
        hasher(),
        () -> section(layer -> layer.section(workspace()), ExpandingTable::section),
        workspace(),
        () -> lock.unlockRead(stamp),
        out);
  }

  @Override
  public Section outline() {
    return section(CuckooTable::outline, ExpandingTable::outline);
  }

  private Section section(
      Function<CuckooTable, Section> ofLayer, Function<ExpandingTable, Section> ofGrown) {
    return section(
        Stream.concat(Arrays.stream(layers).map(ofLayer), Stream.ofNullable(grown).map(ofGrown))
            .toList(),
        fpp,
        growth);
  }

  private static Section section(List<Section> layers, double fpp, int growth) {
    return Section.of(NAME, layers, Double.doubleToLongBits(fpp), growth);
  }
}
