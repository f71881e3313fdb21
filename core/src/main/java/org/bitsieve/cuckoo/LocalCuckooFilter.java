package org.bitsieve.cuckoo;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.StampedLock;
import java.util.function.Function;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.hashed.AbstractRemovableHashFilter;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.internal.sizing.Growth;
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;

/** The implementation of {@link CuckooFilter}. */
final class LocalCuckooFilter extends AbstractRemovableHashFilter implements CuckooFilter {
  /*
   * Removing a key can take the fingerprint of another that looks the same in that layer. That is
   * harmless if the other key then finds this key's own fingerprint. Keys that look the same in a
   * layer do so in all older ones, so a removal takes the newest match: its own lies there or below.
   */
  static final String NAME = "cuckoo";

  private final StampedLock lock = new StampedLock();
  private final double fpp;
  private final int growth;
  private volatile CuckooTable[] layers;

  private LocalCuckooFilter(
      CuckooTable[] layers, double fpp, int growth, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.layers = layers;
    this.fpp = fpp;
    this.growth = growth;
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
    return Geometry.first(capacity, Growth.rate(capacity, fpp, 0));
  }

  static LocalCuckooFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    section.expect(NAME, 2).check(!section.children().isEmpty(), "number of layers");
    CuckooTable[] layers =
        section.children().stream().map(CuckooTable::restore).toArray(CuckooTable[]::new);
    return new LocalCuckooFilter(
        layers, section.rate(0), (int) section.param(1, 0, Growth.MAX), hasher, workspace);
  }

  @Override
  public LocalCuckooFilter copy() {
    long stamp = lock.readLock();
    try {
      CuckooTable[] copies =
          Arrays.stream(layers).map(layer -> layer.copy(workspace())).toArray(CuckooTable[]::new);
      return new LocalCuckooFilter(copies, fpp, growth, hasher(), workspace());
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public int layerCount() {
    return layers.length;
  }

  @Override
  public boolean mightContainHash(long hash) {
    for (CuckooTable layer : layers) {
      if (layer.contains(hash)) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected void lookUp(Batch batch) {
    CuckooTable[] now = layers;
    now[0].contains(batch);
    for (int i = 1; i < now.length; i++) {
      now[i].contains(batch.select(false));
      batch.takeSelectedAnswers();
    }
  }

  @Override
  public long countHash(long hash) {
    long stamp = lock.readLock();
    try {
      return Arrays.stream(layers).mapToLong(layer -> layer.count(hash)).sum();
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public boolean addHash(long hash) {
    long stamp = lock.writeLock();
    try {
      int outcome;
      while ((outcome = add(writableLayers(), hash)) < 0) {
        grow();
      }
      return outcome > 0;
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  @Override
  protected int insert(Batch batch) {
    for (CuckooTable layer : layers) {
      layer.prefetch(batch);
    }
    long stamp = lock.writeLock();
    try {
      CuckooTable[] now = writableLayers();
      for (int i = 0; i < batch.count; i++) {
        int outcome = add(now, batch.hashes[i]);
        if (outcome < 0) {
          return i;
        }
        batch.answers[i] = outcome != 0;
      }
      return batch.count;
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  /** A further copy joins the layer that has the key, so repeats never make the filter grow. */
  private static int add(CuckooTable[] layers, long hash) {
    for (int i = 0; i < layers.length - 1; i++) {
      if (layers[i].contains(hash)) {
        return layers[i].add(hash);
      }
    }
    return layers[layers.length - 1].add(hash);
  }

  @Override
  public boolean removeHash(long hash) {
    long stamp = lock.writeLock();
    try {
      CuckooTable[] now = writableLayers();
      for (int i = now.length - 1; i >= 0; i--) {
        if (now[i].contains(hash)) {
          now[i].remove(hash);
          return true;
        }
      }
      return false;
    } finally {
      lock.unlockWrite(stamp);
    }
  }

  private CuckooTable[] writableLayers() {
    for (CuckooTable layer : layers) {
      layer.makeWritable(workspace());
    }
    return layers;
  }

  private void grow() {
    Geometry last = layers[layers.length - 1].geometry;
    layers =
        Growth.addLayer(
            layers,
            growth,
            fpp,
            workspace(),
            (rate, left) -> CuckooTable.empty(last.next(growth, rate), left));
  }

  @Override
  protected long maxKeysForSortedInsert() {
    long stamp = lock.readLock();
    try {
      CuckooTable newest = layers[layers.length - 1];
      return newest.words().writesToHeap(workspace())
          ? 0
          : newest.geometry.capacity() - newest.keys();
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
      long capacity = 0;
      double rate = 0;
      for (CuckooTable layer : layers) {
        keys += layer.keys();
        capacity += layer.geometry.capacity();
        rate += layer.geometry.rate(layer.keys());
      }
      return new Health(
          keys,
          capacity,
          ContainerWriter.size(section(CuckooTable::outline)),
          fpp,
          rate + Rates.floor((double) keys));
    } finally {
      lock.unlockRead(stamp);
    }
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    long stamp = lock.readLock();
    try {
      ContainerWriter.write(hasher(), section(layer -> layer.section(workspace())), out);
    } finally {
      lock.unlockRead(stamp);
    }
  }

  private Section section(Function<CuckooTable, Section> ofLayer) {
    return section(Arrays.stream(layers).map(ofLayer).toList(), fpp, growth);
  }

  private static Section section(List<Section> layers, double fpp, int growth) {
    return Section.of(NAME, layers, Double.doubleToLongBits(fpp), growth);
  }
}
