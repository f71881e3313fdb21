package org.bitsieve.bench.spark;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.SparkSession;
import org.bitsieve.Bitsieve;
import org.bitsieve.spark.ShardedFilters;
import org.bitsieve.spark.SparkFilters;

/**
 * Builds filters of 10^8 rows in local mode. Prints the median seconds and the rate of each way.
 */
public final class SparkBuild {
  private static final long ROWS = 100_000_000;
  private static final int RUNS = 3;

  private interface Way {
    LongPredicate build(int run) throws IOException;
  }

  private SparkBuild() {}

  /** The argument is an empty folder. */
  public static void main(String[] args) throws IOException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[*]")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "ERROR")
            // Spark would otherwise cap its filter at 4 million keys and 8 MiB, without a word.
            .config("spark.sql.optimizer.runtime.bloomFilter.maxNumItems", ROWS)
            .config("spark.sql.optimizer.runtime.bloomFilter.maxNumBits", 16 * ROWS)
            .getOrCreate();
    Dataset<Long> ids = spark.range(ROWS);
    time(run -> SparkFilters.build(ids, col("id"), ROWS, 0.01)::mightContain);
    time(run -> ids.stat().bloomFilter("id", ROWS, 0.01)::mightContainLong);
    time(
        run -> {
          Path folder = Path.of(args[0], "shards" + run);
          ShardedFilters.build(ids, col("id"), ROWS, 0.01, 8, folder.toString());
          return Bitsieve.open(folder)::mightContain;
        });
    spark.stop();
  }

  private static void time(Way way) throws IOException {
    double[] seconds = new double[RUNS];
    LongPredicate filter = id -> false;
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      filter = way.build(run);
      seconds[run] = (System.nanoTime() - start) / 1e9;
    }
    if (!LongStream.range(0, ROWS).parallel().allMatch(filter)) {
      throw new AssertionError("wrong answer: a key is missing");
    }
    Arrays.sort(seconds);
    System.out.println(
        seconds[RUNS / 2] + " " + LongStream.range(-5_000_000, 0).filter(filter).count() / 5e6);
  }
}
