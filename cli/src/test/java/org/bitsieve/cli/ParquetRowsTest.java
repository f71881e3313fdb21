package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet in, Parquet out: DuckDB must find the rows of its own query in what is written. */
class ParquetRowsTest extends CommandTest {
  private static final String TYPES =
      """
      SELECT i, if(i % 11 = 0, NULL, 'key' || hash(i) % 6000) AS k, 'few' || i % 5 AS few, 'w' || i // 40 AS runs,
        i % 3 = 0 AS flag, if(i % 2 = 0, NULL, i / 7) AS ratio, (i / 100)::DECIMAL(30, 2) AS price, i::FLOAT AS small,
        18446744073709551615::UBIGINT - i::UBIGINT * 900000000000000 AS huge, (i - 5000)::INTEGER AS signed,
        md5(i::VARCHAR)::UUID AS id, TIMESTAMP '2026-01-01' + INTERVAL (i) MINUTE AS stamp, INTERVAL (i) DAY AS span,
        if(i % 13 = 0, NULL, [if(n = 1, NULL, 'n' || n + i) FOR n IN range(i % 4)]) AS list,
        {a: i, b: [{c: [i, i + 1]}]} AS nested, MAP {'m' || i % 3: i} AS map, NULL::VARCHAR AS nothing
      FROM range(10000) t(i)""";

  private static List<String> rows(Path file, String where) throws SQLException {
    return duckDb("SELECT t::VARCHAR FROM read_parquet(%s) t " + where.replace("%", "%%"), file);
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
  void everyColumnIsKeptWithItsTypeAndCodec(String codec) throws Exception {
    Path file =
        parquet(
            "t.parquet",
            TYPES,
            ", ROW_GROUP_SIZE 4096, KV_METADATA {owner: 'ann'}, COMPRESSION " + codec);
    Path out = dir.resolve("out.parquet");
    Path rejects = dir.resolve("rejects.parquet");
    String isFirst = "(k IS NULL OR i IN (SELECT min(i) FROM '" + file + "' GROUP BY k))";

    run("dedupe", file, "--column", "k", "-o", out, "--rejects", rejects).ok();

    assertThat(rows(out, "")).isEqualTo(rows(file, "WHERE " + isFirst + " ORDER BY i"));
    assertThat(rows(rejects, "")).isEqualTo(rows(file, "WHERE NOT " + isFirst + " ORDER BY i"));
    for (String about :
        List.of(
            "SELECT (name, type, logical_type, repetition_type)::VARCHAR FROM parquet_schema(%s)",
            "SELECT (key, value)::VARCHAR FROM parquet_kv_metadata(%s)",
            "SELECT DISTINCT compression FROM parquet_metadata(%s)")) {
      assertThat(duckDb(about, out)).isNotEmpty().isEqualTo(duckDb(about, file));
    }
    // A reader skips row groups by their statistics.
    for (String filter :
        List.of(
            "i = 4097",
            "signed < -4990",
            "huge < 9500000000000000000",
            "runs = 'w99'",
            "k IS NULL")) {
      assertThat(rows(out, "WHERE " + filter))
          .isEqualTo(rows(file, "WHERE " + isFirst + " AND " + filter + " ORDER BY i"));
    }
    assertThat(run("count", out, "--column", "k", "--column", "i", "--column", "ratio").ok())
        .isEqualTo(rows(out, "WHERE true").size() + "\n");
  }

  @Test
  void nothingOfADroppedRowStaysInTheFile() throws Exception {
    Path file =
        parquet(
            "t.pq",
            "SELECT i, if(i % 2 = 0, 'ann', 'zoe@secret') AS email FROM range(5000) t(i)",
            ", COMPRESSION uncompressed");
    assertThat(Files.readString(file, ISO_8859_1)).contains("secret");

    pipe("zoe@secret\n", "subtract", file, "-", "--column", "email", "-o", file).ok();

    assertThat(Files.readString(file, ISO_8859_1)).doesNotContain("secret");
    assertThat(rows(file, "")).hasSize(2500);
  }

  @Test
  void groupsThatLoseNothingOrAllAreCopiedOrLeftOut() throws Exception {
    Path file = parquet("t.parquet", TYPES, ", ROW_GROUP_SIZE 4096");
    Path out = dir.resolve("out.parquet");
    pipe(lines("", 4000, 8192), "subtract", file, "-", "--column", "i", "-o", out).ok();
    assertThat(rows(out, "")).isEqualTo(rows(file, "WHERE i NOT BETWEEN 4000 AND 8191"));

    pipe("none\n", "intersect", file, "-", "--column", "k", "-o", out).ok();
    assertThat(rows(out, "")).isEmpty();
    assertThat(run("count", out, "--column", "k").ok()).isEqualTo("0\n");
  }

  @Test
  void everyCommandThatSelectsRowsWritesThem() throws Exception {
    Path a = parquet("a.parquet", "SELECT i % 3 AS id, i AS n FROM range(6) t(i)", "");
    Path b = parquet("b.parquet", "SELECT i AS id, if(i < 9, 9, i) AS n FROM range(2, 4) t(i)", "");
    Path out = dir.resolve("out.parquet");
    String numbers = "SELECT string_agg(n, '') FROM %s";
    for (List<?> command :
        List.of(
            List.of("0129", "union", a, b),
            List.of("345", "dedupe", a, "--keep", "last"),
            List.of("012", "dedupe", a, "--approximate"),
            List.of("012", "dedupe", a, "--state", dir.resolve("state")),
            List.of("9", "dedupe", b, "--state", dir.resolve("state")),
            List.of("25", "intersect", a, b, "--memory", "1m"),
            List.of("14", "query", build("f", "1\n"), a))) {
      run(Stream.concat(command.stream().skip(1), Stream.of("--column", "id", "-o", out)).toArray())
          .ok();
      assertThat(duckDb(numbers, out)).as("%s", command).containsExactly((String) command.get(0));
    }
    shell("cat a.parquet | \"$@\"", "dedupe", "--column", "id", "-o", out).ok();
    assertThat(duckDb(numbers, out)).containsExactly("012");

    run("union", a, parquet("c.parquet", "SELECT 7 AS id", ""), "--column", "id", "-o", out)
        .failsWith("c.parquet", "columns differ");
    run("dedupe", a, "--column", "id", "--counts", "-o", out).failsWith("schema");
    run("dedupe", a, "--column", "id", "-o", out, "--rejects", dir.resolve("r.csv"))
        .failsWith("--rejects");
    pipe("id\n1\n", "dedupe", "--column", "id", "-o", out).failsWith("write CSV");
    assertThat(duckDb(numbers, out)).containsExactly("012");
  }

  @Test
  void aFolderGivesAFolderWithItsPartitions() throws Exception {
    Path lake =
        parquet(
            "lake",
            "SELECT i % 250 AS id, i // 100 AS part FROM range(400) t(i)",
            ", PARTITION_BY part");
    Path out = dir.resolve("clean");
    String counts =
        "SELECT part || ':' || count(*) FROM read_parquet(%s, hive_partitioning = true) GROUP BY part ORDER BY part";

    run("dedupe", lake, "--column", "id", "-o", out, "--rejects", dir.resolve("dropped")).ok();

    assertThat(duckDb(counts, out + "/*/*.parquet")).containsExactly("0:100", "1:100", "2:50");
    assertThat(duckDb(counts, dir + "/dropped/*/*.parquet")).containsExactly("2:50", "3:100");
    run("dedupe", lake, "--column", "id", "-o", out).failsWith("exists");
    run("dedupe", lake, "--column", "id", "-o", lake.resolve("new")).failsWith("within the input");
    run("dedupe", lake, "--column", "typo", "-o", dir.resolve("other")).failsWith("typo");
    assertThat(dir.toFile().list()).containsExactlyInAnyOrder("lake", "clean", "dropped");
  }

  @ParameterizedTest
  @CsvSource({
    "byte_stream_split_extended.gzip, int32_plain",
    "concatenated_gzip_members, long_col",
    "delta_encoding_optional_column, c_birth_year",
    "delta_length_byte_array, FRUIT",
    "dict-page-offset-zero, l_partkey",
    "int32_with_null_pages, int32_field",
    "nullable.impala, id"
  })
  void copiesWhatOtherProgramsWrote(String name, String column) throws Exception {
    Path file = shared("parquet/" + name + ".parquet");
    Path out = dir.resolve("out.parquet");
    Path rejects = dir.resolve("rejects.parquet");
    String some =
        String.join(
            "\n", run("dedupe", file, "--column", column).ok().lines().skip(2).limit(3).toList());
    Path list = file("list", some + "\n0\n");

    run("subtract", file, list, "--column", column, "-o", out, "--rejects", rejects).ok();

    // DuckDB cannot read fixed bytes whose streams are split.
    String all =
        name.startsWith("byte")
            ? "(int32_plain, float_byte_stream_split, int64_byte_stream_split)"
            : "t";
    String query =
        "SELECT "
            + all
            + "::VARCHAR FROM %s t WHERE coalesce("
            + column
            + "::VARCHAR IN (FROM read_csv(%s, header = false, all_varchar = true)), false) = ";
    assertThat(duckDb(query + false, out, list))
        .containsExactlyInAnyOrderElementsOf(duckDb(query + false, file, list));
    assertThat(duckDb(query + true, rejects, list))
        .containsExactlyInAnyOrderElementsOf(duckDb(query + true, file, list));
    assertThat(duckDb("SELECT count(*) FROM read_parquet([%s, %s])", out, rejects))
        .isEqualTo(duckDb("SELECT count(*) FROM %s", file));
  }

  @Test
  void hadoopsLz4IsReadAndWritten() {
    Path out = dir.resolve("out.parquet");
    Path file = sample("spark-lz4.parquet");
    run("union", file, file, "--column", "name", "-o", out).ok();
    assertThat(run("dedupe", out, "--header").ok()).isEqualTo("name\na\n");
  }
}
