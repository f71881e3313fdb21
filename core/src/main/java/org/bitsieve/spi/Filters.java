package org.bitsieve.spi;

import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.bitsieve.composite.CompositeKinds;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.filter.MutableHashFilter;
import org.bitsieve.internal.base.HeapCost;
import org.bitsieve.internal.base.OneUse;
import org.bitsieve.internal.bloom.Shape;
import org.bitsieve.internal.container.Section;
import org.bitsieve.internal.container.Words;
import org.bitsieve.internal.disk.MeteredWorkspace;
import org.bitsieve.internal.filter.AbstractHashFilter;
import org.bitsieve.internal.filter.Rates;
import org.bitsieve.internal.filter.TrustedClock;
import org.bitsieve.internal.filter.UngrownMerge;
import org.bitsieve.internal.growing.GrowingTable;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/** Rate limits, metered memory and merging, for the modules that wrap or serve filters. */
public final class Filters {
  private Filters() {}

  /** Refuses a capacity and a rate that no filter of 64-bit hashes can meet. */
  public static void checkRate(long capacity, double fpp) {
    Rates.budget(capacity, fpp);
  }

  /** Returns the chance that an absent key has the same 64-bit hash as one of so many keys. */
  public static double lowestRate(long keys) {
    return Rates.floor((double) keys);
  }

  /**
   * Returns a workspace that reports each table's bytes before it is allocated. The meter may throw
   * to refuse it, and the filter then keeps the keys it had. A table that expires is reported as a
   * negative size.
   */
  public static Workspace meteredWorkspace(Path tempDir, LongConsumer meter) {
    return new MeteredWorkspace(Long.MAX_VALUE, tempDir, meter);
  }

  /** Gives the bytes of each table of a bloom, scalable, cuckoo or expiring filter. */
  public static void forEachTable(Filter filter, LongConsumer bytes) {
    forEachTable(((AbstractHashFilter) filter).outline(), bytes);
  }

  private static void forEachTable(Section section, LongConsumer bytes) {
    if (section.content().length() > 0) {
      bytes.accept(section.content().length() * Long.BYTES);
    }
    section.children().forEach(child -> forEachTable(child, bytes));
  }

  /** Returns a clock that an expiring filter trusts as it does the system's. */
  public static InstantSource trusted(InstantSource clock) {
    return new TrustedClock(clock);
  }

  /**
   * Returns an empty scalable filter whose first table is the same in every release, so that it
   * merges with stored ones.
   *
   * @param rotates false only for a record in the log of release 0.1
   */
  public static MutableHashFilter mergeableScalable(
      long capacity, double fpp, KeyHasher hasher, boolean rotates, Workspace workspace) {
    Shape shape = GrowingTable.firstShape(capacity, fpp, /* fastest= */ false);
    List<Section> tables =
        List.of(shape.section(Words.allocate(shape.layout().words(), workspace), 0));
    long[] params = {Double.doubleToLongBits(fpp), GrowingTable.GROWS, Integer.SIZE};
    Section filter = Section.of("scalable", tables, Arrays.copyOf(params, rotates ? 3 : 2));
    return (MutableHashFilter) CompositeKinds.scalable().reader().read(filter, hasher, workspace);
  }

  /** Returns what an array of so many bytes takes of the heap. */
  public static long heapCost(long bytes) {
    return HeapCost.ofArray(bytes);
  }

  /** Merges two filters that were created alike and have not grown, or changes nothing. */
  public static void mergeUngrown(ScalableBloomFilter into, Filter other) {
    ((UngrownMerge) into).mergeUngrown(other);
  }

  /** Returns a builder that adds straight to a filter, for one that has no faster way. */
  public static <F extends MutableFilter> FilterBuilder<F> adder(F filter) {
    OneUse use = new OneUse();
    return new FilterBuilder<>() {
      @Override
      public void add(ByteSlices keys) {
        use.check();
        filter.add(keys, new boolean[keys.size()]);
      }

      @Override
      public void add(long[] keys) {
        use.check();
        filter.add(keys, new boolean[keys.length]);
      }

      @Override
      public F finish() {
        use.finish();
        return filter;
      }

      @Override
      public void close() {
        use.close();
      }
    };
  }
}
