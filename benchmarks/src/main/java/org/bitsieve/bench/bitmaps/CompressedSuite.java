package org.bitsieve.bench.bitmaps;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.bitsieve.Bitsieve;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.bitmap.CompressedBitmap;
import org.bitsieve.filter.Filter;
import org.roaringbitmap.RoaringBitmap;

/** Single calls on a compressed bitmap of random 30-bit values, beside RoaringBitmap's. */
public final class CompressedSuite {
  private static final int PROBES = 250_000;
  private static final int ROUNDS = 9;

  private CompressedSuite() {}

  public static void run() throws Exception {
    System.out.printf(
        "%n%s%n", Job.java(CompressedSuite.class).env("JDK_JAVA_OPTIONS", "-Xms4g").output());
  }

  public static void main(String[] args) throws IOException {
    Table table = new Table("", "ns", "RoaringBitmap's ns", "times its speed");
    for (int count : List.of(1_000_000, 20_000_000)) {
      SplittableRandom random = new SplittableRandom(1);
      int[] values = random.ints(count, 0, 1 << 30).toArray();
      int[] probes =
          random
              .ints(PROBES, 0, 1 << 30)
              .map(other -> other % 2 == 0 ? other : values[other % count])
              .toArray();
      CompressedBitmap[] ours = new CompressedBitmap[1];
      RoaringBitmap[] theirs = new RoaringBitmap[1];
      int fills = count > 1_000_000 ? 1 : ROUNDS;
      double add =
          median(
              fills,
              count,
              () -> {
                ours[0] = CompressedBitmap.create();
                for (int value : values) {
                  ours[0].add(value);
                }
              });
      double theirAdd =
          median(
              fills,
              count,
              () -> {
                theirs[0] = new RoaringBitmap();
                for (int value : values) {
                  theirs[0].add(value);
                }
              });
      table.row("%,d values: add".formatted(count), add, theirAdd, theirAdd / add);
      boolean[] expected = new boolean[PROBES];
      double theirLookup =
          median(
              ROUNDS,
              PROBES,
              () -> {
                for (int i = 0; i < PROBES; i++) {
                  expected[i] = theirs[0].contains(probes[i]);
                }
              });
      for (String form : List.of("after adds", "loaded")) {
        Filter set = form.equals("loaded") ? Bitsieve.fromBytes(ours[0].toByteArray()) : ours[0];
        boolean[] answers = new boolean[PROBES];
        double lookup =
            median(
                ROUNDS,
                PROBES,
                () -> {
                  for (int i = 0; i < PROBES; i++) {
                    answers[i] = set.mightContain(probes[i]);
                  }
                });
        Harness.check(Arrays.equals(answers, expected), "the bitmaps differ");
        table.row(
            "%,d values: lookup, %s".formatted(count, form),
            lookup,
            theirLookup,
            theirLookup / lookup);
      }
    }
  }

  private static double median(int rounds, int calls, Runnable round) {
    long[] nanos = new long[rounds];
    for (int i = 0; i < rounds; i++) {
      long start = System.nanoTime();
      round.run();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    return (double) nanos[rounds / 2] / calls;
  }
}
