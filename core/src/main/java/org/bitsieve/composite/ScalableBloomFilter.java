package org.bitsieve.composite;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.filter.Plan;
import org.bitsieve.filter.internal.Batch;
import org.bitsieve.filter.internal.Growth;
import org.bitsieve.filter.internal.Mismatch;
import org.bitsieve.filter.internal.Rates;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.ContainerWriter;
import org.bitsieve.store.internal.Section;

/**
 * A Bloom filter that grows, for when the number of keys is not known.
 *
 * <p>A key is present if any layer has it. When the newest layer is full, a larger one is added;
 * the layers' rates sum to no more than the rate asked for. Each layer slows lookups, so start near
 * the expected size. It refuses keys only when their 64-bit hashes alone would break the rate.
 *
 * <p>Thread-safe, with the promises of {@link org.bitsieve.bloom.BloomFilter}, also while it grows.
 */
public final class ScalableBloomFilter extends MutableHashFilter {
  /*
   * Only the newest layer is written, and a layer that has refused a key never changes again. So a
   * writer that finds the key in no older layer and gets it into the newest is the only one to do so.
   *
   * Layers use the hash unmixed. The sum of their rates bounds the whole however they correlate, and
   * keys sorted by hash then walk through every layer in order.
   */
  private static final String KIND = "scalable";

  private final double fpp;
  private final int growth;
  private volatile BitTable[] layers;

  private ScalableBloomFilter(
      BitTable[] layers, double fpp, int growth, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.layers = layers;
    this.fpp = fpp;
    this.growth = growth;
  }

  /**
   * Creates an empty filter, each of whose layers is twice the one before.
   *
   * @param capacity the distinct keys that its first layer holds
   * @param fpp the false-positive rate that it must not pass, however far it grows
   */
  public static ScalableBloomFilter create(long capacity, double fpp) {
    return create(capacity, fpp, 2, KeyHasher.DEFAULT, Workspace.defaults());
  }

  /** Creates an empty filter, each of whose layers is {@code growth} times the one before. */
  public static ScalableBloomFilter create(
      long capacity, double fpp, int growth, KeyHasher hasher, Workspace workspace) {
    Growth.check(growth);
    BitTable[] first = {BitTable.empty(firstShape(capacity, fpp), workspace)};
    return new ScalableBloomFilter(first, fpp, growth, hasher, workspace);
  }

  /** Returns the size and rate of the filter that {@link #create} would make, before it grows. */
  public static Plan plan(long capacity, double fpp) {
    return firstShape(capacity, fpp).plan(planned(capacity, fpp), fpp);
  }

  static Section planned(long capacity, double fpp) {
    return section(List.of(firstShape(capacity, fpp).plannedSection()), fpp, 2);
  }

  private static Shape firstShape(long capacity, double fpp) {
    return Sizing.part(capacity, Growth.rate(capacity, fpp, 0));
  }

  /**
   * For {@link org.bitsieve.Bitsieve} alone: reads the filter from its section of a file.
   *
   * @hidden
   */
  public static ScalableBloomFilter restore(
      Section section, KeyHasher hasher, Workspace workspace) {
    section.expect(KIND, 2).check(!section.children().isEmpty(), "number of layers");
    BitTable[] layers = new BitTable[section.children().size()];
    for (int i = 0; i < layers.length; i++) {
      layers[i] = BitTable.restore(section.child(i), Shape.BLOCKED, workspace);
    }
    int growth = (int) section.param(1, 1, Growth.MAX);
    return new ScalableBloomFilter(layers, section.rate(0), growth, hasher, workspace);
  }

  /** Returns an independent filter with the same keys. */
  public ScalableBloomFilter copy() {
    BitTable[] copies = Arrays.stream(layers).map(BitTable::copy).toArray(BitTable[]::new);
    return new ScalableBloomFilter(copies, fpp, growth, hasher(), workspace());
  }

  /**
   * Adds the keys of a filter that was created alike, while neither has grown. If it throws,
   * nothing has changed.
   *
   * @throws IllegalArgumentException if the two differ, or either has grown
   * @throws FilterFullException if their keys together do not fit the first layer
   */
  public synchronized void merge(Filter other) {
    Mismatch.checkKind(KIND, hasher(), other.kind(), other.hasher());
    ScalableBloomFilter that = (ScalableBloomFilter) other;
    BitTable[] theirs = that.layers;
    if (layers.length > 1 || theirs.length > 1) {
      throw new IllegalArgumentException("one of them has grown");
    }
    Mismatch.check("rate", fpp, that.fpp);
    layers[0].shape().checkSame(theirs[0].shape());
    if (!layers[0].merge(theirs[0])) {
      throw new FilterFullException(capacity(layers));
    }
  }

  /** Returns how many layers it has now. */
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
    if (now.length > fullLayers) {
      return;
    }
    long first = now[0].shape().capacity();
    double next = (double) now[fullLayers - 1].shape().capacity() * growth;
    if (!Growth.allows(first, fpp, fullLayers + 1, capacity(now) + next)) {
      throw new FilterFullException(capacity(now));
    }
    long room = workspace().memory();
    for (BitTable layer : now) {
      room -= layer.words().heapBytes();
    }
    Shape shape;
    try {
      shape = Sizing.part((long) next, Growth.rate(first, fpp, fullLayers));
    } catch (IllegalArgumentException tooLarge) {
      throw new FilterFullException(capacity(now));
    }
    BitTable[] grown = Arrays.copyOf(now, fullLayers + 1);
    grown[fullLayers] = BitTable.empty(shape, workspace().withMemory(room));
    layers = grown;
  }

  private static long capacity(BitTable[] layers) {
    long capacity = 0;
    for (BitTable layer : layers) {
      capacity += layer.shape().capacity();
    }
    return capacity;
  }

  @Override
  protected long roomInOrder() {
    BitTable[] now = layers;
    return now[now.length - 1].roomInOrder();
  }

  @Override
  public String kind() {
    return KIND;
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
    return new Health(Math.round(keys), capacity(now), ContainerWriter.size(section()), fpp, rate);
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
    return Section.of(KIND, layers, Double.doubleToLongBits(fpp), growth);
  }
}
