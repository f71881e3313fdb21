package org.bitsieve.bench.filters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.Need;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.MutableFilter;

/**
 * Uses every kind and layout, on the heap and mapped, singly and in batches. The compiler has then
 * seen them all at each call site that the library's kinds share.
 */
final class OtherKinds {
  private static final int KEYS = 100_000;
  private static final int ROUNDS = 5;

  private OtherKinds() {}

  static void use() throws IOException {
    long[] keys = LongStream.range(0, KEYS).map(i -> Keys.id(i) >>> 40).toArray();
    Path file = Harness.DIR.resolve("other.sieve");
    for (int round = 0; round < ROUNDS; round++) {
      for (Kind kind : Kind.values()) {
        for (double fpp : new double[] {0.01, 1e-5}) {
          Filter filter = fill(Ours.spec(kind, KEYS, fpp), keys);
          filter.save(file);
          ask(filter, keys);
          ask(Bitsieve.open(file), keys);
        }
      }
    }
    Files.delete(file);
  }

  private static Filter fill(FilterSpec spec, long[] keys) throws IOException {
    boolean takesAdds =
        spec.kind().abilities().contains(Need.ADDS)
            && spec.kind() != Kind.BITMAP
            && spec.kind() != Kind.EXACT;
    try (FilterBuilder<?> builder = spec.builder()) {
      builder.add(takesAdds ? Arrays.copyOf(keys, KEYS / 2) : keys);
      Filter filter = builder.finish();
      for (int i = KEYS / 2; takesAdds && i < KEYS; i++) {
        ((MutableFilter) filter).add(keys[i]);
      }
      return filter;
    }
  }

  private static void ask(Filter filter, long[] keys) {
    boolean[] answers = new boolean[KEYS];
    filter.mightContain(keys, answers);
    for (int i = 0; i < KEYS; i++) {
      Harness.check(answers[i] && filter.mightContain(keys[i]), "another kind denied a key");
      filter.mightContain(~keys[i]);
    }
  }
}
