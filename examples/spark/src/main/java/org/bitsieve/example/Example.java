package org.bitsieve.example;

import static org.apache.spark.sql.functions.col;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.bitsieve.Bitsieve;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.spark.BroadcastFilter;
import org.bitsieve.spark.ShardedFilters;
import org.bitsieve.spark.SparkFilters;

/**
 * Finds the events of 100,000 customers among a million, in three ways. The argument is a scratch
 * folder.
 */
public final class Example {
  private Example() {}

  public static void main(String[] args) throws IOException {
    SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.log.level", "WARN")
            .getOrCreate();
    Dataset<Row> customers = spark.range(100_000).selectExpr("concat('user-', id * 10) as name");
    Dataset<Row> events = spark.range(1_000_000).selectExpr("concat('user-', id) as name", "id");

    BloomFilter filter = SparkFilters.build(customers, col("name"), 100_000, 0.01);
    BroadcastFilter.of(spark, filter).register("is_customer");
    check("a SQL function", events.filter("is_customer(name)"));

    Dataset<Row> fewer = SparkFilters.prefilter(events, col("name"), customers, col("name"), 0.01);
    check("a pre-filter", fewer);
    require(fewer.join(customers, "name").count() == 100_000, "the join lost rows");

    Path folder = Path.of(args[0], "customers");
    ShardedFilters.build(customers, col("name"), 100_000, 0.01, 4, folder.toString());
    check(
        "shards",
        ShardedFilters.mightContain(events, col("name"), folder.toString(), "maybe")
            .filter("maybe"));
    require(Bitsieve.open(folder).mightContain("user-420"), "the shards lack a customer");
    spark.stop();
  }

  /** Every tenth event is a customer's; of the other 900,000, about 1% may pass. */
  private static void check(String way, Dataset<Row> kept) {
    long matches = kept.filter("id % 10 = 0").count();
    long others = kept.count() - matches;
    System.out.printf("%s kept %,d matches and %,d other rows%n", way, matches, others);
    require(matches == 100_000 && others < 9600, way + " gave a wrong result");
  }

  private static void require(boolean right, String otherwise) {
    if (!right) {
      System.err.println(otherwise);
      System.exit(1);
    }
  }
}
