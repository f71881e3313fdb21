package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands on files that DuckDB writes. */
class ParquetFilesTest extends CommandTest {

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "101::DECIMAL(38, 0)|101",
        "-1.50::DECIMAL(9, 2)|-1.5",
        "100::DECIMAL(18, 3)|100",
        "101::DOUBLE|101",
        "0.1::FLOAT|0.1",
        "1e-7::DOUBLE|0.0000001",
        "'nan'::DOUBLE|\"\"",
        "true|true",
        "DATE '1969-01-02'|1969-01-02",
        "TIMESTAMP '2026-01-02'|2026-01-02",
        "TIMESTAMP_NS '2026-01-02 10:30:00'|2026-01-02T10:30:00",
        "TIMESTAMP_MS '1960-01-02 10:30:00.25'|1960-01-02T10:30:00.25",
        "TIMESTAMPTZ '2026-01-02 10:30:00+01'|2026-01-02T09:30:00Z",
        "TIME '10:30'|10:30:00"
      })
  void aValueHasOneText(String value, String key) throws Exception {
    assertThat(
            run("dedupe", parquet("t.parquet", "SELECT " + value + " AS k", ""), "--column", "k")
                .ok())
        .isEqualTo("k\n" + key + "\n");
  }

  @Test
  void anIdThatADoubleHasRoundedIsRefused() throws Exception {
    Path file = parquet("t.parquet", "SELECT 1234567890123456789::DOUBLE AS k", "");
    run("count", file, "--column", "k").failsWith("lost the last digits");
    assertThat(run("count", file, "--header").ok()).isEqualTo("1\n");
  }

  @Test
  void aPartitionIsAColumnAndOneThatAFileLacksIsNull() throws Exception {
    Path lake =
        parquet("lake", "FROM (VALUES (1, 'a/b +'), (2, NULL)) t(id, part)", ", PARTITION_BY part");
    assertThat(run("dedupe", lake, "--column", "part", "--column", "id").ok().lines())
        .containsExactlyInAnyOrder("part,id", "a/b +,1", ",2");
    parquet("lake/0.parquet", "SELECT 3 AS id, NULL::DOUBLE AS email", "");
    parquet("lake/z.parquet", "SELECT 'ann' AS email", "");
    assertThat(run("count", lake, "--column", "email").ok()).isEqualTo("1\n");
    run("count", lake, "--column", "mail").failsWith("not there");
  }

  @Test
  void theSameRowIsOneKeyInCsvAndParquet() throws Exception {
    Path file = parquet("t.parquet", "SELECT 1.5 AS n, NULL AS note, DATE '2026-01-02' AS day", "");
    Path table = file("t.csv", "n;note;day\n1.5;;2026-01-02\n1.5;;2026-01-03\n");
    assertThat(run("subtract", table, file, "--header").ok())
        .isEqualTo("n;note;day\n1.5;;2026-01-03\n");
  }
}
