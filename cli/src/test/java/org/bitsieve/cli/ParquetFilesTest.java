package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that DuckDB writes, and folders that Spark 4.1 wrote. */
class ParquetFilesTest extends CommandTest {
  private static final String TYPES =
      """
      SELECT if(i % 7 = 0, NULL, 'key' || i) AS text, 'few' || i % 5 AS few, i - 9 AS big, (i % 100 - 50)::TINYINT AS tiny,
        18446744073709551615::UBIGINT - i::UBIGINT AS huge, (4294967295 - i)::UINTEGER AS wide, md5(i::VARCHAR)::UUID AS id,
        ('b' || i)::BLOB AS bytes, {item: if(i % 3 = 0, NULL, i)} AS box
      FROM range(9000) t(i)""";

  private static void sql(String statement) throws SQLException {
    try (Connection db = DriverManager.getConnection("jdbc:duckdb:");
        Statement run = db.createStatement()) {
      run.execute(statement);
    }
  }

  private Path parquet(String name, String query, String options) throws SQLException {
    sql("COPY (" + query + ") TO '" + dir.resolve(name) + "' (FORMAT parquet" + options + ")");
    return dir.resolve(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uncompressed",
        "snappy",
        "gzip",
        "brotli",
        "lz4_raw",
        "zstd, PARQUET_VERSION v2",
        "snappy, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 1"
      })
  void valuesAreTheKeysOfTheirText(String codec) throws Exception {
    Path file = parquet("t.parquet", TYPES, ", ROW_GROUP_SIZE 4096, COMPRESSION " + codec);
    Path none = file("none", "");
    for (String column :
        List.of("text", "few", "big", "tiny", "huge", "wide", "id", "bytes", "box.item")) {
      Path csv = dir.resolve("t.csv");
      sql(
          "COPY (SELECT "
              + column
              + " AS \""
              + column
              + "\" FROM '"
              + file
              + "') TO '"
              + csv
              + "'");
      assertThat(run("subtract", file, none, "--column", column).ok())
          .as(column)
          .isEqualTo(Files.readString(csv));
    }
    assertThat(run("count", file, "--column", "TEXT").ok()).isEqualTo("7714\n");
  }

  /** Version 1 has Snappy; version 2 has zstd and the delta encodings. */
  @ParameterizedTest
  @ValueSource(strings = {"spark-v1", "spark-v2"})
  void readsSparksFoldersAndChecksTheirPages(String name) throws Exception {
    Path folder = Path.of("src/test/resources/golden", name);
    String rows =
        LongStream.range(0, 600)
            .mapToObj(
                id ->
                    (id % 9 == 0 ? "" : "ключ" + id)
                        + ","
                        + (id % 5 - 2)
                        + ","
                        + id * id
                        + ",b"
                        + id
                        + "\n")
            .collect(Collectors.joining());
    assertThat(run("dedupe", folder, "--column=1", "--column=2", "--column=3", "--column=4").ok())
        .isEqualTo("text,few,big,bytes\n" + rows);

    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder, "*.parquet")) {
      byte[] bytes = Files.readAllBytes(parts.iterator().next());
      bytes[60] ^= 1;
      run("count", Files.write(dir.resolve("t"), bytes), "--column", "text").failsWith("checksum");
    }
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
  void refusesOtherTypesByName() throws Exception {
    Path file =
        parquet(
            "t.parquet",
            "SELECT 1.5::DOUBLE a, DATE '2026-01-02' b, 7::DECIMAL(9, 2) c, [1] d, true e, now() f",
            "");
    Map.of(
            "a",
            "DOUBLE",
            "b",
            "DATE",
            "c",
            "DECIMAL",
            "d",
            "a list",
            "4",
            "LIST",
            "e",
            "BOOLEAN",
            "f",
            "TIMESTAMP",
            "g",
            "not there")
        .forEach((column, words) -> run("count", file, "--column", column).failsWith(words));
    run("count", file).failsWith("--column one of a, b");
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
  void aCutFileIsAnErrorAndDamageNeverLosesRowsUnseen() throws Exception {
    byte[] whole =
        Files.readAllBytes(
            parquet("t.parquet", "SELECT i AS id FROM range(200) t(i)", ", COMPRESSION gzip"));
    Path copy = dir.resolve("copy.parquet");
    for (int at = 0; at < whole.length; at += 3) {
      run("count", Files.write(copy, Arrays.copyOf(whole, at)), "--column", "1")
          .failsWith("cut off");

      byte[] damaged = whole.clone();
      damaged[at + 5 < whole.length ? at + 5 : at] ^= 0x15;
      Result result = run("count", Files.write(copy, damaged), "--column", "1");
      if (result.status() == 0) {
        assertThat(result.out()).isEqualTo("200\n");
      } else {
        result.failsWith("copy.parquet");
      }
    }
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
