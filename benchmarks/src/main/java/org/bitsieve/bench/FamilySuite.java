package org.bitsieve.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.Measurement;
import org.bitsieve.internal.kind.Definition;
import org.bitsieve.kernel.Mix;
import org.bitsieve.store.Workspace;
import org.bitsieve.store.internal.Container;

/** The other kinds against FastFilter's, and against the bound of log2(1 / rate) bits per key. */
final class FamilySuite {
  static final int KEYS = 20_000_000;

  /** Just above 2^-8, so that the hash's floor leaves room for 8-bit fingerprints. */
  static final double FUSE_FPP = 0.004;

  private FamilySuite() {}

  static void targets() throws Exception {
    Trials trials = new Trials("2x10^7 longs", KEYS, Keys.Type.LONGS);
    Trial fuse = trials.run("fuse", FUSE_FPP);
    Trial theirFuse = trials.run("fastfilter-fuse", FUSE_FPP);
    Trial looseCuckoo = trials.run("cuckoo", 0x1p-10);
    Trial cuckoo = trials.run("cuckoo", 0x1p-14);
    Trial theirCuckoo = trials.run("fastfilter-cuckoo", 0x1p-14);
    Trial counting = trials.run("counting", 0.01);
    Trial theirCounting = trials.run("fastfilter-counting", 0.01);
    for (String name : List.of("layered-mapped", "expiring")) {
      trials.run(name, 1e-4);
    }
    double build = Jmh.median(FuseBuildBenchmark.class, "ours");
    double theirBuild = Jmh.median(FuseBuildBenchmark.class, "theirs");
    Table builds = new Table("Build", "ms");
    builds.row("fuse", build);
    builds.row("fastfilter-fuse", theirBuild);

    Table targets = Table.ofTargets();
    targets.atMost("`fuse` size, times the bound", 1.09, overBound(fuse));
    targets.atLeast(
        "`fuse` batch query, times XorFuse8's speed", 1.3, theirFuse.query() / fuse.query());
    targets.atLeast("`fuse` build, times XorFuse8's", 2, theirBuild / build);
    targets.atMost("`cuckoo` size at 2^-10, times the bound", 1.3, overBound(looseCuckoo));
    targets.atMost("`cuckoo` size at 2^-14, times the bound", 1.22, overBound(cuckoo));
    targets.atLeast(
        "`cuckoo` batch query, times CuckooPlus16's speed",
        1.5,
        theirCuckoo.query() / cuckoo.query());
    targets.atLeast(
        "`cuckoo` batch add, times CuckooPlus16's", 1.5, theirCuckoo.add() / cuckoo.add());
    targets.atLeast(
        "`counting` batch query, times CountingBloom's speed",
        2,
        theirCounting.query() / counting.query());
    targets.atMost(
        "`counting` size, times CountingBloom's",
        1.25,
        counting.bitsPerKey() / theirCounting.bitsPerKey());
    targets.atLeast("`layered`, % of absent keys that stop at the top", 90, stoppedAtTheTop());
  }

  private static double overBound(Trial trial) {
    return trial.bitsPerKey() / (-Math.log(trial.rate()) / Math.log(2));
  }

  /** Reads the top layer out of the file by itself, and asks it as docs/format.md says. */
  private static double stoppedAtTheTop() throws IOException {
    Path file = Bench.DIR.resolve("layered.sieve");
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
                    ((Definition) BloomFilter.KIND)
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
  static void billion() throws Exception {
    long keys = 1_000_000_000;
    Path file = Bench.DIR.resolve("billion.sieve");
    Path pipe = Bench.DIR.resolve("billion.fifo");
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
    Bench.check(writer.waitFor() == 0, "seq failed");
    Filter filter = Bitsieve.open(file);
    Bench.check(filter.health().keys() == keys, "the filter has another number of keys");
    long missing =
        LongStream.range(0, keys / 10_000)
            .parallel()
            .map(block -> missing(filter, block * 10_000, 10_000))
            .sum();
    Bench.check(missing == 0, "keys are missing");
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
