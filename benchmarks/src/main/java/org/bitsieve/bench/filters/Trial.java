package org.bitsieve.bench.filters;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Jmh;
import org.bitsieve.bench.harness.Keys;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;

/**
 * What one run of {@link FilterBenchmark} found. Times are the median wall-clock nanoseconds a key,
 * on one thread and on two.
 */
record Trial(
    double add, double addOnTwo, double query, double queryOnTwo, double rate, double bitsPerKey) {

  /** Runs in a JVM of its own. */
  static Trial run(String name, int keys, double fpp, Keys.Type type)
      throws RunnerException, IOException {
    List<Schedule.Step> schedule = Schedule.of(name, keys);
    Options options =
        Jmh.options(FilterBenchmark.class, "step")
            .param("name", name)
            .param("keys", Integer.toString(keys))
            .param("fpp", Double.toString(fpp))
            .param("type", type.name())
            .warmupIterations(Schedule.WARM_UP)
            .measurementIterations(schedule.size() - Schedule.WARM_UP)
            .build();
    Map<Schedule.Step, List<Double>> times = new HashMap<>();
    int step = Schedule.WARM_UP;
    for (IterationResult result :
        new Runner(options).runSingle().getAggregatedResult().getIterationResults()) {
      times
          .computeIfAbsent(schedule.get(step++), any -> new ArrayList<>())
          .add(result.getPrimaryResult().getScore() / FilterBenchmark.STEP);
    }
    String[] found = Files.readString(Harness.DIR.resolve(FilterBenchmark.FINDINGS)).split(" ", -1);
    return new Trial(
        typical(name, times, true, 1),
        typical(name, times, true, 2),
        typical(name, times, false, 1),
        typical(name, times, false, 2),
        Double.parseDouble(found[0]),
        Double.parseDouble(found[1]));
  }

  /**
   * The adds of a cuckoo or growing filter vary as it fills, so they are averaged; a fuse filter
   * has none.
   */
  private static double typical(
      String name, Map<Schedule.Step, List<Double>> times, boolean adds, int threads) {
    List<Double> all = times.get(new Schedule.Step(adds, threads));
    if (all == null || (adds && name.contains("fuse"))) {
      return Double.NaN;
    }
    return adds && (name.contains("cuckoo") || name.contains("-grown"))
        ? all.stream().mapToDouble(Double::doubleValue).sum() / all.size()
        : all.stream().sorted().toList().get(all.size() / 2);
  }
}
