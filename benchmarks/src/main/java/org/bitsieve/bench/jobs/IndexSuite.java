package org.bitsieve.bench.jobs;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.exact.ExactIndex;

/** Jobs that have no peer, each beside a job of ours that should take about as long. */
public final class IndexSuite {
  private static final int KEYS = 6_000_000;
  private static final int FEW = 100_000;
  private static final int FILES = 200;

  private final Table table = new Table("", "seconds", "beside", "its seconds", "times as long");

  private IndexSuite() {}

  /** Is the program of the empty JVM. */
  public static void main(String[] args) {}

  public static void run() throws Exception {
    Path all = Keys.file("distinct.txt", KEYS, line -> line);
    Path few = Keys.file("few.txt", FEW, line -> line * 2 * KEYS / FEW);
    Path index = Harness.DIR.resolve("distinct.exact");
    Path filter = Harness.DIR.resolve("distinct.sieve");
    Job build = Job.bitsieve("build", all, "--kind", "exact", "-o", index);
    build.output();
    Job.bitsieve("build", all, "-o", filter).output();
    List<Object> merge =
        new ArrayList<>(List.of("merge", "-o", Harness.DIR.resolve("merged.exact")));
    for (long part = 0; part < FILES; part++) {
      Path file = Harness.DIR.resolve("part-" + part + ".exact");
      ExactIndex.of(
              LongStream.range(part * KEYS / FILES, (part + 1) * KEYS / FILES)
                  .mapToObj(Keys::url)
                  .toList())
          .save(file);
      merge.add(file);
    }
    new Job("sync").output();

    Job query = Job.bitsieve("query", "-c", index, all);
    Job subtract = Job.bitsieve("subtract", few, index);
    Harness.check(query.output().equals(Integer.toString(KEYS)), "every key is present");
    Harness.check(subtract.output().lines().count() == FEW / 2, "half of the lines are new");
    IndexSuite suite = new IndexSuite();
    suite.time(
        "`query`, all present", query, "a filter", Job.bitsieve("query", "-c", filter, all), 5);
    suite.time(
        "`subtract` it from 100,000 lines",
        subtract,
        "`query -v`",
        Job.bitsieve("query", "-v", index, few),
        5);
    suite.time("`merge` of 200 parts", Job.bitsieve(merge.toArray()), "`build`", build, 3);
    Harness.check(
        Bitsieve.open((Path) merge.get(2)).equals(Bitsieve.open(index)), "the merge has every key");
    Job empty = Job.java(Path.of("benchmarks/target/classes").toString(), IndexSuite.class);
    suite.time(
        "`dedupe` of 1,000 lines",
        Job.bitsieve("dedupe", Keys.urlFile(1000)),
        "an empty JVM",
        empty,
        21);
  }

  private void time(String label, Job job, String otherLabel, Job other, int runs)
      throws Exception {
    Job.Cost cost = job.time(runs);
    Job.Cost otherCost = other.time(runs);
    table.row(label, cost.seconds(), otherLabel, otherCost.seconds(), otherCost.speedOver(cost));
  }
}
