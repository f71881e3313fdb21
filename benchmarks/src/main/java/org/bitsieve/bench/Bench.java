package org.bitsieve.bench;

import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.bitsieve.bench.bitmaps.BitmapSuite;
import org.bitsieve.bench.bitmaps.CompressedSuite;
import org.bitsieve.bench.filters.BloomSuite;
import org.bitsieve.bench.filters.CallsSuite;
import org.bitsieve.bench.filters.EverydaySuite;
import org.bitsieve.bench.filters.FamilySuite;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.jobs.BlocklistSuite;
import org.bitsieve.bench.jobs.CommandSuite;
import org.bitsieve.bench.jobs.CommandsSuite;
import org.bitsieve.bench.jobs.CrawlSuite;
import org.bitsieve.bench.jobs.CsvSuite;
import org.bitsieve.bench.jobs.DedupeSuite;
import org.bitsieve.bench.jobs.IndexSuite;
import org.bitsieve.bench.jobs.LakeSuite;
import org.bitsieve.bench.jobs.ParquetSuite;
import org.bitsieve.bench.jobs.SparkSuite;
import org.bitsieve.bench.jobs.StateSuite;
import org.bitsieve.bench.servers.GuardSuite;
import org.bitsieve.bench.servers.RedisSuite;
import org.bitsieve.bench.servers.ServerSuite;
import org.bitsieve.bench.sizes.SizeSuite;
import org.bitsieve.bench.sizes.TinySuite;

/** Runs the suites that are named, or all of them, and prints their tables as Markdown. */
public final class Bench {
  private interface Suite {
    void run() throws Exception;
  }

  private Bench() {}

  public static void main(String[] args) throws Exception {
    Map<String, Suite> suites = new LinkedHashMap<>();
    suites.put("bloom", BloomSuite::run);
    suites.put("mixed", BloomSuite::mixed);
    suites.put("bloom-grid", BloomSuite::grid);
    suites.put("everyday", EverydaySuite::run);
    suites.put("everyday-quick", EverydaySuite::quick);
    suites.put("calls", CallsSuite::run);
    suites.put("sizes", SizeSuite::run);
    suites.put("tiny", TinySuite::run);
    suites.put("command", CommandSuite::run);
    suites.put("commands", CommandsSuite::run);
    suites.put("commands-large", CommandsSuite::large);
    suites.put("index", IndexSuite::run);
    suites.put("dedupe", DedupeSuite::run);
    suites.put("dedupe-tenfold", DedupeSuite::tenfold);
    suites.put("near-misses", DedupeSuite::nearMisses);
    suites.put("csv", CsvSuite::run);
    suites.put("parquet", ParquetSuite::run);
    suites.put("parquet-rows", ParquetSuite::rows);
    suites.put("blocklist", BlocklistSuite::run);
    suites.put("lake", LakeSuite::run);
    suites.put("state", StateSuite::run);
    suites.put("state-eightfold", StateSuite::eightfold);
    suites.put("family", FamilySuite::run);
    suites.put("fuse-billion", FamilySuite::billion);
    suites.put("redis", RedisSuite::run);
    suites.put("guard", GuardSuite::run);
    suites.put("guard-mariadb", GuardSuite::runOnMariaDb);
    suites.put("server", ServerSuite::run);
    suites.put("spark", SparkSuite::run);
    suites.put("crawl", CrawlSuite::run);
    suites.put("bloom-five-billion", CrawlSuite::fiveBillion);
    suites.put("bitmap", BitmapSuite::run);
    suites.put("bitmap-compressed", CompressedSuite::run);
    suites.put("bitmap-huge", BitmapSuite::huge);

    if (List.of(args).equals(List.of("charts"))) {
      Charts.draw();
      return;
    }
    List<String> names =
        List.of(args).contains("all") ? List.copyOf(suites.keySet()) : List.of(args);
    if (names.isEmpty() || !suites.keySet().containsAll(names)) {
      System.err.println(
          "usage: scripts/bench all | charts | SUITE...\nsuites: " + suites.keySet());
      System.exit(2);
    }
    Files.createDirectories(Harness.DIR);
    System.out.printf(
        "Java %s, %s, %d cores%n",
        Runtime.version(),
        System.getProperty("os.arch"),
        Runtime.getRuntime().availableProcessors());
    for (String name : names) {
      System.out.printf("%n## %s%n", name);
      Objects.requireNonNull(suites.get(name)).run();
    }
  }
}
