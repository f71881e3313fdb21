package org.bitsieve.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.bitsieve.input.Chunk;
import org.bitsieve.input.InputException;
import org.bitsieve.input.InputFormat;
import org.bitsieve.input.KeyReader;
import org.bitsieve.input.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that DuckDB writes, and folders that Spark 4.1 wrote. */
class OtherWritersTest {
  private static final String TYPES =
      """
      SELECT if(i % 7 = 0, NULL, 'key' || i) AS text, 'few' || i % 5 AS few, i - 9 AS big, (i % 100 - 50)::TINYINT AS tiny,
        18446744073709551615::UBIGINT - i::UBIGINT AS huge, (4294967295 - i)::UINTEGER AS wide, md5(i::VARCHAR)::UUID AS id,
        ('b' || i)::BLOB AS bytes, {item: if(i % 3 = 0, NULL, i)} AS box
      FROM range(9000) t(i)""";

  @TempDir Path dir;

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

  /** Returns the header and every row, as CSV. */
  private static String csv(Path file, String... columns) throws IOException {
    StringBuilder text = new StringBuilder();
    InputFormat format =
        InputFormat.builder().columns(List.of(columns)).keepRowsWithoutKey(true).build();
    new KeyReader(List.of(Source.of(file)), format)
        .onHeader(header -> text.append(new String(header, UTF_8)).append('\n'))
        .read(
            Chunk::rows,
            (chunk, rows) -> {
              for (int i = 0; i < rows.size(); i++) {
                text.append(new String(rows.copy(i), UTF_8)).append('\n');
              }
            });
    return text.toString();
  }

  private static void assertRefused(Path file, String column, String words) {
    assertThatThrownBy(() -> csv(file, column))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(words);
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
    Path expected = dir.resolve("t.csv");
    for (String column :
        List.of("text", "few", "big", "tiny", "huge", "wide", "id", "bytes", "box.item")) {
      sql("COPY (SELECT %s AS \"%1$s\" FROM '%s') TO '%s'".formatted(column, file, expected));
      assertThat(csv(file, column)).as(column).isEqualTo(Files.readString(expected));
    }
    InputFormat otherCase = InputFormat.builder().columns(List.of("TEXT")).build();
    KeyReader reader = new KeyReader(List.of(Source.of(file)), otherCase);
    reader.read(Chunk::keys, (chunk, keys) -> {});
    assertThat(reader.counts()).isEqualTo(new KeyReader.Counts(7714, 1286, 0));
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
    assertThat(csv(folder, "1", "2", "3", "4")).isEqualTo("text,few,big,bytes\n" + rows);

    try (DirectoryStream<Path> parts = Files.newDirectoryStream(folder, "*.parquet")) {
      byte[] bytes = Files.readAllBytes(parts.iterator().next());
      bytes[60] ^= 1;
      assertRefused(Files.write(dir.resolve("t"), bytes), "text", "checksum");
    }
  }

  @ParameterizedTest
  @CsvSource({"a, INTERVAL", "d, a list", "2, LIST", "g, not there"})
  void refusesOtherTypesByName(String column, String words) throws Exception {
    String row = "SELECT INTERVAL 1 DAY a, [1] d";
    assertRefused(parquet("t.parquet", row, ""), column, words);
  }

  @Test
  void aCutFileIsAnErrorAndDamageNeverLosesRowsUnseen() throws Exception {
    Path file = parquet("t.parquet", "SELECT i AS id FROM range(200) t(i)", ", COMPRESSION gzip");
    byte[] whole = Files.readAllBytes(file);
    Path copy = dir.resolve("copy.parquet");
    for (int at = 0; at < whole.length; at += 3) {
      assertRefused(Files.write(copy, Arrays.copyOf(whole, at)), "1", "cut off");

      byte[] damaged = whole.clone();
      damaged[at + 5 < whole.length ? at + 5 : at] ^= 0x15;
      try {
        assertThat(csv(Files.write(copy, damaged), "1").lines().skip(1).distinct()).hasSize(200);
      } catch (InputException refused) {
        assertThat(refused).hasMessageContaining("copy.parquet");
      }
    }
  }
}
