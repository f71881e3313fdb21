package org.bitsieve.bench;

import static org.bitsieve.bench.FilterBenchmark.STEP;

import java.io.IOException;
import java.nio.file.Files;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.util.Statistics;

/**
 * One setting of {@link FilterBenchmark}, run in a JVM of its own with default flags but for the
 * heap. A name that ends in {@code -vector} gets the Vector API's module.
 */
record Trial(String name, int keys, double fpp, boolean urls, int threads) {
  /** The median nanoseconds a key, of wall-clock time, with what the filter's answers showed. */
  record Query(double nanos, double rate, double bitsPerKey) {}

  Query query() throws RunnerException, IOException {
    double nanos = run("query", 30).getPercentile(50) / STEP;
    String[] found = Files.readString(Bench.DIR.resolve(FilterBenchmark.FINDINGS)).split(" ", -1);
    return new Query(nanos, Double.parseDouble(found[0]), Double.parseDouble(found[1]));
  }

  /** Returns the mean nanoseconds a key, of wall-clock time, over the filling of the filter. */
  double add() throws RunnerException {
    return run("add", Math.max(20, keys / STEP)).getMean() / STEP;
  }

  private Statistics run(String method, int iterations) throws RunnerException {
    ChainedOptionsBuilder options =
        Jmh.options(FilterBenchmark.class, method, name.endsWith("-vector"))
            .param("name", name)
            .param("keys", Integer.toString(keys))
            .param("fpp", Double.toString(fpp))
            .param("urls", Boolean.toString(urls))
            .threads(threads)
            .warmupIterations(name.endsWith("-vector") ? 30 : 10)
            .measurementIterations(iterations);
    return new Runner(options.build()).runSingle().getPrimaryResult().getStatistics();
  }
}
