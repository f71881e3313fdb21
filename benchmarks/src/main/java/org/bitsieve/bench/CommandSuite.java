package org.bitsieve.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.Bitsieve;

/** {@code build} and {@code query} as whole processes. */
final class CommandSuite {
  static final long LINES = 20_000_000;
  private static final String VECTOR = "--add-modules=jdk.incubator.vector";

  private CommandSuite() {}

  /** What a Guava user writes. It is told the number of distinct keys, which we must find out. */
  static final class GuavaLoop {
    public static void main(String[] args) throws IOException {
      BloomFilter<CharSequence> filter =
          BloomFilter.create(Funnels.stringFunnel(UTF_8), Long.parseLong(args[1]), 0.01);
      try (BufferedReader in = Files.newBufferedReader(Path.of(args[0]));
          OutputStream out = new BufferedOutputStream(Files.newOutputStream(Path.of(args[2])))) {
        in.lines().forEach(filter::put);
        filter.writeTo(out);
      }
    }
  }

  static final class Empty {
    public static void main(String[] args) {}
  }

  static void run() throws Exception {
    Path urls = Keys.urlFile(LINES);
    Path sieve = Bench.DIR.resolve("urls.sieve");
    Table table = new Table("", "seconds", "peak MB");
    Job.Cost build = row(table, "`build`", Job.bitsieve("build", urls, "-o", sieve), 5);
    Job vectorBuild = Job.bitsieve("build", urls, "-o", sieve).env("JAVA_OPTS", VECTOR);
    row(table, "`build`, Vector API on", vectorBuild, 5);
    long keys = Bitsieve.open(sieve).health().keys();
    Job loop = Job.java(GuavaLoop.class, urls, keys, Bench.DIR.resolve("urls.guava"));
    Job.Cost guava = row(table, "Guava loop", loop, 3);

    Job count = Job.bitsieve("query", sieve, "-c", urls);
    Bench.check(count.output().equals(Long.toString(LINES)), "query missed lines");
    row(table, "`query -c` of all lines", count, 5);
    row(table, "`query -c`, Vector API on", count.env("JAVA_OPTS", VECTOR), 5);

    Path large = Bench.DIR.resolve("large.sieve");
    long capacity = (long) (100 * 8 * Files.size(sieve) / 10.3);
    Path few = Keys.file("few.txt", 1000, line -> line);
    Job.bitsieve("build", few, "--keys", capacity, "-o", large).time(1);
    Job.bitsieve("add", sieve, few).time(1);
    String classes =
        Empty.class.getProtectionDomain().getCodeSource().getLocation().toURI().getPath();
    Job.Cost empty = row(table, "An empty JVM", Job.java(classes, Empty.class), 21);
    Job.Cost small = row(table, "`query -k`", Job.bitsieve("query", sieve, "-k", Keys.url(1)), 21);
    Job ofLarge = Job.bitsieve("query", large, "-k", Keys.url(1));
    Job.Cost big = row(table, "`query -k`, file 100 times larger", ofLarge, 21);
    Files.delete(large);

    Table targets = Table.ofTargets();
    targets.atLeast("`build`, times the Guava loop's speed", 5, guava.seconds() / build.seconds());
    targets.atMost("`build`, peak MB", 400, build.megabytes());
    targets.atMost("`query -k`, times an empty JVM's time", 6, small.seconds() / empty.seconds());
    targets.atMost("The same on the larger file", 6, big.seconds() / empty.seconds());
  }

  static Job.Cost row(Table table, String label, Job job, int runs) throws Exception {
    Job.Cost cost = job.time(runs);
    table.row(label, cost.seconds(), cost.megabytes());
    return cost;
  }
}
