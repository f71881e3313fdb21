package org.bitsieve.bench.sizes;

import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Jmh;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.bloom.BloomFilter;
import org.openjdk.jmh.runner.RunnerException;

/** The time and the heap that one of many tiny filters takes. */
public final class TinySuite {
  private static final int FILTERS = 500_000;

  private TinySuite() {}

  public static void run() throws RunnerException {
    Table table = new Table("100 keys", "ns to create", "Guava", "bytes of heap", "Guava");
    for (double fpp : new double[] {0.01, 0.0001}) {
      TinyBenchmark create = new TinyBenchmark();
      create.fpp = fpp;
      BloomFilter filter = (BloomFilter) create.ours();
      filter.addAll(LongStream.range(0, TinyBenchmark.KEYS).toArray());
      Harness.check(
          LongStream.range(0, TinyBenchmark.KEYS).allMatch(filter::mightContain),
          "a key is missing");
      table.row(
          100 * fpp + "%",
          nanos("ours", fpp),
          nanos("guava", fpp),
          heap(create::ours),
          heap(create::guava));
    }
  }

  private static double nanos(String method, double fpp) throws RunnerException {
    return Jmh.median(Jmh.options(TinyBenchmark.class, method).param("fpp", Double.toString(fpp)));
  }

  private static long heap(Supplier<Object> create) {
    Object[] kept = new Object[FILTERS];
    long before = usedHeap();
    Arrays.setAll(kept, i -> create.get());
    long after = usedHeap();
    Harness.check(Arrays.stream(kept).allMatch(Objects::nonNull), "a filter is missing");
    return Math.round((double) (after - before) / FILTERS);
  }

  private static long usedHeap() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
