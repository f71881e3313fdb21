package org.bitsieve.bench.bitmaps;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.bitsieve.Bitsieve;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Jmh;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.bitmap.DenseBitmap;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.store.Workspace;
import org.openjdk.jmh.runner.RunnerException;

/** Dense bitmaps: bulk operations, and one of ten billion integers. */
public final class BitmapSuite {
  private BitmapSuite() {}

  public static void run() throws RunnerException {
    Table table = new Table("", "ours, ms", "`BitSet`, ms", "times its speed");
    for (String operation : List.of("And", "Or", "Count")) {
      double ours = Jmh.median(BitmapBenchmark.class, "our" + operation);
      double theirs = Jmh.median(BitmapBenchmark.class, "their" + operation);
      table.row(operation.toLowerCase(Locale.ROOT), ours, theirs, theirs / ours);
    }
  }

  public static void huge() throws Exception {
    Path file = Harness.DIR.resolve("huge.sieve");
    Table table = new Table("", "seconds", "peak MB");
    table.cost("Build and save", Huge.job("build", file).time(1));
    table.cost("Reopen and check every value", Huge.job("check", file).time(1));
    Files.delete(file);
  }

  /**
   * Member {@code i} is {@code floor(i * 2^34 / 10^10)}, which reduces to {@code i * 2^24 / 5^10}.
   */
  static final class Huge {
    private static final long MEMBERS = 10_000_000_000L;
    private static final long RANGE = 1L << 34;
    private static final int PERIODS = 1 << 10;
    private static final int PERIOD_MEMBERS = (int) (MEMBERS / PERIODS);
    private static final int PERIOD_RANGE = (int) (RANGE / PERIODS);
    private static final int BATCH = 3125;

    static Job job(String step, Path file) {
      return Job.java(Huge.class, step, file).env("JDK_JAVA_OPTIONS", "-Xmx2300m -Xmn32m");
    }

    private static long member(int period, long i) {
      return (long) period * PERIOD_RANGE + i * PERIOD_RANGE / PERIOD_MEMBERS;
    }

    public static void main(String[] args) throws IOException {
      Path file = Path.of(args[1]);
      boolean building = args[0].equals("build");
      DenseBitmap set =
          building
              ? DenseBitmap.create(0, RANGE - 1, Workspace.defaults().withMemory(RANGE / 8))
              : (DenseBitmap) Bitsieve.open(file);
      Parallel.forEach(
          PERIODS,
          building ? 1 : Parallel.cores(),
          period -> {
            if (building) {
              fill(set, period);
            } else {
              check(set, period);
            }
          });
      Harness.check(set.count() == MEMBERS, "the count is " + set.count());
      if (building) {
        set.save(file);
      }
    }

    private static void fill(DenseBitmap set, int period) {
      long[] values = new long[BATCH];
      boolean[] isNew = new boolean[BATCH];
      for (int from = 0; from < PERIOD_MEMBERS; from += BATCH) {
        for (int i = 0; i < BATCH; i++) {
          values[i] = member(period, from + i);
        }
        set.add(values, isNew);
      }
    }

    private static void check(DenseBitmap set, int period) {
      long next = 0;
      for (long value = member(period, 0); value < member(period + 1, 0); value++) {
        boolean expected = value == member(period, next);
        next += expected ? 1 : 0;
        Harness.check(set.get(value) == expected, "a value of the huge bitmap");
      }
    }
  }
}
