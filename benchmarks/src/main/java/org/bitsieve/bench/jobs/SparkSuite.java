package org.bitsieve.bench.jobs;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Table;

/** Runs the Spark benchmark, which has a class path of its own. */
public final class SparkSuite {
  private SparkSuite() {}

  public static void run() throws Exception {
    Path built = Path.of("benchmarks/spark/target");
    String classPath =
        built.resolve("classes")
            + File.pathSeparator
            + Files.readString(built.resolve("classpath"));
    Path scratch = Files.createTempDirectory(Harness.DIR, "spark");
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    Job job =
        new Job(
            java,
            "-Xmx8g",
            "@spark/jvm.options",
            "-cp",
            classPath,
            "org.bitsieve.bench.spark.SparkBuild",
            scratch);
    List<String[]> results =
        job.env("SPARK_LOCAL_IP", "127.0.0.1")
            .output()
            .lines()
            .map(line -> line.split(" ", -1))
            .toList();
    new Job("rm", "-r", scratch).time(1);

    List<String> names =
        List.of(
            "`SparkFilters.build`", "`df.stat().bloomFilter`", "`ShardedFilters.build`, 8 shards");
    Table table = new Table("10^8 rows at 1%", "seconds", "rate, %", "times Spark's speed");
    double sparkSeconds = Double.parseDouble(results.get(1)[0]);
    for (int i = 0; i < names.size(); i++) {
      double seconds = Double.parseDouble(results.get(i)[0]);
      double rate = Double.parseDouble(results.get(i)[1]);
      table.row(names.get(i), seconds, 100 * rate, i == 1 ? "-" : sparkSeconds / seconds);
    }
  }
}
