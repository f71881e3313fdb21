package org.bitsieve.bench.jobs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.internal.base.Parallel;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;

/**
 * A day of keys against all earlier ones: {@code dedupe --state}, and DuckDB on a database file.
 */
public final class StateSuite {
  private static final int STATE = 50_000_000;
  private static final int DAY = 1_000_000;
  private static final int DAYS = 30;
  private static final Path INDEX = Harness.DIR.resolve("state.sieve");

  /** The cost of some days in a row: the mean, and the worst of any day. */
  private record Month(Job.Cost mean, double longest, long largestFile) {
    void addTo(Table table, String label, Object ratio) {
      table.row(label, mean.seconds(), longest, mean.megabytes(), largestFile / 1e6, ratio);
    }
  }

  private StateSuite() {}

  public static void run() throws Exception {
    Path all = Keys.file("state.txt", STATE, line -> line);
    Path database = Harness.DIR.resolve("state.duckdb");
    Files.deleteIfExists(database);
    DuckDb.script(database, "CREATE TABLE seen AS FROM " + DuckDb.table(all)).output();
    Files.delete(all);
    Month duck =
        days(
            STATE,
            database,
            day ->
                DuckDb.script(
                    database,
                    "SET memory_limit = '256MiB'",
                    "CREATE TEMP TABLE fresh AS SELECT DISTINCT line FROM "
                        + DuckDb.table(day)
                        + " ANTI JOIN seen USING (line)",
                    "COPY fresh TO "
                        + DuckDb.quote(Job.OUTPUT)
                        + " (HEADER false, QUOTE '', USE_TMP_FILE false)",
                    "INSERT INTO seen FROM fresh"));
    Month ours = ours(STATE);
    Table table = table("times DuckDB's speed");
    ours.addTo(table, "`dedupe --state`", ours.mean.speedOver(duck.mean));
    duck.addTo(table, "DuckDB anti-join and insert", "-");
  }

  /** It needs about 35 GB of disk. */
  public static void eightfold() throws Exception {
    Month small = ours(STATE);
    Month large = ours(8L * STATE);
    Table table = table("times as long");
    small.addTo(table, "50 million keys", "-");
    large.addTo(table, "400 million keys", small.mean.speedOver(large.mean));
  }

  private static Table table(String ratio) {
    return new Table("", "mean seconds", "longest day", "peak MB", "largest file, MB", ratio);
  }

  private static Month ours(long keys) throws Exception {
    Workspace workspace = new Workspace(Workspace.defaults().memory(), Harness.DIR);
    try (FilterBuilder<ExactIndex> state = ExactIndex.builder(KeyHasher.DEFAULT, workspace)) {
      Parallel.forEach(
          (int) (keys / 1000),
          Parallel.cores(),
          part ->
              state.add(
                  ByteSlices.of(
                      LongStream.range(1000L * part, 1000L * part + 1000)
                          .mapToObj(Keys::url)
                          .toList())));
      state.finish().save(INDEX);
    }
    // That frees the build's temporary files, which would take the state's room in the page cache.
    System.gc();
    return days(keys, INDEX, StateSuite::dedupe);
  }

  private static Job dedupe(Path day) {
    return Job.bitsieve("dedupe", day, "--state", INDEX, "--memory", "256m");
  }

  /** Every second key is new, and the others lie all over the state. */
  private static long numberOf(long line, int day, long keys) {
    return line % 2 == 0 ? line * (keys / DAY) + day : keys + (long) day * DAY + line;
  }

  /** Runs the days, and then deletes the state. */
  private static Month days(long keys, Path state, Function<Path, Job> job) throws Exception {
    List<Job.Cost> costs = new ArrayList<>();
    long largest = 0;
    for (int i = 0; i < DAYS; i++) {
      int day = i;
      Path file = Keys.file("day.txt", DAY, line -> numberOf(line, day, keys));
      new Job("sync").output();
      costs.add(job.apply(file).time(1));
      Files.delete(file);
      largest = Math.max(largest, Files.size(state));
      List<String> fresh =
          LongStream.range(0, DAY / 2)
              .mapToObj(n -> Keys.url(numberOf(2 * n + 1, day, keys)))
              .sorted()
              .toList();
      Harness.check(
          fresh.equals(Files.readAllLines(Job.OUTPUT).stream().sorted().toList()),
          "the day's new keys");
    }
    Files.delete(state);
    DoubleSummaryStatistics seconds =
        costs.stream().mapToDouble(Job.Cost::seconds).summaryStatistics();
    double megabytes = costs.stream().mapToDouble(Job.Cost::megabytes).max().orElseThrow();
    return new Month(new Job.Cost(seconds.getAverage(), megabytes), seconds.getMax(), largest);
  }
}
