package org.bitsieve.bench.jobs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;

/** Each command on each format beside DuckDB, as whole processes, with the worst ratios first. */
public final class CommandsSuite {
  private static final int FEW = 1000;

  /** How the two outputs are compared. */
  private enum Check {
    SAME_LINES,
    /** DuckDB may keep any row of a key. */
    AS_MANY_LINES,
    NEARLY_AS_MANY_LINES
  }

  private record Row(String label, long lines, Job.Cost ours, Job.Cost duck) {
    double ratio() {
      return ours.speedOver(duck);
    }
  }

  private final List<Row> rows = new ArrayList<>();
  private long lines;
  private int runs = 3;

  private CommandsSuite() {}

  public static void run() throws Exception {
    CommandsSuite suite = new CommandsSuite();
    suite.all(FEW);
    suite.all(6_000_000);
    suite.lines = 20_000_000;
    suite.integers();
    suite.print();
  }

  /** It needs about 20 GB of disk. */
  public static void large() throws Exception {
    CommandsSuite suite = new CommandsSuite();
    suite.runs = 1;
    suite.all(60_000_000);
    suite.print();
  }

  private void all(long size) throws Exception {
    lines = size;
    lists();
    integers();
    tables();
  }

  private void print() {
    Table table =
        new Table("", "lines", "seconds", "peak MB", "DuckDB, seconds", "times DuckDB's speed");
    rows.sort(Comparator.comparingDouble(Row::ratio));
    for (Row row : rows) {
      table.row(
          row.label,
          row.lines,
          row.ours.seconds(),
          row.ours.megabytes(),
          row.duck.seconds(),
          row.ratio());
    }
  }

  private void lists() throws Exception {
    Path urls = Keys.urlFile(lines);
    Path other = Keys.file("other-" + lines + ".txt", lines / 2, line -> 3 * line);
    new Job("sync").output();
    String a = DuckDb.table(urls);
    String b = DuckDb.table(other);
    String distinct = "SELECT DISTINCT line FROM " + a;
    time("`dedupe`", Check.SAME_LINES, distinct, "dedupe", urls);

    time(
        "`dedupe --approximate`",
        Check.NEARLY_AS_MANY_LINES,
        distinct,
        "dedupe",
        urls,
        "--approximate");
    time(
        "`dedupe --counts`",
        Check.SAME_LINES,
        "SELECT count(*) || chr(9) || line FROM " + a + " GROUP BY line",
        "dedupe",
        urls,
        "--counts");
    time("`count`", Check.SAME_LINES, "SELECT count(DISTINCT line) FROM " + a, "count", urls);
    time("`union`", Check.SAME_LINES, "FROM " + a + " UNION FROM " + b, "union", urls, other);
    time(
        "`intersect`",
        Check.SAME_LINES,
        distinct + " a SEMI JOIN " + b + " b USING (line)",
        "intersect",
        urls,
        other);
    time(
        "`subtract`",
        Check.SAME_LINES,
        distinct + " a ANTI JOIN " + b + " b USING (line)",
        "subtract",
        urls,
        other);
  }

  private void integers() throws Exception {
    Path ids = Keys.lines("ids-" + lines + ".txt", lines, this::integer);
    Path otherIds =
        Keys.lines("other-ids-" + lines + ".txt", lines / 2, line -> integer(-1 - line));
    new Job("sync").output();
    String common =
        "SELECT DISTINCT line FROM "
            + integers(ids)
            + " a SEMI JOIN "
            + integers(otherIds)
            + " b USING (line)";
    time(
        "`intersect --integers`",
        Check.SAME_LINES,
        common,
        "intersect",
        ids,
        otherIds,
        "--integers");
  }

  private String integer(long line) {
    return Long.toString((Keys.id(line) >>> 1) % (5 * lines));
  }

  private static String integers(Path file) {
    return DuckDb.table(file).replace("VARCHAR", "BIGINT");
  }

  private void tables() throws Exception {
    Path csv = visits("csv");
    Path json = visits("json");
    Path parquet = visits("parquet");
    new Job("sync").output();
    time(
        "`dedupe` by two columns of CSV",
        Check.AS_MANY_LINES,
        "SELECT DISTINCT ON (url, shop) * FROM "
            + DuckDb.quote(csv)
            + " UNION ALL SELECT 0, 'the header', 0",
        "dedupe",
        csv,
        "--column",
        "url",
        "--column",
        "shop");
    time(
        "`dedupe` by a JSON field",
        Check.AS_MANY_LINES,
        "SELECT DISTINCT ON (url) * FROM " + DuckDb.quote(json),
        "dedupe",
        json,
        "--json-field",
        "/url");
    String count = "SELECT count(DISTINCT %s) FROM %s";
    time(
        "`count` of a CSV column",
        Check.SAME_LINES,
        count.formatted("url", DuckDb.quote(csv)),
        "count",
        csv,
        "--column",
        "url");
    time(
        "`count` of a Parquet column of text",
        Check.SAME_LINES,
        count.formatted("url", DuckDb.quote(parquet)),
        "count",
        parquet,
        "--column",
        "url");
    time(
        "`count` of a Parquet column with few values",
        Check.SAME_LINES,
        count.formatted("shop", DuckDb.quote(parquet)),
        "count",
        parquet,
        "--column",
        "shop");
  }

  private Path visits(String format) throws Exception {
    Path file = Harness.DIR.resolve("visits-" + lines + "." + format);
    if (!Files.exists(file)) {
      String query =
          "SELECT row_number() OVER () AS id, line AS url, (hash(line) %% %d)::INT AS shop FROM %s"
              .formatted(FEW, DuckDb.table(Keys.urlFile(lines)));
      DuckDb.script("", "COPY (" + query + ") TO " + DuckDb.quote(file) + " (USE_TMP_FILE true)")
          .output();
    }
    return file;
  }

  private void time(String label, Check check, String query, Object... arguments) throws Exception {
    if (!Harness.isSelected(label)) {
      return;
    }
    Job.Cost ours = Job.bitsieve(arguments).time(runs);
    String digest = Job.digestOfOutput();
    long printed = Job.linesOfOutput();
    Job.Cost duck = DuckDb.job(query).time(runs);
    long missing = Job.linesOfOutput() - printed;
    Harness.check(
        switch (check) {
          case SAME_LINES -> digest.equals(Job.digestOfOutput());
          case AS_MANY_LINES -> missing == 0;
          case NEARLY_AS_MANY_LINES -> missing >= 0 && missing <= printed / 100_000;
        },
        label + " and DuckDB differ");
    rows.add(new Row(label, lines, ours, duck));
  }
}
