package org.bitsieve.bench.sizes;

import com.google.common.hash.Funnels;
import java.util.concurrent.TimeUnit;
import org.bitsieve.bloom.BloomFilter;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Creates an empty filter for 100 keys. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class TinyBenchmark {
  static final int KEYS = 100;

  @Param("0.01")
  public double fpp;

  @Benchmark
  public Object ours() {
    return BloomFilter.create(KEYS, fpp);
  }

  @Benchmark
  public Object guava() {
    return com.google.common.hash.BloomFilter.create(Funnels.longFunnel(), KEYS, fpp);
  }
}
