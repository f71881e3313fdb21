package org.bitsieve.spark;

import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/** How many tasks can run at once. Spark's own figure is 2 until the executors have arrived. */
final class Cores {
  /** Each task of a build ships a whole table, so more than this would gain nothing. */
  private static final int MAX_ON_DEMAND = 64;

  private Cores() {}

  static int of(SparkContext spark) {
    if (spark.isLocal()) {
      return spark.defaultParallelism();
    }
    // A job of one task waits for the first executors.
    JavaSparkContext.fromSparkContext(spark).parallelize(List.of(0), 1).count();
    return Math.max(spark.defaultParallelism(), askedFor(spark.getConf()));
  }

  /** Returns the cores that the settings ask the cluster for. */
  static int askedFor(SparkConf settings) {
    if (settings.contains("spark.default.parallelism")) {
      return 0;
    }
    long each = settings.getInt("spark.executor.cores", 1);
    long fixed = each * settings.getInt("spark.executor.instances", 0);
    long onDemand =
        settings.getBoolean("spark.dynamicAllocation.enabled", false)
            ? each * settings.getInt("spark.dynamicAllocation.maxExecutors", MAX_ON_DEMAND)
            : 0;
    return (int)
        settings.getLong("spark.cores.max", Math.max(fixed, Math.min(onDemand, MAX_ON_DEMAND)));
  }
}
