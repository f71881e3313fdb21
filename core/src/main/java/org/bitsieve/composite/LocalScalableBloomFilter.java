package org.bitsieve.composite;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bitsieve.bloom.internal.BitTable;
import org.bitsieve.bloom.internal.Shape;
import org.bitsieve.bloom.internal.Sizing;
import org.bitsieve.composite.internal.UngrownMerge;
import org.bitsieve.cuckoo.internal.ExpandingTable;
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
import org.bitsieve.store.internal.Outlined;
import org.bitsieve.store.internal.Section;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link ScalableBloomFilter}. */
final class LocalScalableBloomFilter extends AbstractMutableHashFilter
    implements ScalableBloomFilter, UngrownMerge, Outlined {
  /*
   * A Bloom table that has refused a key never changes again. So a writer that does not find a key
   * there, and gets it into the table that expands, is the only one to do so. A file of release 0.1
   * may have several Bloom tables, of which only the last is written.
   *
   * A Bloom table places keys by the top bits of their hashes, so keys that come sorted by hash would
   * overfill it a region at a time. It is therefore given each hash with its halves swapped.
   */

  static final String NAME = "scalable";

  static final int SWAP_HALVES = Integer.SIZE;

  private final double fpp;
  private final int rotation;
  private final BitTable[] layers;
  private final BitTable last;

  private volatile @Nullable ExpandingTable grown;

  private LocalScalableBloomFilter(
      BitTable[] layers, double fpp, int rotation, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.layers = layers;
    this.fpp = fpp;
    this.rotation = rotation;
    last = layers[layers.length - 1];
  }

  static LocalScalableBloomFilter create(
      long capacity, double fpp, KeyHasher hasher, Workspace workspace) {
    BitTable[] first = {BitTable.empty(firstShape(capacity, fpp), workspace)};
    return new LocalScalableBloomFilter(first, fpp, SWAP_HALVES, hasher, workspace);
  }

  static Plan plan(long capacity, double fpp) {
    return firstShape(capacity, fpp).plan(planned(capacity, fpp), fpp);
  }

  static Section planned(long capacity, double fpp) {
    return section(List.of(firstShape(capacity, fpp).plannedSection()), fpp, SWAP_HALVES);
  }

  private static Shape firstShape(long capacity, double fpp) {
    return Sizing.part(capacity, Growth.firstRate(capacity, fpp));
  }

  static LocalScalableBloomFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    boolean rotates = section.params().size() == 3;
    section.expect(NAME, rotates ? 3 : 2).param(1, 1, Growth.MAX);
    BitTable[] layers =
        ExpandingTable.before(section).stream()
            .map(child -> BitTable.restore(child, Shape.BLOCKED, workspace))
            .toArray(BitTable[]::new);
    int rotation = rotates ? (int) section.param(2, SWAP_HALVES, SWAP_HALVES) : 0;
    LocalScalableBloomFilter filter =
        new LocalScalableBloomFilter(layers, section.rate(0), rotation, hasher, workspace);
    filter.grown = ExpandingTable.lastOf(section, filter.spareWorkspace());
    return filter;
  }

  private Workspace spareWorkspace() {
    return workspace().without(Arrays.stream(layers).mapToLong(l -> l.words().heapBytes()).sum());
  }

  @Override
  public LocalScalableBloomFilter copy() {
    // The table that expands is read first: if it exists, the others no longer change.
    ExpandingTable table = grown;
    BitTable[] copies = Arrays.stream(layers).map(BitTable::copy).toArray(BitTable[]::new);
    LocalScalableBloomFilter copy =
        new LocalScalableBloomFilter(copies, fpp, rotation, hasher(), workspace());
    copy.grown = table == null ? null : table.copy();
    return copy;
  }

  @Override
  public LocalScalableBloomFilter withoutRotation() {
    return new LocalScalableBloomFilter(layers, fpp, 0, hasher(), workspace());
  }

  @Override
  public synchronized void mergeUngrown(Filter other) {
    LocalScalableBloomFilter that = Mismatch.sameKind(this, other, LocalScalableBloomFilter.class);
    if (layerCount() > 1 || that.layerCount() > 1) {
      throw new IllegalArgumentException("one of them has grown");
    }
    Mismatch.check("rate", fpp, that.fpp);
    Mismatch.check("layout", rotation, that.rotation);
    last.shape().checkSame(that.last.shape());
    if (!last.merge(that.last)) {
      throw new FilterFullException(last.capacity());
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
    return layersContain(layers.length, hash) || (table != null && table.contains(hash));
  }

  private boolean layersContain(int count, long hash) {
    long rotated = Long.rotateLeft(hash, rotation);
    for (int i = count - 1; i >= 0; i--) {
      if (layers[i].contains(rotated)) {
        return true;
      }
    }
    return false;
  }

  @Override
  protected void lookUp(Batch batch) {
    layersContain(layers.length, batch);
    ExpandingTable table = grown;
    if (table != null) {
      table.markContained(batch);
    }
  }

  private void layersContain(int count, Batch batch) {
    batch.rotate(rotation);
    layers[count - 1].contains(batch);
    for (int i = count - 2; i >= 0; i--) {
      layers[i].contains(batch.select(false));
      batch.takeSelectedAnswers();
    }
    batch.rotate(-rotation);
  }

  @Override
  public boolean addHash(long hash) {
    ExpandingTable table = grown;
    if (table == null) {
      if (layersContain(layers.length - 1, hash)) {
        return false;
      }
      int outcome = last.add(Long.rotateLeft(hash, rotation));
      if (outcome != BitTable.REFUSED) {
        return outcome == BitTable.NEW;
      }
      table = grow();
    }
    return !table.contains(hash)
        && !layersContain(layers.length, hash)
        && table.add(hash, /* multiset= */ false);
  }

  @Override
  protected int insert(Batch batch) {
    ExpandingTable table = grown;
    if (table != null) {
      table.prefetch(batch);
      layersContain(layers.length, batch);
      int taken = 0;
      try {
        for (; taken < batch.count; taken++) {
          batch.answers[taken] =
              !batch.answers[taken] && table.add(batch.hashes[taken], /* multiset= */ false);
        }
      } catch (FilterFullException e) {
        return taken;
      }
      return taken;
    } else if (layers.length > 1) {
      return insertIntoLast(batch);
    }
    batch.rotate(rotation);
    int taken = last.add(batch);
    batch.rotate(-rotation);
    return taken;
  }

  private int insertIntoLast(Batch batch) {
    layersContain(layers.length - 1, batch);
    Batch unseen = batch.select(false);
    unseen.rotate(rotation);
    int taken = last.add(unseen);
    Arrays.fill(batch.answers, false);
    batch.takeSelectedAnswers();
    return taken == unseen.count ? batch.count : batch.origin(taken);
  }

  private synchronized ExpandingTable grow() {
    ExpandingTable table = grown;
    if (table == null) {
      table =
          ExpandingTable.empty(Growth.laterRate(layers.length, capacity(), fpp), spareWorkspace());
      grown = table;
    }
    return table;
  }

  double fpp() {
    return fpp;
  }

  private long capacity() {
    return Arrays.stream(layers).mapToLong(BitTable::capacity).sum();
  }

  @Override
  protected long maxKeysForSortedInsert() {
    return grown == null ? last.maxKeysForSortedInsert() : 0;
  }

  @Override
  protected int regionRotation() {
    return rotation;
  }

  @Override
  public String kind() {
    return NAME;
  }

  @Override
  public Health health() {
    ExpandingTable table = grown;
    double keys = 0;
    double passesNone = 0;
    for (BitTable layer : layers) {
      double held = layer.keys();
      keys += held;
      passesNone += Math.log1p(-layer.shape().rate(held));
    }
    double rate = Rates.floor(keys) - Math.expm1(passesNone);
    Health fixed =
        new Health(Math.round(keys), capacity(), ContainerWriter.size(outline()), fpp, rate);
    return table == null ? fixed : table.addedTo(fixed);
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
    return section(ExpandingTable::section);
  }

  @Override
  public Section outline() {
    return section(ExpandingTable::outline);
  }

  private Section section(Function<ExpandingTable, Section> ofGrown) {
    Stream<Section> later = Stream.ofNullable(grown).map(ofGrown);
    return section(
        Stream.concat(Arrays.stream(layers).map(BitTable::section), later).toList(), fpp, rotation);
  }

  private static Section section(List<Section> tables, double fpp, int rotation) {
    long rate = Double.doubleToLongBits(fpp);
    return rotation == 0
        ? Section.of(NAME, tables, rate, Growth.DEFAULT)
        : Section.of(NAME, tables, rate, Growth.DEFAULT, rotation);
  }
}
