package org.bitsieve.bench.filters;

import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.fuse.FuseFilter;
import org.fastfilter.xor.XorFuse8;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Builds a fuse filter of 8-bit fingerprints from an array. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 1)
@Measurement(iterations = 5)
public class FuseBuildBenchmark {
  private final long[] keys = LongStream.range(0, FamilySuite.KEYS).map(Keys::id).toArray();
  private LongPredicate built = key -> false;

  @Benchmark
  public void ours() {
    built = FuseFilter.of(keys, FamilySuite.FUSE_FPP)::mightContain;
  }

  @Benchmark
  public void theirs() {
    built = XorFuse8.construct(keys)::mayContain;
  }

  @TearDown
  public void check() {
    Harness.check(LongStream.of(keys).allMatch(built), "a key is missing");
  }
}
