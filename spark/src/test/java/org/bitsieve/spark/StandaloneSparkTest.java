package org.bitsieve.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.SparkCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class StandaloneSparkTest extends SparkContract {
  private SparkCluster cluster;

  @Override
  SparkSession.Builder configure(SparkSession.Builder builder, Path scratch) throws IOException {
    cluster = new SparkCluster(scratch);
    return builder
        .master(cluster.url())
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.executor.memory", "600m")
        .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
        .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
        .config("spark.scheduler.minRegisteredResourcesRatio", 1.0)
        .config("spark.cores.max", 2);
  }

  @Test
  void runsOnTwoExecutorsBesidesTheDriver() throws IOException {
    Programs.await(
        "executors", () -> spark.sparkContext().statusTracker().getExecutorInfos().length > 2);

    assertThat(spark.sparkContext().statusTracker().getExecutorInfos()).hasSize(3);
  }

  @AfterAll
  @Override
  void stop() {
    super.stop();
    if (cluster != null) {
      cluster.close();
    }
  }
}
