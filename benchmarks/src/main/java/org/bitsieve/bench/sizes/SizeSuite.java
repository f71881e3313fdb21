package org.bitsieve.bench.sizes;

import java.io.IOException;
import java.util.stream.LongStream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableFilter;

/** File sizes, as multiples of the classic formula. */
public final class SizeSuite {
  private SizeSuite() {}

  public static void run() throws IOException {
    double worst = 0;
    for (long keys = 100_000; keys <= 10_000_000_000L; keys *= 10) {
      for (int step = 0; step <= 200; step++) {
        double fpp = 0.05 * Math.pow(1e-6 / 0.05, step / 200.0);
        worst = Math.max(worst, overClassic(BloomFilter.plan(keys, fpp).bytes(), keys, fpp));
      }
    }
    Table table = new Table("", "Size");
    table.row("`bloom`, the worst of 10^5 to 10^10 keys at 5% to 10^-6", worst);
    long fresh = built(1_000_000).health().bytes();
    table.row("A default build of 10^6 keys", overClassic(fresh, 1_000_000, 0.01));

    MutableFilter growing = ScalableBloomFilter.create(1000, 0.01);
    double most = 0;
    for (long keys = 0, more; keys < 100_000_000; keys += more) {
      more = 1 + keys / 500;
      growing.addAll(LongStream.range(keys, keys + more).toArray());
      most = keys < 100_000 ? 0 : Math.max(most, 8.0 * growing.health().bytes() / (keys + more));
    }
    table.row("Grown from 1,000 keys, the worst from 10^5 to 10^8, in bits per key", most);
  }

  private static MutableFilter built(int keys) throws IOException {
    try (FilterBuilder<?> builder = FilterSpec.of(Kind.SCALABLE).builder()) {
      builder.add(LongStream.range(0, keys).toArray());
      return (MutableFilter) builder.finish();
    }
  }

  private static double overClassic(long bytes, long keys, double fpp) {
    return 8.0 * bytes / (-keys * Math.log(fpp) / Math.pow(Math.log(2), 2));
  }
}
