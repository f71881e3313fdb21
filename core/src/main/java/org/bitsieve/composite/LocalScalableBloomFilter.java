package org.bitsieve.composite;

import java.util.List;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Plan;
import org.bitsieve.internal.bloom.BitTable;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.AbstractMutableHashFilter;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Mismatch;
import org.bitsieve.internal.filter.UngrownMerge;
import org.bitsieve.internal.growing.FixedTable;
import org.bitsieve.internal.growing.GrowingTable;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** The implementation of {@link ScalableBloomFilter}. */
final class LocalScalableBloomFilter extends AbstractMutableHashFilter
    implements ScalableBloomFilter, UngrownMerge {
  static final String NAME = "scalable";
  static final int SWAP_HALVES = Integer.SIZE;

  private final GrowingTable table;

  /** The fixed table's bits, a few loads nearer. Null in a file of release 0.1. */
  private final @Nullable BitTable first;

  /** It is 0 in a file of release 0.1. */
  private final int rotation;

  private LocalScalableBloomFilter(
      GrowingTable table, int rotation, KeyHasher hasher, Workspace workspace) {
    super(hasher, workspace);
    this.table = table;
    this.rotation = rotation;
    first = rotation != 0 && table.fixed instanceof RotatedTable only ? only.bits() : null;
  }

  static LocalScalableBloomFilter create(
      Shape first, double fpp, KeyHasher hasher, Workspace workspace) {
    FixedTable fixed = new RotatedTable(BitTable.empty(first, workspace), SWAP_HALVES);
    return new LocalScalableBloomFilter(
        new GrowingTable(fixed, fpp, /* multiset= */ false, workspace),
        SWAP_HALVES,
        hasher,
        workspace);
  }

  static Plan plan(Shape first, double fpp) {
    return first.plan(planned(first, fpp), fpp);
  }

  static Section planned(Shape first, double fpp) {
    return section(List.of(first.plannedSection()), fpp, SWAP_HALVES);
  }

  static LocalScalableBloomFilter restore(Section section, KeyHasher hasher, Workspace workspace) {
    boolean rotates = section.params().size() == 3;
    section.expect(NAME, rotates ? 3 : 2);
    int rotation = rotates ? (int) section.param(2, SWAP_HALVES, SWAP_HALVES) : 0;
    GrowingTable table =
        GrowingTable.restore(
            section,
            child -> new RotatedTable(BitTable.restore(child, Shape.BLOCKED, workspace), rotation),
            /* multiset= */ false,
            workspace);
    return new LocalScalableBloomFilter(table, rotation, hasher, workspace);
  }

  @Override
  public LocalScalableBloomFilter copy() {
    return new LocalScalableBloomFilter(table.copy(), rotation, hasher(), workspace());
  }

  @Override
  public synchronized void mergeUngrown(Filter other) {
    LocalScalableBloomFilter that = Mismatch.sameKind(this, other, LocalScalableBloomFilter.class);
    if (layerCount() > 1 || that.layerCount() > 1) {
      throw new IllegalArgumentException("one of them has grown");
    }
    Mismatch.check("rate", fpp(), that.fpp());
    Mismatch.check("layout", rotation, that.rotation);
    ((RotatedTable) table.fixed).bits().mergeOrThrow(((RotatedTable) that.table.fixed).bits());
  }

  @Override
  public int layerCount() {
    return table.layerCount();
  }

  double fpp() {
    return table.fpp;
  }

  @Override
  public boolean mightContain(long key) {
    return mightContainHash(hasher().hash(key));
  }

  @Override
  public boolean mightContainHash(long hash) {
    BitTable bits = first;
    return table.contains(
        bits != null
            ? bits.contains(Long.rotateLeft(hash, SWAP_HALVES))
            : table.fixed.contains(hash),
        hash);
  }

  @Override
  protected void lookUp(Batch batch) {
    table.contains(batch);
  }

  @Override
  public boolean addHash(long hash) {
    return table.add(hash);
  }

  @Override
  protected int insert(Batch batch) {
    return table.add(batch);
  }

  @Override
  protected long maxKeysForSortedInsert() {
    return table.maxKeysForSortedInsert();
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
  protected Health tableHealth() {
    return table.health(outline());
  }

  @Override
  public boolean grows() {
    return true;
  }

  @Override
  protected Section section() {
    return section(table.sections(false), table.fpp, rotation);
  }

  @Override
  public Section outline() {
    return section(table.sections(true), table.fpp, rotation);
  }

  private static Section section(List<Section> tables, double fpp, int rotation) {
    long rate = Double.doubleToLongBits(fpp);
    return rotation == 0
        ? Section.of(NAME, tables, rate, GrowingTable.GROWS)
        : Section.of(NAME, tables, rate, GrowingTable.GROWS, rotation);
  }
}
