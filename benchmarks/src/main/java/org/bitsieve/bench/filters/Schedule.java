package org.bitsieve.bench.filters;

import java.util.ArrayList;
import java.util.List;

/**
 * The iterations of a {@link FilterBenchmark}: adds, then queries, on one thread and two by turns.
 */
final class Schedule {
  /** The first steps warm up on a filter of their own. */
  static final int WARM_UP = 16;

  record Step(boolean adds, int threads) {}

  private Schedule() {}

  static List<Step> of(String name, int keys) {
    // A cuckoo filter's last adds cost the most, and a growing one's vary, so one thread must make
    // them all.
    int addThreads =
        Contender.isThreadSafe(name) && !name.startsWith("cuckoo") && !name.contains("-grown")
            ? 2
            : 1;
    List<Step> steps = new ArrayList<>();
    append(steps, WARM_UP / 2, true, addThreads);
    append(steps, WARM_UP / 2, false, 2);
    append(steps, Math.max(20, keys / FilterBenchmark.STEP), true, addThreads);
    append(steps, 30, false, 2);
    return steps;
  }

  private static void append(List<Step> steps, int count, boolean adds, int mostThreads) {
    for (int i = 0; i < count; i++) {
      steps.add(new Step(adds, 1 + i % mostThreads));
    }
  }
}
