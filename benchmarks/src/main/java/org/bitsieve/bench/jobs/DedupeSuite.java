package org.bitsieve.bench.jobs;

import static org.bitsieve.bench.jobs.CommandSuite.LINES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;

/** {@code dedupe} and {@code intersect} as whole processes, each writing its lines to a file. */
public final class DedupeSuite {
  private static final Path EXPECTED = Harness.DIR.resolve("expected");

  private static final int TURNS = 7;

  private DedupeSuite() {}

  private static void checkOutput(String digest, String who) throws IOException {
    Harness.check(digest.equals(Job.digestOfOutput()), who + " gave other lines");
  }

  public static void run() throws Exception {
    Path urls = Keys.urlFile(LINES);
    Job.Cost awk = new Job("awk", "!seen[$0]++", urls).env("LC_ALL", "C").time(1);
    String distinct = Job.digestOfOutput();
    Files.move(Job.OUTPUT, EXPECTED, StandardCopyOption.REPLACE_EXISTING);
    Job.Cost ours = Job.bitsieve("dedupe", urls).time(3);
    Harness.check(Files.mismatch(Job.OUTPUT, EXPECTED) < 0, "dedupe differs from awk");
    Job.Cost tight = tight(urls).time(3);
    Harness.check(Files.mismatch(Job.OUTPUT, EXPECTED) < 0, "dedupe --memory differs from awk");
    Files.delete(EXPECTED);

    Job.Cost sort = new Job("sort", "-u", urls).env("LC_ALL", "C").time(1);
    checkOutput(distinct, "sort");
    Job.Cost tightSort = new Job("sort", "-S", "256M", "-u", urls).env("LC_ALL", "C").time(1);
    checkOutput(distinct, "sort -S");
    Job.Cost duck = DuckDb.job("SELECT DISTINCT line FROM " + DuckDb.table(urls)).time(3);
    checkOutput(distinct, "DuckDB");

    Path other = Keys.file("other.txt", LINES / 4, line -> 7 * line);
    Job.Cost intersect = Job.bitsieve("intersect", urls, other).time(3);
    String common = Job.digestOfOutput();
    String join =
        "SELECT DISTINCT line FROM "
            + DuckDb.table(urls)
            + " a SEMI JOIN "
            + DuckDb.table(other)
            + " b USING (line)";
    Job.Cost semiJoin = DuckDb.job(join).time(3);
    checkOutput(common, "DuckDB's join");

    Table table =
        new Table("", "seconds", "peak MB", "times `sort -u`'s speed", "times DuckDB's speed");
    table.cost("`awk '!seen[$0]++'`", awk, "-", "-");
    table.cost("`dedupe`", ours, ours.speedOver(sort), ours.speedOver(duck));
    table.cost("`dedupe --memory 256m`", tight, tight.speedOver(tightSort), "-");
    table.cost("`sort -u`", sort, "-", "-");
    table.cost("`sort -S 256M -u`", tightSort, "-", "-");
    table.cost("DuckDB `DISTINCT`", duck, "-", "-");
    table.cost("`intersect`", intersect, "-", intersect.speedOver(semiJoin));
    table.cost("DuckDB semi-join", semiJoin, "-", "-");
  }

  /** Needs about 30 GB of disk. */
  public static void tenfold() throws Exception {
    Table table = new Table("", "seconds", "peak MB");
    table.cost("20 million lines", tight(Keys.urlFile(LINES)).time(3));
    Path large = Keys.urlFile(10 * LINES);
    // The input was just written, and must not still be on its way to the disk.
    new Job("sync").time(1);
    table.cost("200 million lines", tight(large).time(1));
    Harness.check(Keys.areFirstOccurrences(Job.OUTPUT, 10 * LINES), "dedupe of the large file");
    Files.delete(Job.OUTPUT);
    Files.delete(large);
  }

  private static Job tight(Path file) {
    return Job.bitsieve("dedupe", file, "--memory", "256m");
  }

  /**
   * {@code -q} turns the search for near misses off. The two take turns, as they differ by little.
   */
  public static void nearMisses() throws Exception {
    Path urls = Keys.urlFile(LINES);
    Path other = Keys.file("other.txt", LINES / 4, line -> 7 * line);
    new Job("sync").output();
    Table table = new Table("", "seconds", "with `-q`", "cost, %");
    for (List<Object> command :
        List.<List<Object>>of(List.of("dedupe", urls), List.of("subtract", urls, other))) {
      double[][] seconds = new double[2][TURNS];
      for (int run = 0; run < 2 * TURNS; run++) {
        Job job =
            Job.bitsieve(Stream.concat(command.stream(), Stream.of("-q").limit(run % 2)).toArray());
        seconds[run % 2][run / 2] = job.time(1).seconds();
      }
      Stream.of(seconds).forEach(Arrays::sort);
      double with = seconds[0][TURNS / 2];
      double without = seconds[1][TURNS / 2];
      table.row("`" + command.get(0) + "`", with, without, 100 * (with / without - 1));
    }
  }
}
