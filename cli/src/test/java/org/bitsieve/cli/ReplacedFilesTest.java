package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** No command replaces a file with less than it held, but for the rows it was asked to drop. */
class ReplacedFilesTest extends CommandTest {
  @BeforeEach
  void makeFiles() throws IOException {
    Path files = Path.of("src/test/resources/files");
    Files.copy(files.resolve("crm.xlsx"), dir.resolve("crm.xlsx"));
    Files.copy(files.resolve("crm.xlsx"), dir.resolve("crm.bak"));
    Files.copy(files.resolve("t.pq"), dir.resolve("t.pq"));
    Files.copy(files.resolve("t.pq"), Files.createDirectory(dir.resolve("lake")).resolve("part"));
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(dir.resolve("lists")))) {
      for (String name : List.of("a", "b")) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write("1\n2\n".getBytes(UTF_8));
      }
    }
    try (OutputStream tar = new GZIPOutputStream(Files.newOutputStream(dir.resolve("backup")))) {
      tar.write(("a.txt" + "\0".repeat(252) + "ustar").getBytes(UTF_8));
    }
    file("app.db", "SQLite format 3\0\20\0\1\1\0@  \0\0\0\1");
    file("a", "1\n2\n2\n3\n");
    file("b", "2\n4\n");
    Files.createSymbolicLink(dir.resolve("link"), Path.of("b"));
    file("hosts", "# why\n0.0.0.0 x y\n");
    file("table", "id,n\n1,x\n1,y\n");
    file("titled", "Report of May\nid,n\n1,x\n1,y\n");
    build("filter", "1\n");
    build("index", "01\n2\n", "--kind", "exact");
    build("ids", "1\n2\n", "--kind", "bitmap");
    build("more", "2\n3\n", "--kind", "bitmap");
  }

  /** A word that is the name of a file stands for its path. */
  private Result runWords(String command) {
    return run(
        Stream.of(command.split(" ", -1))
            .map(word -> Files.exists(dir.resolve(word)) ? dir.resolve(word) : word)
            .toArray());
  }

  @ParameterizedTest
  @CsvSource({
    "dedupe crm.xlsx --column email, crm.xlsx, a workbook",
    "subtract crm.xlsx a --column email, crm.xlsx, a workbook",
    "query filter crm.xlsx --column email, crm.xlsx, a workbook",
    "dedupe crm.bak --column email, crm.xlsx, a workbook",
    "dedupe crm.bak --column email, crm.bak, a workbook",
    "dedupe a, lake/part, a Parquet file",
    "dedupe lake --column id, lake/part, a Parquet file",
    "export ids, t.pq, a Parquet file",
    "export ids --format roaring32, app.db, not text",
    "union lists a, lists, a zip archive",
    "dedupe a, backup, not text",
    "dedupe a, app.db, not text",
    "subtract a b, b, an input",
    "subtract a b, link, an input",
    "intersect a table --other-column id, table, an input",
    "query filter a -c, a, an input",
    "dedupe hosts --delimiter whitespace --column 2-, hosts, an input",
    "dedupe hosts --comment #, hosts, an input",
    "dedupe titled --column id, titled, above its header",
    "union table titled --column id, titled, above its header",
    "build a, a, not a filter",
    "union a b --integers, a, not a filter",
    "build index, index, an input",
    "build index --kind exact --numeric, index, an input",
    "union index a --integers, index, an input",
    "subtract ids more, more, an input"
  })
  void refuses(String command, String output, String reason) throws IOException {
    byte[] before = Files.readAllBytes(dir.resolve(output));

    runWords(command + " -o " + output).failsWith(output, reason);
    assertThat(dir.resolve(output)).hasBinaryContent(before);
  }

  @ParameterizedTest
  @CsvSource({
    "dedupe a, a, 1 2 3",
    "dedupe a, table, 1 2 3",
    "dedupe table --column id, table, 'id,n 1,x'",
    "union titled table --column id, table, 'id,n 1,x'",
    "subtract a b, a, 1 3",
    "intersect a b, b, 2",
    "query filter a, a, 1"
  })
  void replacesTextWithItsRowsOrAnotherResult(String command, String output, String lines) {
    runWords(command + " -o " + output).ok();

    assertThat(dir.resolve(output)).hasContent(lines.replace(' ', '\n'));
  }

  @Test
  void aCommandCanBeRunAgain() {
    for (int i = 0; i < 2; i++) {
      runWords("dedupe crm.xlsx --column email -o " + dir.resolve("clean.xlsx")).ok();
      runWords("dedupe a -o " + dir.resolve("out.gz")).ok();
      runWords("export ids --format roaring32 -o " + dir.resolve("narrow")).ok();
      runWords("export ids --format roaring64 -o " + dir.resolve("wide")).ok();
      runWords("build index a --kind exact -o index").ok();
      runWords("subtract ids more -o ids").ok();
    }
    runWords("dedupe clean.xlsx --column email -o clean.xlsx").ok();

    assertThat(runWords("export index").ok().lines()).containsOnly("01", "1", "2", "3");
    assertThat(runWords("export ids").ok()).isEqualTo("1\n");
  }

  @Test
  void standardInputIsAnInputToo() throws Exception {
    shell("\"$@\" <a", "query", "filter", "-c", "-o", "a").failsWith("an input");
  }
}
