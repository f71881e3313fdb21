package org.bitsieve.internal.growing;

import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.bloom.Sizing;
import org.bitsieve.internal.container.ContainerWriter;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.filter.Batch;
import org.bitsieve.internal.filter.Outcome;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;

/** A table of fixed size and, once that has refused a key, one that expands. */
public final class GrowingTable {
  /*
   * Once it has grown, the fixed table takes only further copies of what it holds. So a writer that
   * does not find a key there, and gets it into the other table, is the only one to do so. And a key
   * that the fixed table matches was stored there, which makes it safe to remove.
   *
   * Most filters never grow, so the fixed table gets most of the rate and stays small.
   */
  private static final double FIRST_SHARE = 0.7;
  private static final double LATER_SHARE = 0.25;

  /**
   * Enough for the fastest Bloom layout to be no larger than the smallest is with the usual share.
   */
  private static final double FAST_SHARE = 0.78;

  /**
   * The part of its rate that a filter with the usual share can use. An expiring filter uses the
   * rest.
   */
  public static final double USED_SHARE = FIRST_SHARE + LATER_SHARE;

  /** Each of the {@link OldLayers} after the first left this much of the later share. */
  private static final double LEFT_BY_A_LAYER = 0.88;

  /** What a file says of a filter that grows. Release 0.1 stored a factor there. */
  public static final long GROWS = 2;

  public final FixedTable fixed;
  public final double fpp;
  private final boolean multiset;
  private final Workspace workspace;

  /** It is set once, after a fence, so that a lookup can read it plainly. */
  private @Nullable ExpandingTable grown;

  /** In a multiset, a key that is present gets a further copy. */
  public GrowingTable(FixedTable fixed, double fpp, boolean multiset, Workspace workspace) {
    this.fixed = fixed;
    this.fpp = fpp;
    this.multiset = multiset;
    this.workspace = workspace;
  }

  /** Returns the rate for the fixed table. */
  public static double firstRate(long capacity, double fpp) {
    return FIRST_SHARE * Rates.budget(capacity, fpp);
  }

  /**
   * Returns the fastest Bloom table to start with, or the smallest of those that leave some of the
   * rate unused.
   */
  public static Shape firstShape(long capacity, double fpp, boolean fastest) {
    return fastest
        ? Sizing.fastestPart(capacity, FAST_SHARE * Rates.budget(capacity, fpp))
        : Sizing.part(capacity, firstRate(capacity, fpp));
  }

  /** Reads the children of a filter's section, whose first parameter is its rate. */
  public static GrowingTable restore(
      Section filter,
      Function<Section, FixedTable> readFixed,
      boolean multiset,
      Workspace workspace) {
    List<Section> all = filter.children();
    boolean hasGrown = all.size() > 1 && all.get(all.size() - 1).type().equals(ExpandingTable.TYPE);
    List<FixedTable> layers =
        all.stream().limit(all.size() - (hasGrown ? 1 : 0)).map(readFixed).toList();
    filter.check(!layers.isEmpty(), "number of tables");
    GrowingTable table =
        new GrowingTable(
            layers.size() == 1 ? layers.get(0) : new OldLayers(layers),
            filter.rate(0),
            multiset,
            workspace);
    if (hasGrown) {
      table.grown =
          ExpandingTable.restore(
              all.get(layers.size()), /* shared= */ false, table.spareWorkspace());
    }
    return table;
  }

  /** For a caller that must then find all that the fixed table took before it grew. */
  private @Nullable ExpandingTable grown() {
    ExpandingTable table = grown;
    VarHandle.acquireFence();
    return table;
  }

  private Workspace spareWorkspace() {
    return workspace.without(fixed.health().bytes());
  }

  private int fixedLayers() {
    return fixed instanceof OldLayers old ? old.layers().size() : 1;
  }

  public int layerCount() {
    return fixedLayers() + (grown == null ? 0 : 1);
  }

  /**
   * Finishes a lookup, given the fixed table's answer. Each kind asks that table itself, so that it
   * has its own call to inline.
   */
  @SuppressWarnings("ShortCircuitBoolean") // A branch would keep the cache misses from overlapping.
  public boolean contains(boolean inFixed, long hash) {
    ExpandingTable table = grown;
    return table == null ? inFixed : inFixed | table.contains(hash);
  }

  public void contains(Batch batch) {
    fixed.contains(batch);
    ExpandingTable table = grown;
    if (table != null) {
      table.markContained(batch);
    }
  }

  /** Adds a key, and tells whether it was new. */
  public boolean add(long hash) {
    ExpandingTable table = grown();
    Outcome outcome = table == null || fixed.contains(hash) ? fixed.add(hash) : Outcome.REFUSED;
    if (outcome != Outcome.REFUSED) {
      return outcome == Outcome.NEW;
    }
    return (table != null ? table : grow()).add(hash, multiset);
  }

  /** Adds hashes in order, and returns how many it took. {@link #add(long)} takes the rest. */
  public int add(Batch batch) {
    ExpandingTable table = grown();
    if (table == null) {
      return fixed.add(batch);
    }
    table.prefetch(batch);
    fixed.contains(batch);
    for (int i = 0; i < batch.count; i++) {
      try {
        batch.answers[i] =
            batch.answers[i] ? add(batch.hashes[i]) : table.add(batch.hashes[i], multiset);
      } catch (FilterFullException e) {
        return i;
      }
    }
    return batch.count;
  }

  private synchronized ExpandingTable grow() {
    ExpandingTable table = grown;
    if (table == null) {
      Health first = fixed.health();
      long capacity = first.capacity();
      double share = LATER_SHARE * StrictMath.pow(LEFT_BY_A_LAYER, fixedLayers() - 1);
      double budget = fpp - Rates.floor((double) capacity);
      double rate = Math.min(share * budget, budget - first.fpp());
      if (rate <= Rates.floor(2)) {
        throw new FilterFullException(capacity, "it cannot grow further at this rate");
      }
      table = ExpandingTable.empty(rate, spareWorkspace());
      VarHandle.storeStoreFence();
      grown = table;
    }
    return table;
  }

  /** Removes a copy of a key from a multiset, and tells whether there was one. */
  public boolean remove(long hash) {
    if (fixed.contains(hash)) {
      fixed.remove(hash);
      return true;
    }
    ExpandingTable table = grown;
    return table != null && table.remove(hash);
  }

  public long count(long hash) {
    ExpandingTable table = grown;
    return fixed.count(hash) + (table == null ? 0 : table.count(hash));
  }

  public long maxKeysForSortedInsert() {
    return grown == null ? fixed.maxKeysForSortedInsert() : 0;
  }

  /** Returns the health of a filter whose file has this outline. */
  public Health health(Section outline) {
    ExpandingTable table = grown;
    Health first = fixed.health();
    // Once it has grown, the space that removals free in the fixed table is not used again.
    long capacity = table != null && multiset ? first.keys() : first.capacity();
    double rate = first.currentFpp() + Rates.floor((double) first.keys());
    Health health = new Health(first.keys(), capacity, ContainerWriter.size(outline), fpp, rate);
    return table == null ? health : sum(health, table.health());
  }

  static Health sum(Health a, Health b) {
    return new Health(
        a.keys() + b.keys(),
        a.capacity() + b.capacity(),
        a.bytes() + b.bytes(),
        a.fpp(),
        a.currentFpp() + b.currentFpp());
  }

  /** Returns the children of the filter's section. An outline has only the right size. */
  public List<Section> sections(boolean outline) {
    // The table that expands is read first: if it exists, the other takes no new key.
    Stream<Section> later = Stream.ofNullable(grown()).map(table -> table.section(outline));
    return Stream.concat(fixed.sections(outline).stream(), later).toList();
  }

  public GrowingTable copy() {
    ExpandingTable table = grown();
    GrowingTable copy = new GrowingTable(fixed.copy(), fpp, multiset, workspace);
    copy.grown = table == null ? null : table.copy();
    return copy;
  }
}
