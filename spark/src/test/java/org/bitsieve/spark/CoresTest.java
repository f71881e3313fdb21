package org.bitsieve.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.spark.SparkConf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoresTest {
  @ParameterizedTest
  @CsvSource({
    "executor.cores=4, 0",
    "executor.cores=4 executor.instances=50, 200",
    "cores.max=12 executor.instances=50, 12",
    "dynamicAllocation.enabled=true, 64",
    "dynamicAllocation.enabled=true dynamicAllocation.maxExecutors=3 executor.cores=2, 6",
    "default.parallelism=3 executor.instances=50, 0"
  })
  void countsTheCoresThatAreStillToCome(String settings, int cores) {
    SparkConf conf = new SparkConf(false);
    for (String setting : settings.split(" ", -1)) {
      String[] parts = setting.split("=", -1);
      conf.set("spark." + parts[0], parts[1]);
    }
    assertThat(Cores.askedFor(conf)).isEqualTo(cores);
  }
}
