package org.bitsieve.bench.jobs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;
import org.bitsieve.bench.jobs.DedupeSuite.DuckDb;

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
}
