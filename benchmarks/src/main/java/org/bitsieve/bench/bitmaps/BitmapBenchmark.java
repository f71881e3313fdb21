package org.bitsieve.bench.bitmaps;

import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bitmap.DenseBitmap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/** Bulk operations on ranges of 10^9, ours beside {@link BitSet}'s. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 30)
@Measurement(iterations = 51)
public class BitmapBenchmark {
  private static final int RANGE = 1_000_000_000;

  private final DenseBitmap[] ours = {
    DenseBitmap.create(0, RANGE - 1), DenseBitmap.create(0, RANGE - 1)
  };
  private final BitSet[] theirs = {new BitSet(RANGE), new BitSet(RANGE)};

  @Setup
  public void fill() {
    SplittableRandom random = new SplittableRandom(1);
    for (int set = 0; set < 2; set++) {
      // The last value is in both, or BitSet would shorten itself.
      for (int value = RANGE - 1; value >= 0; value -= 1 + random.nextInt(200)) {
        ours[set].add(value);
        theirs[set].set(value);
      }
    }
  }

  @Benchmark
  public void ourAnd() {
    ours[0].and(ours[1]);
  }

  @Benchmark
  public void theirAnd() {
    theirs[0].and(theirs[1]);
  }

  @Benchmark
  public void ourOr() {
    ours[0].or(ours[1]);
  }

  @Benchmark
  public void theirOr() {
    theirs[0].or(theirs[1]);
  }

  @Benchmark
  public long ourCount() {
    return ours[0].count();
  }

  @Benchmark
  public long theirCount() {
    return theirs[0].cardinality();
  }

  /** The operations change nothing the second time, so the side that was not timed catches up. */
  @TearDown
  public void check(BenchmarkParams run) {
    if (run.getBenchmark().endsWith("And")) {
      ourAnd();
      theirAnd();
    } else if (run.getBenchmark().endsWith("Or")) {
      ourOr();
      theirOr();
    }
    Harness.check(
        ourCount() == theirCount() && theirs[0].stream().allMatch(ours[0]::get), "the sets differ");
  }
}
