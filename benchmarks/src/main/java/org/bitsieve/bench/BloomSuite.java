package org.bitsieve.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The default Bloom filter against its peers, at 1%. */
final class BloomSuite {
  private static final List<String> SHARED = List.of("bloom", "bloom-single", "guava");
  private static final List<String> UNSHARED = List.of("spark", "datasketches", "fastfilter");

  private final Map<String, Double> query = new HashMap<>();
  private final Map<String, Double> add = new HashMap<>();

  private BloomSuite() {}

  /** 10^8 longs on one thread. */
  static void targets() throws Exception {
    BloomSuite suite = new BloomSuite();
    Table table = new Table("", "add, ns", "query, ns", "rate, %", "bits a key");
    for (String name :
        List.of(
            "bloom",
            "bloom-vector",
            "bloom-mapped",
            "bloom-single",
            "classic",
            "guava",
            "spark",
            "datasketches",
            "fastfilter",
            "floor")) {
      Trial trial = new Trial(name, 100_000_000, 0.01, false, 1);
      Trial.Query query = trial.query();
      double add = name.endsWith("-mapped") ? Double.NaN : trial.add();
      suite.query.put(name, query.nanos());
      suite.add.put(name, add);
      table.row(name, add, query.nanos(), 100 * query.rate(), query.bitsPerKey());
    }
    suite.compare();
  }

  private void compare() {
    Table targets = Table.ofTargets();
    targets.atLeast("Batch query, times Guava's speed", 10, ratio(query, "guava", "bloom"));
    targets.atLeast("Batch query, times FastFilter's", 1.5, ratio(query, "fastfilter", "bloom"));
    targets.atMost("Batch query, times the floor's time", 1.7, ratio(query, "bloom", "floor"));
    targets.atLeast("Single query, times Guava's speed", 5, ratio(query, "guava", "bloom-single"));
    targets.atLeast(
        "Single query, times FastFilter's", 1, ratio(query, "fastfilter", "bloom-single"));
    targets.atLeast("Batch add, times Guava's speed", 12, ratio(add, "guava", "bloom"));
    targets.atLeast("Single add, times Guava's speed", 5, ratio(add, "guava", "bloom-single"));
    targets.atMost(
        "Mapped batch query, times the heap's time", 1.7, ratio(query, "bloom-mapped", "bloom"));
  }

  private static double ratio(Map<String, Double> nanos, String slow, String fast) {
    return Objects.requireNonNull(nanos.get(slow)) / Objects.requireNonNull(nanos.get(fast));
  }

  /**
   * The other sizes, keys and thread counts. Filters that are not thread-safe add on one thread.
   */
  static void grid() throws Exception {
    List<String> names = new ArrayList<>(SHARED);
    names.addAll(UNSHARED);
    Table table = new Table("Keys", "", "add", "add, 2 threads", "query", "query, 2 threads");
    for (int keys : new int[] {1_000_000, 100_000_000}) {
      for (boolean urls : new boolean[] {false, true}) {
        for (String name : names) {
          Trial one = new Trial(name, keys, 0.01, urls, 1);
          Trial two = new Trial(name, keys, 0.01, urls, 2);
          boolean inTargets = keys == 100_000_000 && !urls;
          table.row(
              "10^" + Math.round(Math.log10(keys)) + (urls ? " URLs" : " longs"),
              name,
              inTargets ? "above" : one.add(),
              SHARED.contains(name) ? two.add() : Double.NaN,
              inTargets ? "above" : one.query().nanos(),
              two.query().nanos());
        }
      }
    }
  }
}
