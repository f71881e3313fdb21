package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The commands on files that DuckDB writes. */
class ParquetFilesTest extends CommandTest {

  private Path parquet(String name, String query, String options) throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        Statement copy = db.createStatement()) {
      copy.execute(
          "COPY (" + query + ") TO '" + dir.resolve(name) + "' (FORMAT parquet" + options + ")");
    }
    return dir.resolve(name);
  }

  @Test
  void severalColumnsMakeTheKeyThatCsvDoes() throws Exception {
    Path file =
        parquet(
            "t.parquet",
            "FROM (VALUES ('a,b', 1), ('q\"', NULL), ('a,b', 1), ('c', 2)) t(k, n)",
            "");
    assertThat(run("dedupe", file, "--column", "k", "--column", "n").ok())
        .isEqualTo("k,n\n\"a,b\",1\n\"q\"\"\",\nc,2\n");
    assertThat(
            run(
                    "intersect",
                    file("t.csv", "n,k\n1,\"a,b\"\n1,c\n"),
                    file,
                    "--column",
                    "k",
                    "--column",
                    "n")
                .ok())
        .isEqualTo("n,k\n1,\"a,b\"\n");
    assertThat(shell("cat t.parquet | \"$@\"", "dedupe", "--column", "1").ok())
        .isEqualTo("k\n\"a,b\"\n\"q\"\"\"\nc\n");
  }

  @Test
  void anErrorNamesTheFlagAndTheColumns() throws Exception {
    run("count", parquet("t.parquet", "SELECT 1 a, 2 b", "")).failsWith("--column one of a, b");
  }

  @Test
  void aFolderIsOneInputAndLocateFindsItsFiles() throws Exception {
    Path lake =
        parquet(
            "lake", "SELECT i AS id, i // 100 AS part FROM range(300) t(i)", ", PARTITION_BY part");
    file("lake/_SUCCESS", "");
    List<Object> locate = new ArrayList<>(List.of("locate", 142));
    for (int part = 0; part < 3; part++) {
      Path data = lake.resolve("part=" + part + "/data_0.parquet");
      locate.add(data + ".sieve");
      run("build", data, "--column", "id", "--fpp", "1e-6", "-o", data + ".sieve").ok();
    }
    assertThat(run(locate.toArray()).ok()).isEqualTo(locate.get(3) + "\n");
    assertThat(run("dedupe", lake, "--column", "id").ok()).isEqualTo("id\n" + lines("", 0, 300));
    assertThat(
            run("dedupe", parquet("empty.parquet", "SELECT 1 AS id LIMIT 0", ""), "--column", "id")
                .ok())
        .isEqualTo("id\n");

    Files.delete(file("lake/notes.txt", "").resolveSibling("_SUCCESS"));
    run("count", lake, "--column", "id").failsWith("notes.txt");
    Files.createDirectory(lake.resolve("_delta_log"));
    run("count", lake, "--column", "id").failsWith("_delta_log");
  }

  @Test
  void aRepeatedLongValueIsStreamed() throws Exception {
    parquet("t.parquet", "SELECT repeat('x', 50000) AS k FROM range(10000)", "");
    assertThat(shell("\"$@\"", "count", "t.parquet", "--column", "k", "--trim").ok())
        .isEqualTo("1\n");
  }

  @Test
  void joinedFilesAreRefused() throws Exception {
    parquet("a.parquet", "SELECT i % 3 AS id FROM range(900) t(i)", "");
    parquet("b.parquet", "SELECT i % 5 AS id FROM range(900) t(i)", "");
    shell("cat a.parquet b.parquet | \"$@\"", "dedupe", "--column", "id").failsWith("joined");
  }
}
