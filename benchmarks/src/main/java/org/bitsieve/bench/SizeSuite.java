package org.bitsieve.bench;

import java.io.IOException;
import java.util.stream.LongStream;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MutableFilter;

/** File sizes, as multiples of the classic formula. */
final class SizeSuite {
  private SizeSuite() {}

  static void run() throws IOException {
    double worst = 0;
    for (long keys = 100_000; keys <= 10_000_000_000L; keys *= 10) {
      for (int step = 0; step <= 200; step++) {
        double fpp = 0.05 * Math.pow(1e-6 / 0.05, step / 200.0);
        worst = Math.max(worst, overClassic(BloomFilter.plan(keys, fpp).bytes(), keys, fpp));
      }
    }
    Table targets = Table.ofTargets();
    targets.atMost("`bloom`, worst of 10^5 to 10^10 keys at 5% to 10^-6", 1.12, worst);
    long fresh = built(1_000_000).health().bytes();
    targets.atMost("Default build of 10^6 keys", 1.2, overClassic(fresh, 1_000_000, 0.01));

    MutableFilter growing = built(2000);
    double grown = 0;
    for (long keys = 2000; keys < 2000 * 10_000L; ) {
      long capacity = growing.health().capacity();
      long[] more = LongStream.range(keys, capacity).toArray();
      growing.add(more, new boolean[more.length]);
      keys = capacity;
      Health full = growing.health();
      grown = Math.max(grown, overClassic(full.bytes(), keys, 0.01));
      while (keys < 2000 * 10_000L && growing.health().capacity() == capacity) {
        long[] few = LongStream.range(keys, keys + 1 + capacity / 100).toArray();
        growing.add(few, new boolean[few.length]);
        keys += few.length;
      }
    }
    targets.atMost("Default build of 2,000 keys, worst full layer up to 10,000-fold", 2.3, grown);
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
