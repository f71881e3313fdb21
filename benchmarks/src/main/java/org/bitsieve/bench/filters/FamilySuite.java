package org.bitsieve.bench.filters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Jmh;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.bloom.BloomKinds;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.Measurement;
import org.bitsieve.internal.base.Mix;
import org.bitsieve.internal.container.Container;
import org.bitsieve.store.Workspace;

/** The other kinds against FastFilter's. */
public final class FamilySuite {
  static final int KEYS = 20_000_000;

  /** Just above 2^-8, so that the hash's floor leaves room for 8-bit fingerprints. */
  static final double FUSE_FPP = 0.004;

  private static final Map<String, String> PEERS =
      Map.of(
          "fuse",
          "fastfilter-fuse",
          "cuckoo at 2^-14",
          "fastfilter-cuckoo",
          "counting",
          "fastfilter-counting");

  private FamilySuite() {}

  public static void run() throws Exception {
    Trials trials = new Trials("2x10^7 longs", KEYS, Keys.Type.LONGS);
    trials.run(FUSE_FPP, "fuse", "fastfilter-fuse");
    trials.run(0x1p-10, "cuckoo");
    trials.run(0x1p-14, "cuckoo", "fastfilter-cuckoo");
    trials.run(0.01, "counting", "fastfilter-counting");
    trials.run(1e-4, "layered-mapped", "expiring");
    trials.print("FastFilter", PEERS::get);
    System.out.printf(
        Locale.ROOT,
        "%nBuilding the fuse filter takes %.2f s, against FastFilter's %.2f s. In `layered`, %.0f%% of absent keys stop at the part in memory.%n",
        Jmh.median(FuseBuildBenchmark.class, "ours") / 1000,
        Jmh.median(FuseBuildBenchmark.class, "theirs") / 1000,
        stoppedAtTheTop());
  }

  /** Reads the top layer out of the file by itself, and asks it as docs/format.md says. */
  private static double stoppedAtTheTop() throws IOException {
    Path file = Harness.DIR.resolve("layered.sieve");
    try (FilterBuilder<?> builder =
        FilterSpec.of(Kind.LAYERED).withKeys(KEYS).withFpp(1e-4).builder()) {
      builder.add(LongStream.range(0, KEYS).map(Keys::id).toArray());
      builder.finish().save(file);
    }
    Container saved = Container.map(file, Workspace.defaults());
    BloomFilter top =
        (BloomFilter)
            saved.decode(
                root ->
                    BloomKinds.bloom()
                        .reader()
                        .read(root.child(0), saved.hasher(), Workspace.defaults()));
    long stopped =
        LongStream.range(KEYS, 2L * KEYS)
            .filter(i -> !top.mightContainHash(Mix.draw(saved.hasher().hash(Keys.id(i)), -2)))
            .count();
    Files.delete(file);
    return 100.0 * stopped / KEYS;
  }

  /** Needs about 10 GB of disk. */
  public static void billion() throws Exception {
    long keys = 1_000_000_000;
    Path file = Harness.DIR.resolve("billion.sieve");
    Path pipe = Harness.DIR.resolve("billion.fifo");
    Files.deleteIfExists(pipe);
    new Job("mkfifo", pipe).time(1);
    Process writer =
        new ProcessBuilder(
                "sh",
                "-c",
                "exec seq 0 \"$1\" >\"$2\"",
                "sh",
                Long.toString(keys - 1),
                pipe.toString())
            .start();
    Job.Cost cost =
        Job.bitsieve("build", pipe, "--kind", "fuse", "--memory", "1g", "-o", file).time(1);
    Harness.check(writer.waitFor() == 0, "seq failed");
    Filter filter = Bitsieve.open(file);
    Harness.check(filter.health().keys() == keys, "the filter has another number of keys");
    long missing =
        LongStream.range(0, keys / 10_000)
            .parallel()
            .map(block -> missing(filter, block * 10_000, 10_000))
            .sum();
    Harness.check(missing == 0, "keys are missing");
    double rate = Measurement.ofGeneratedKeys(filter, 10_000_000, 1).rate();
    new Table("", "seconds", "peak MB", "bits per key", "rate, %")
        .row(
            "`build --kind fuse --memory 1g`",
            cost.seconds(),
            cost.megabytes(),
            8.0 * Files.size(file) / keys,
            100 * rate);
    Files.delete(file);
    Files.delete(pipe);
  }

  private static long missing(Filter filter, long from, int count) {
    boolean[] answers = new boolean[count];
    filter.mightContain(LongStream.range(from, from + count).toArray(), answers);
    long missing = 0;
    for (boolean answer : answers) {
      missing += answer ? 0 : 1;
    }
    return missing;
  }
}
