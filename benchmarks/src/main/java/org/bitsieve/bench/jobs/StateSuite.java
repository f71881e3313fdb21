package org.bitsieve.bench.jobs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;

/**
 * A day of keys against all earlier ones: {@code dedupe --state}, and DuckDB on a database file.
 */
public final class StateSuite {
  private static final int STATE = 50_000_000;
  private static final int DAY = 1_000_000;
  private static final int DAYS = 3;
  private static final Path INDEX = Harness.DIR.resolve("state.sieve");

  private StateSuite() {}

  public static void run() throws Exception {
    Path all = Keys.file("state.txt", STATE, line -> line);
    Path database = Harness.DIR.resolve("state.duckdb");
    Files.deleteIfExists(database);
    Job.bitsieve("build", all, "--kind", "exact", "-o", INDEX).output();
    DuckDb.script(database, "CREATE TABLE seen AS FROM " + DuckDb.table(all)).output();
    Files.delete(all);

    Job.Cost ours = days(STATE, StateSuite::dedupe);
    Job.Cost duck =
        days(
            STATE,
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
    Path copy = Harness.DIR.resolve("state.copy");
    Job.Cost floor = new Job("sh", "-c", "cp \"$0\" \"$1\" && sync", INDEX, copy).time(1);
    Table table = new Table("", "seconds", "peak MB", "file, MB", "times DuckDB's speed");
    table.cost("`dedupe --state`", ours, Files.size(INDEX) / 1e6, ours.speedOver(duck));
    table.cost("DuckDB anti-join and insert", duck, Files.size(database) / 1e6, "-");
    table.row("`cp` of our file, and `sync`", floor.seconds(), "-", "-", "-");
    for (Path file : List.of(INDEX, copy, database)) {
      Files.delete(file);
    }
  }

  /** Its keys are numbers, so that it needs only about 20 GB of disk. */
  public static void tenfold() throws Exception {
    Table table = new Table("Keys in the state", "seconds", "peak MB");
    for (long keys : new long[] {STATE, 10L * STATE}) {
      Files.deleteIfExists(INDEX);
      new Job("sh", "-c", "seq \"$0\" | ./bitsieve build --kind exact -o \"$1\"", keys, INDEX)
          .output();
      Path day =
          Keys.lines(
              "numbers-" + keys + ".txt", DAY, line -> Long.toString(1 + numberOf(line, 0, keys)));
      Job.Cost cost = dedupe(day).time(1);
      checkOutput(DAY / 2, new HashSet<>(Files.readAllLines(Job.OUTPUT)).size());
      table.row(keys, cost.seconds(), cost.megabytes());
    }
    Files.delete(INDEX);
  }

  private static Job dedupe(Path day) {
    return Job.bitsieve("dedupe", day, "--state", INDEX, "--memory", "256m");
  }

  /** Every second key is new, and the others lie all over the state. */
  private static long numberOf(long line, int day, long keys) {
    return line % 2 == 0 ? line * (keys / DAY) + day : keys + (long) day * DAY + line;
  }

  /** Returns the median cost of some days in a row. */
  private static Job.Cost days(long keys, Function<Path, Job> job) throws Exception {
    List<Job.Cost> costs = new ArrayList<>();
    for (int i = 0; i < DAYS; i++) {
      int day = i;
      Path file = Keys.file("day-" + day + ".txt", DAY, line -> numberOf(line, day, keys));
      new Job("sync").output();
      costs.add(job.apply(file).time(1));
      List<String> fresh =
          LongStream.range(0, DAY / 2)
              .mapToObj(n -> Keys.url(numberOf(2 * n + 1, day, keys)))
              .sorted()
              .toList();
      checkOutput(fresh, Files.readAllLines(Job.OUTPUT).stream().sorted().toList());
    }
    costs.sort(Comparator.comparingDouble(Job.Cost::seconds));
    return costs.get(DAYS / 2);
  }

  private static void checkOutput(Object expected, Object found) {
    Harness.check(expected.equals(found), "the day's new keys");
  }
}
