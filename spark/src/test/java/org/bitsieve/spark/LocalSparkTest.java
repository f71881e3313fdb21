package org.bitsieve.spark;

import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

class LocalSparkTest extends SparkContract {
  @Override
  SparkSession.Builder configure(SparkSession.Builder builder, Path scratch) {
    return builder.master("local[2,3]");
  }
}
