package org.bitsieve.bench.harness;

import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** What every JMH run shares. JMH's own log of the last run is {@code jmh.log}. */
public final class Jmh {
  private Jmh() {}

  public static ChainedOptionsBuilder options(Class<?> benchmark, String method) {
    return new OptionsBuilder()
        .include(benchmark.getName() + "." + method + "$")
        .forks(1)
        .jvmArgs("-Xms4g", "-Xmx4g", "-XX:+AlwaysPreTouch", "-Dbench.dir=" + Harness.DIR)
        .shouldFailOnError(true)
        .output(Harness.DIR.resolve("jmh.log").toString());
  }

  /** Runs a benchmark that carries its own settings, and returns its median time. */
  public static double median(Class<?> benchmark, String method) throws RunnerException {
    return median(options(benchmark, method));
  }

  public static double median(ChainedOptionsBuilder options) throws RunnerException {
    return new Runner(options.build())
        .runSingle()
        .getPrimaryResult()
        .getStatistics()
        .getPercentile(50);
  }
}
