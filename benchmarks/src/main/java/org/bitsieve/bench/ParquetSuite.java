package org.bitsieve.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.bench.DedupeSuite.DuckDb;

/** {@code build} from Parquet files that DuckDB writes, against the same keys as text. */
final class ParquetSuite {
  private static final int RUNS = 7;

  private ParquetSuite() {}

  static void run() throws Exception {
    Path urls = Keys.urlFile(20_000_000);
    Path expected = Bench.DIR.resolve("text.sieve");
    Path found = Bench.DIR.resolve("parquet.sieve");
    Job.Cost text = Job.bitsieve("build", urls, "-o", expected).time(RUNS);
    Table table = new Table("", "file, MB", "seconds", "peak MB", "times the text's speed");
    table.row("Text", Files.size(urls) / 1e6, text.seconds(), text.megabytes(), "-");
    for (String codec : List.of("uncompressed", "snappy", "zstd")) {
      Path file = Bench.DIR.resolve("urls.parquet");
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
      Bench.check(Files.mismatch(expected, found) < 0, "the filter differs from that of the text");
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
