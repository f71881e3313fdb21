package org.bitsieve.composite;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.composite.internal.UngrownMerge;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.hashed.AbstractMutableHashFilter;
import org.bitsieve.internal.hashed.Batch;
import org.bitsieve.internal.kind.Mismatch;
import org.bitsieve.internal.sizing.Growth;
import org.bitsieve.internal.sizing.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;

/** The implementation of {@link ScalableBloomFilter}. */
final class LocalScalableBloomFilter extends AbstractMutableHashFilter
    implements ScalableBloomFilter, UngrownMerge {
  /*
   * Only the newest layer is written, and a layer that has refused a key never changes again. So a
   * writer that finds the key in no older layer and gets it into the newest is the only one to do so.
   *
   * Layers use the hash unmixed. The sum of their rates bounds the whole however they correlate, and
   * keys sorted by hash then walk through every layer in order.
   */
  static final String NAME = "scalable";

  private final double fpp;
  private final int growth;
  private volatile BitTable[] layers;

  private LocalScalableBloomFilter(
      BitTable[] layers, double fpp, int growth, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.layers = layers;
    this.fpp = fpp;
    this.growth = growth;
  }

  static LocalScalableBloomFilter create(
      long capacity, double fpp, int growth, KeyHasher hasher, Workspace workspace) {
    Growth.check(growth);
    BitTable[] first = {BitTable.empty(firstShape(capacity, fpp), workspace)};
    return new LocalScalableBloomFilter(first, fpp, growth, hasher, workspace);
  }

  static Plan plan(long capacity, double fpp) {
    return firstShape(capacity, fpp).plan(planned(capacity, fpp), fpp);
  }

  static Section planned(long capacity, double fpp) {
    return section(List.of(firstShape(capacity, fpp).plannedSection()), fpp, 2);
  }

  private static Shape firstShape(long capacity, double fpp) {
    return Sizing.part(capacity, Growth.rate(capacity, fpp, 0));
  }

  static LocalScalableBloomFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    section.expect(NAME, 2).check(!section.children().isEmpty(), "number of layers");
    BitTable[] layers = new BitTable[section.children().size()];
    for (int i = 0; i < layers.length; i++) {
      layers[i] = BitTable.restore(section.child(i), Shape.BLOCKED, workspace);
    }
    int growth = (int) section.param(1, 1, Growth.MAX);
    return new LocalScalableBloomFilter(layers, section.rate(0), growth, hasher, workspace);
  }

  @Override
  public LocalScalableBloomFilter copy() {
    BitTable[] copies = Arrays.stream(layers).map(BitTable::copy).toArray(BitTable[]::new);
    return new LocalScalableBloomFilter(copies, fpp, growth, hasher(), workspace());
  }

  @Override
  public synchronized void mergeUngrown(Filter other) {
    LocalScalableBloomFilter that = Mismatch.sameKind(this, other, LocalScalableBloomFilter.class);
    BitTable[] theirs = that.layers;
    if (layers.length > 1 || theirs.length > 1) {
      throw new IllegalArgumentException("one of them has grown");
    }
    Mismatch.check("rate", fpp, that.fpp);
    layers[0].shape().checkSame(theirs[0].shape());
    if (!layers[0].merge(theirs[0])) {
      throw new FilterFullException(Growth.capacity(layers));
    }
  }

  @Override
  public int layerCount() {
    return layers.length;
  }

  @Override
  public boolean mightContainHash(long hash) {
    BitTable[] now = layers;
    return anyContains(now, now.length, hash);
  }

  private static boolean anyContains(BitTable[] layers, int count, long hash) {
    for (int i = count - 1; i >= 0; i--) {
      if (layers[i].contains(hash)) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected void lookUp(Batch batch) {
    BitTable[] now = layers;
    anyContains(now, now.length, batch);
  }

  private static void anyContains(BitTable[] layers, int count, Batch batch) {
    layers[count - 1].contains(batch);
    for (int i = count - 2; i >= 0; i--) {
      layers[i].contains(batch.select(false));
      batch.takeSelectedAnswers();
    }
  }

  @Override
  public boolean addHash(long hash) {
    while (true) {
      BitTable[] now = layers;
      if (anyContains(now, now.length - 1, hash)) {
        return false;
      }
      int outcome = now[now.length - 1].add(hash);
      if (outcome != BitTable.REFUSED) {
        return outcome == BitTable.NEW;
      }
      grow(now.length);
    }
  }

  @Override
  protected int insert(Batch batch) {
    BitTable[] now = layers;
    if (now.length == 1) {
      return now[0].add(batch);
    }
    anyContains(now, now.length - 1, batch);
    Batch unseen = batch.select(false);
    int taken = now[now.length - 1].add(unseen);
    Arrays.fill(batch.answers, false);
    batch.takeSelectedAnswers();
    return taken == unseen.count ? batch.count : batch.origin(taken);
  }

  private synchronized void grow(int fullLayers) {
    BitTable[] now = layers;
    if (now.length == fullLayers) {
      long next = (long) ((double) now[fullLayers - 1].capacity() * growth);
      layers =
          Growth.addLayer(
              now,
              growth,
              fpp,
              workspace(),
              (rate, left) -> BitTable.empty(Sizing.part(next, rate), left));
    }
  }

  @Override
  protected long maxKeysForSortedInsert() {
    BitTable[] now = layers;
    return now[now.length - 1].maxKeysForSortedInsert();
  }

  @Override
  public String kind() {
    return NAME;
  }

  @Override
  public Health health() {
    BitTable[] now = layers;
    double keys = 0;
    double passesNone = 0;
    for (BitTable layer : now) {
      double held = layer.keys();
      keys += held;
      passesNone += Math.log1p(-layer.shape().rate(held));
    }
    double rate = Rates.floor(keys) - Math.expm1(passesNone);
    return new Health(
        Math.round(keys), Growth.capacity(now), ContainerWriter.size(section()), fpp, rate);
  }

  @Override
  public boolean grows() {
    return true;
  }

  @Override
  public void writeTo(OutputStream out) throws IOException {
    ContainerWriter.write(hasher(), section(), out);
  }

  Section section() {
    List<Section> sections = new ArrayList<>();
    for (BitTable layer : layers) {
      sections.add(layer.section());
    }
    return section(sections, fpp, growth);
  }

  private static Section section(List<Section> layers, double fpp, int growth) {
    return Section.of(NAME, layers, Double.doubleToLongBits(fpp), growth);
  }
}
