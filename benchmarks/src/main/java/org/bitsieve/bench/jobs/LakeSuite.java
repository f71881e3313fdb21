package org.bitsieve.bench.jobs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Table;

/** {@code locate} in a folder of Parquet files, against DuckDB's scan of them. */
public final class LakeSuite {
  private static final int FILES = 1000;
  private static final int ROWS = 100_000;
  private static final int IDS = 100;

  private LakeSuite() {}

  public static void run() throws Exception {
    Path lake = Harness.DIR.resolve("lake");
    if (!Files.exists(lake)) {
      Path partial = Files.createDirectories(Harness.DIR.resolve("lake.partial"));
      String[] copies = new String[FILES];
      Arrays.setAll(copies, file -> copy(file, partial));
      for (int from = 0; from < FILES; from += 100) {
        DuckDb.script("", Arrays.copyOfRange(copies, from, from + 100)).output();
      }
      Files.move(partial, lake);
    }
    Files.deleteIfExists(lake.resolve("_bitsieve/id.index"));
    new Job("sync").output();
    Job index = Job.bitsieve("index", lake, "--column", "id");
    Table table = new Table("", "seconds", "peak MB", "wrong files", "times DuckDB's speed");
    table.cost("`index`", index.time(1), "-", "-");
    table.cost("`index` again", index.time(3), "-", "-");

    String ids =
        DuckDb.value(
            "SELECT string_agg(%s, ',') FROM (SELECT range * %d AS n FROM range(%d))"
                .formatted(id("n"), (long) FILES * ROWS / IDS - 7, IDS));
    Job scan =
        DuckDb.job(
            "SELECT DISTINCT filename FROM read_parquet(%s, filename = true) WHERE id IN (%s)"
                .formatted(DuckDb.quote(lake + "/*.parquet"), ids));
    List<String> holders = scan.output().lines().toList();
    Job.Cost duck = scan.time(5);
    Job locate =
        Job.bitsieve(Stream.concat(Stream.of("locate", lake), Stream.of(ids.split(","))).toArray());
    List<String> listed = locate.output().lines().toList();
    Harness.check(
        holders.size() >= IDS - 1 && listed.containsAll(holders), "locate left out a file");
    Job.Cost ours = locate.time(21);
    table.cost("`locate`", ours, (long) listed.size() - holders.size(), ours.speedOver(duck));
    table.cost("DuckDB's scan", duck, 0L, "-");
    System.out.printf(
        "%nThe index has %,d MB.%n", Files.size(lake.resolve("_bitsieve/id.index")) / 1_000_000);
  }

  /** Ids are spread over all files, so that their statistics rule none out. */
  private static String id(String row) {
    return "(hash(" + row + ") >> 1)::BIGINT";
  }

  private static String copy(int file, Path folder) {
    return "COPY (SELECT %s AS id, (range %% 997)::INT AS amount FROM range(%d, %d)) TO %s"
        .formatted(
            id("range"),
            (long) file * ROWS,
            (file + 1L) * ROWS,
            DuckDb.quote(folder.resolve("part-" + file + ".parquet")));
  }
}
