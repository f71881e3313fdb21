package org.bitsieve.bench.jobs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.key.KeyHasher;

/** {@code dedupe} and {@code subtract} of a table by one column, as whole processes. */
public final class CsvSuite {
  private static final long ROWS = 10_000_000;
  private static final String HEADER = "id,email,name,city,amount,day,status,note";

  private CsvSuite() {}

  public static void run() throws Exception {
    Path orders = orders();
    Path optOuts = optOuts();
    String table = "read_csv(" + DuckDb.quote(orders) + ", all_varchar = true)";

    Job.Cost dedupe = Job.bitsieve("dedupe", orders, "--column", "email").time(3);
    String emails = digest(1);
    // DuckDB may keep any row of a key, and in any order, which is less work than ours.
    Job.Cost distinct = DuckDb.csvJob("SELECT DISTINCT ON (email) * FROM " + table).time(3);
    Harness.check(emails.equals(digest(1)), "dedupe and DuckDB differ");

    Job.Cost subtract = Job.bitsieve("subtract", orders, optOuts, "--column", "email").time(3);
    String ids = digest(0);
    String join =
        "SELECT a.* FROM " + table + " a ANTI JOIN " + DuckDb.table(optOuts) + " b ON email = line";
    Job.Cost antiJoin = DuckDb.csvJob(join).time(3);
    Harness.check(ids.equals(digest(0)), "subtract and DuckDB differ");

    Table times = new Table("", "seconds", "peak MB", "times DuckDB's speed");
    times.cost("`dedupe --column`", dedupe, dedupe.speedOver(distinct));
    times.cost("DuckDB `DISTINCT ON`", distinct, "-");
    times.cost("`subtract --column`", subtract, subtract.speedOver(antiJoin));
    times.cost("DuckDB anti-join", antiJoin, "-");
  }

  static Path orders() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    return Keys.lines("orders.csv", ROWS + 1, line -> line == 0 ? HEADER : order(line, random));
  }

  static Path optOuts() throws IOException {
    return Keys.lines("opt-outs.txt", ROWS / 5, line -> email(4 * line));
  }

  /** A third of the names and a tenth of the notes are quoted. */
  private static String order(long id, SplittableRandom random) {
    return String.join(
        ",",
        Long.toString(id),
        email(random.nextLong((long) (0.885 * ROWS))),
        random.nextInt(3) == 0 ? "\"Name" + id % 9973 + ", First\"" : "First Name" + id % 9973,
        "City" + random.nextInt(5000),
        random.nextInt(1000) + "." + (10 + random.nextInt(90)),
        "2026-0" + (1 + random.nextInt(9)) + "-" + (10 + random.nextInt(18)),
        random.nextBoolean() ? "paid" : "open",
        random.nextInt(10) == 0 ? "\"said \"\"later\"\"\"" : "none");
  }

  private static String email(long number) {
    return "user" + number + "@site" + (Keys.id(number) >>> 52) + ".example";
  }

  /** Sums up one of the output's first two columns, which have no quotes, in any order. */
  private static String digest(int column) throws IOException {
    try (Stream<String> lines = Files.lines(Job.OUTPUT)) {
      LongSummaryStatistics hashes =
          lines
              .mapToLong(line -> KeyHasher.DEFAULT.hash(line.split(",", 3)[column]))
              .summaryStatistics();
      return hashes.getCount() + " " + hashes.getSum();
    }
  }
}
