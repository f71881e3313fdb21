package org.bitsieve.bench.jobs;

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
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;

/** {@code build} and {@code query} as whole processes. */
public final class CommandSuite {
  static final long LINES = 20_000_000;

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

  public static void run() throws Exception {
    Path urls = Keys.urlFile(LINES);
    Path sieve = Harness.DIR.resolve("urls.sieve");

    Job.Cost build = Job.bitsieve("build", urls, "-o", sieve).time(5);
    long keys = Bitsieve.open(sieve).health().keys();
    Job.Cost guava =
        Job.java(GuavaLoop.class, urls, keys, Harness.DIR.resolve("urls.guava")).time(3);
    Table table = new Table("", "seconds", "peak MB", "times Guava's speed");
    table.cost("`build`", build, build.speedOver(guava));
    table.cost("Guava loop", guava, "-");

    Job count = Job.bitsieve("query", sieve, "-c", urls);
    Harness.check(count.output().equals(Long.toString(LINES)), "query missed lines");
    table.cost("`query -c` of all lines", count.time(5), "-");

    Path large = Harness.DIR.resolve("large.sieve");
    long capacity = (long) (100 * 8 * Files.size(sieve) / 10.3);
    Path few = Keys.file("few.txt", 1000, line -> line);
    Job.bitsieve("build", few, "--keys", capacity, "-o", large).time(1);
    Job.bitsieve("add", sieve, few).time(1);
    table.cost("`query -k`", queryOneKey(sieve), "-");
    table.cost("`query -k`, file 100 times larger", queryOneKey(large), "-");
    Files.delete(large);
  }

  private static Job.Cost queryOneKey(Path file) throws Exception {
    return Job.bitsieve("query", file, "-k", Keys.url(1)).time(21);
  }
}
