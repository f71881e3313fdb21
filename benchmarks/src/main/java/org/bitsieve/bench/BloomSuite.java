package org.bitsieve.bench;

import java.util.List;
import java.util.Optional;

/** The default Bloom filter against its peers, at 1%. */
final class BloomSuite {
  private static final double FPP = 0.01;

  private BloomSuite() {}

  static void targets() throws Exception {
    Trials trials = new Trials("10^8 longs", 100_000_000, Keys.Type.LONGS);
    Trial batch = trials.run("bloom", FPP);
    Trial single = trials.run("bloom-single", FPP);
    Trial mapped = trials.run("bloom-mapped", FPP);
    for (String name : List.of("bloom-vector", "scalable", "scalable-vector", "classic")) {
      trials.run(name, FPP);
    }
    Trial guava = trials.run("guava", FPP);
    trials.run("spark", FPP);
    trials.run("datasketches", FPP);
    Trial fastFilter = trials.run("fastfilter", FPP);
    Optional<Boost> boost = Boost.run(100_000_000, FPP);
    if (boost.isPresent()) {
      trials.show("boost", boost.get().bulk());
      trials.show("boost-single", boost.get().single());
    }
    Table targets = judge(batch, single, mapped, guava, fastFilter, trials.run("floor", FPP));
    if (boost.isPresent()) {
      targets.atLeast(
          "Batch query, times Boost's speed", 0.9, boost.get().bulk().query() / batch.query());
      targets.atLeast(
          "Single query, times Boost's speed", 0.75, boost.get().single().query() / single.query());
    }
    targets.atMost(
        "Batch adds on two threads, % of the time under a table-wide lock",
        10, LockShare.measure(2));
  }

  private static Table judge(
      Trial batch, Trial single, Trial mapped, Trial guava, Trial fastFilter, Trial floor) {

    Table targets = Table.ofTargets();
    targets.atLeast("Batch query, times Guava's speed", 10, guava.query() / batch.query());
    targets.atLeast("Batch query, times FastFilter's", 1.5, fastFilter.query() / batch.query());
    targets.atMost("Batch query, times the floor's time", 1.7, batch.query() / floor.query());
    targets.atLeast("Single query, times Guava's speed", 5, guava.query() / single.query());
    targets.atLeast("Single query, times FastFilter's", 1, fastFilter.query() / single.query());
    targets.atLeast("Batch add, times Guava's speed", 12, guava.add() / batch.add());
    targets.atLeast("Single add, times Guava's speed", 5, guava.add() / single.add());
    targets.atMost(
        "Mapped batch query, times the heap's time", 1.7, mapped.query() / batch.query());
    return targets;
  }

  /** The same figures, in a JVM that has first used every kind, on the heap and mapped. */
  static void mixed() throws Exception {
    Trials trials = new Trials("10^8 longs", 100_000_000, Keys.Type.LONGS);
    Trial batch = trials.run("bloom-mixed", FPP);
    Trial single = trials.run("bloom-single-mixed", FPP);
    Trial mapped = trials.run("bloom-mapped-mixed", FPP);
    judge(
        batch,
        single,
        mapped,
        trials.run("guava", FPP),
        trials.run("fastfilter", FPP),
        trials.run("floor", FPP));
  }

  static void grid() throws Exception {
    peers(new Trials("10^6 longs", 1_000_000, Keys.Type.LONGS));
    peers(new Trials("10^6 URLs", 1_000_000, Keys.Type.URLS));
    peers(new Trials("10^8 URLs", 100_000_000, Keys.Type.URLS));
  }

  private static void peers(Trials trials) throws Exception {
    for (String name :
        List.of("bloom", "bloom-single", "guava", "spark", "datasketches", "fastfilter")) {
      trials.run(name, FPP);
    }
  }
}
