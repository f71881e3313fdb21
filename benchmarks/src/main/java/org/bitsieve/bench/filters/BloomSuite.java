package org.bitsieve.bench.filters;

import java.util.Locale;
import java.util.Optional;
import org.bitsieve.bench.harness.Keys;

/** The default Bloom filter against its peers, at 1%. */
public final class BloomSuite {
  private static final double FPP = 0.01;
  private static final int KEYS = 100_000_000;

  private BloomSuite() {}

  public static void run() throws Exception {
    Trials trials = new Trials("10^8 longs", KEYS, Keys.Type.LONGS);
    trials.run(FPP, "bloom", "bloom-single", "bloom-mapped");
    trials.run(FPP, "scalable", "classic");
    trials.run(FPP, "guava", "spark", "datasketches", "fastfilter");
    Optional<Boost> boost = Boost.run(KEYS, FPP);
    if (boost.isPresent()) {
      trials.add("boost", boost.get().bulk());
      trials.add("boost-single", boost.get().single());
    }
    trials.run(FPP, "floor");
    print(trials);
    System.out.printf(
        Locale.ROOT,
        "%nBatches from two threads spend %.1f%% of their time under a lock on the whole table.%n",
        LockShare.measure(2));
  }

  /** The same figures, in a JVM that has first used every kind, on the heap and mapped. */
  public static void mixed() throws Exception {
    Trials trials = new Trials("10^8 longs", KEYS, Keys.Type.LONGS);
    trials.run(FPP, "bloom-mixed", "bloom-single-mixed", "bloom-mapped-mixed");
    trials.run(FPP, "guava", "fastfilter", "floor");
    print(trials);
  }

  public static void grid() throws Exception {
    peers(new Trials("10^6 longs", 1_000_000, Keys.Type.LONGS));
    peers(new Trials("10^6 URLs", 1_000_000, Keys.Type.URLS));
    peers(new Trials("10^8 URLs", KEYS, Keys.Type.URLS));
  }

  private static void peers(Trials trials) throws Exception {
    trials.run(FPP, "bloom", "bloom-single", "guava", "spark", "datasketches", "fastfilter");
    print(trials);
  }

  private static void print(Trials trials) {
    trials.print("Guava", row -> row.equals("guava") || row.equals("floor") ? null : "guava");
  }
}
