package org.bitsieve.bench.jobs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;

/** {@code build} from Parquet files that DuckDB writes, against the same keys as text. */
public final class ParquetSuite {
  private static final int RUNS = 7;

  private ParquetSuite() {}

  public static void run() throws Exception {
    Path urls = Keys.urlFile(20_000_000);
    Path expected = Harness.DIR.resolve("text.sieve");
    Path found = Harness.DIR.resolve("parquet.sieve");
    Job.Cost text = Job.bitsieve("build", urls, "-o", expected).time(RUNS);
    Table table = new Table("", "file, MB", "seconds", "peak MB", "times the text's speed");
    table.row("Text", Files.size(urls) / 1e6, text.seconds(), text.megabytes(), "-");
    for (String codec : List.of("uncompressed", "snappy", "zstd")) {
      Path file = Harness.DIR.resolve("urls.parquet");
      DuckDb.script(
              "",
              "COPY (FROM "
                  + DuckDb.table(urls)
                  + ") TO "
                  + DuckDb.quote(file)
                  + " (COMPRESSION "
                  + codec
                  + ")")
          .output();
      new Job("sync").output();
      Job.Cost cost = Job.bitsieve("build", file, "--column", "line", "-o", found).time(RUNS);
      Harness.check(
          Files.mismatch(expected, found) < 0, "the filter differs from that of the text");
      table.row(
          "Parquet, " + codec,
          Files.size(file) / 1e6,
          cost.seconds(),
          cost.megabytes(),
          cost.speedOver(text));
      Files.delete(file);
    }
  }

  /**
   * {@code dedupe} and {@code subtract} from Parquet to Parquet, on the table of {@link CsvSuite}.
   */
  public static void rows() throws Exception {
    Path orders = Harness.DIR.resolve("orders.parquet");
    Path optOuts = CsvSuite.optOuts();
    Path out = Harness.DIR.resolve("out.parquet");
    copy("FROM " + DuckDb.quote(CsvSuite.orders()), orders).output();
    new Job("sync").output();
    String rows = "SELECT count(*) || ' ' || sum(hash(t)) FROM %s t";
    String table = DuckDb.quote(orders);

    Job.Cost dedupe = Job.bitsieve("dedupe", orders, "--column", "email", "-o", out).time(5);
    String firsts =
        "(FROM %s WHERE id IN (SELECT min(id) FROM %1$s GROUP BY email))".formatted(table);
    String ours = DuckDb.value(rows.formatted(DuckDb.quote(out)));
    Harness.check(ours.equals(DuckDb.value(rows.formatted(firsts))), "dedupe kept other rows");
    double dedupeSize = Files.size(out) / 1e6;
    // DuckDB may keep any row of a key, and in any order, which is less work than ours.
    Job.Cost distinct = copy("SELECT DISTINCT ON (email) * FROM " + table, out).time(5);
    double distinctSize = Files.size(out) / 1e6;

    Job.Cost subtract =
        Job.bitsieve("subtract", orders, optOuts, "--column", "email", "-o", out).time(5);
    ours = DuckDb.value(rows.formatted(DuckDb.quote(out)));
    double subtractSize = Files.size(out) / 1e6;
    Job.Cost antiJoin =
        copy(
                "SELECT a.* FROM "
                    + table
                    + " a ANTI JOIN "
                    + DuckDb.table(optOuts)
                    + " b ON email = line",
                out)
            .time(5);
    Harness.check(
        ours.equals(DuckDb.value(rows.formatted(DuckDb.quote(out)))), "subtract and DuckDB differ");

    Table times = new Table("", "seconds", "peak MB", "output, MB", "times DuckDB's speed");
    times.cost("`dedupe`", dedupe, dedupeSize, dedupe.speedOver(distinct));
    times.cost("DuckDB `DISTINCT ON`", distinct, distinctSize, "-");
    times.cost("`subtract`", subtract, subtractSize, subtract.speedOver(antiJoin));
    times.cost("DuckDB anti-join", antiJoin, Files.size(out) / 1e6, "-");
  }

  private static Job copy(String query, Path to) {
    return DuckDb.script("", "COPY (" + query + ") TO " + DuckDb.quote(to));
  }
}
