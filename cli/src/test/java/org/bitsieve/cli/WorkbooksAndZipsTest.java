package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class WorkbooksAndZipsTest extends CommandTest {
  /** Each name is followed by its content. */
  private Path zip(String name, String... files) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(dir.resolve(name)))) {
      for (int i = 0; i < files.length; i += 2) {
        out.putNextEntry(new ZipEntry(files[i]));
        out.write(files[i + 1].getBytes(UTF_8));
      }
    }
    return dir.resolve(name);
  }

  /**
   * Style 1 is a date, 2 a date and a time, and 3 a number with a unit. A second sheet has one
   * cell.
   */
  private Path book(String... rows) throws IOException {
    String data =
        IntStream.range(0, rows.length)
            .mapToObj(i -> "<row r='" + (i + 1) + "'>" + rows[i] + "</row>")
            .collect(Collectors.joining());
    return zip(
        "book.xlsx",
        "_rels/.rels",
        "<r><Relationship Type='/officeDocument' Target='xl/workbook.xml'/></r>",
        "xl/workbook.xml",
        "<workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets><sheet name='Main' r:id='a'/><sheet name='Done' r:id='b'/></sheets></workbook>",
        "xl/_rels/workbook.xml.rels",
        "<r><Relationship Id='a' Type='/worksheet' Target='a.xml'/><Relationship Id='b' Type='/worksheet' Target='/xl/b.xml'/><Relationship Type='/styles' Target='../xl/styles.xml'/></r>",
        "xl/styles.xml",
        "<s><numFmts><numFmt numFmtId='164' formatCode='0 \"days\"'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='22'/><xf numFmtId='164'/></cellXfs></s>",
        "xl/a.xml",
        "<w><sheetData>" + data + "</sheetData></w>",
        "xl/b.xml",
        "<w><sheetData><row r='1'>" + number("42") + "</row></sheetData></w>");
  }

  private static String text(String text) {
    return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
  }

  private static String number(String digits) {
    return "<c><v>" + digits + "</v></c>";
  }

  private Path mixed() throws IOException {
    return book(
        text("A title"),
        "",
        text("id") + text("note"),
        number("4.2E+1") + text("=1+1"),
        number("42.0") + text("again"),
        text("007") + text("a,\"b\"_x000D_\nc"),
        number("1.1000000000000001") + text(" -x "),
        "<c s='1'><v>46024</v></c><c s='2'><v>46024.4375</v></c>",
        "<c s='3'><v>5</v></c><c t='b'><v>1</v></c>",
        "<c><f>2*3</f><v>6</v></c>" + number("1.2345678901234568E+17"),
        text("TRUE"));
  }

  private static final String MIXED =
      "id,note\n42,'=1+1\n007,\"a,\"\"b\"\"\nc\"\n1.1,' -x \n2026-01-02,2026-01-02T10:30:00\n5,TRUE\n6,123456789012345680\nTRUE,\n";

  @Test
  void aSheetReadsAsTheCsvThatItShows() throws Exception {
    Path book = mixed();
    assertThat(run("dedupe", book, "--column", "ID", "--encoding", "GBK").ok()).isEqualTo(MIXED);
    assertThat(shell("cat book.xlsx | \"$@\"", "dedupe", "--column", "1", "--header").ok())
        .isEqualTo(MIXED);
    assertThat(
            run("intersect", book, file("list", "=1+1\n"), "--column", "note", "--skip-bad").ok())
        .isEqualTo("id,note\n42,'=1+1\n");
    assertThat(run("intersect", book, book, "--column", "id", "--other-sheet", "done").ok())
        .hasLineCount(3);
    assertThat(run("query", build("f", "42\n"), book, "--sheet", "2").ok()).isEqualTo("42\n");

    run("count", book, "--column", "mail").failsWith("no column", "sheet \"Main\"");
    run("count", book, "--sheet", "Mian").failsWith("\"Main\", \"Done\"");
    run("count", book, "--column", "note").failsWith("line 10", "15 digits");
    run("count", book, "--json-field", "/id").failsWith("workbook");
    run("count", book("<c><f>1</f></c>")).failsWith("formula");
  }

  @Test
  void aSingleColumnIsAListOfItsValues() throws IOException {
    Path book = book(text("a,b"), text("007"), text("two\nlines"));
    Path filter = build("f", "a,b\0" + "007\0two\nlines\0", "-z", "--kind", "exact");
    assertThat(run("query", filter, book, "-c").ok()).isEqualTo("3\n");
  }

  @Test
  void rowsAreWrittenBackWithTheirTypes() throws IOException {
    Path out = dir.resolve("out.xlsx");
    run("dedupe", mixed(), "--column", "id", "-o", out).ok();
    assertThat(run("dedupe", out, "--column", "id").ok()).isEqualTo(MIXED);
    try (ZipFile written = new ZipFile(out.toFile())) {
      byte[] sheet =
          written.getInputStream(written.getEntry("xl/worksheets/sheet1.xml")).readAllBytes();
      assertThat(new String(sheet, UTF_8))
          .contains("<v>42</v>", ">007</t>", ">=1+1</t>", "<v>46024</v>")
          .doesNotContain("<f>");
    }
    run("dedupe", mixed(), "--column", "id", "--counts", "-o", out).ok();
    assertThat(run("dedupe", out, "--column", "id").ok()).startsWith("count,id,note\n2,42,'=1+1\n");
    run(
            "dedupe",
            file("t.csv", "id;n\n1;a,b\n1;a,b\n"),
            "-o",
            out,
            "--rejects",
            dir.resolve("r.xlsx"))
        .ok();
    assertThat(run("dedupe", out, "--header").ok()).isEqualTo("id,n\n1,\"a,b\"\n");
    assertThat(run("dedupe", dir.resolve("r.xlsx")).ok()).isEqualTo("1,\"a,b\"\n");
  }

  @Test
  void aWorkbookThatUnpacksToFarMoreIsRefused() throws IOException {
    run("count", book(" ".repeat(60 << 20))).failsWith("200 times");
    String[] wide = new String[5000];
    Arrays.fill(wide, "<c r='XFD1'><v>1</v></c>");
    run("count", book(wide), "--column", "1").failsWith("200 times");
  }

  @Test
  void aZipIsItsFilesInOrder() throws Exception {
    Path zip =
        zip(
            "t.zip",
            "b.csv",
            "id,n\n1,b",
            "__MACOSX/._b.csv",
            "\0\5",
            "in/",
            "",
            "in/.DS_Store",
            "\0",
            "in/a.csv",
            "id,n\n2,a\n1,a\n");
    assertThat(run("dedupe", zip, "--column", "id").ok()).isEqualTo("id,n\n1,b\n2,a\n");
    assertThat(shell("cat t.zip | \"$@\"", "count", "--column", "id").ok()).isEqualTo("2\n");
    assertThat(run("count", zip("empty.zip")).ok()).isEqualTo("0\n");
    assertThat(pipe("PK\nPAR1\n", "count").ok()).isEqualTo("2\n");

    run("count", zip, "--column", "x").failsWith("t.zip, b.csv, line 1", "--member");
    Result some = run("dedupe", zip, "--column", "id", "--member", "A.c?v", "-q");
    assertThat(some.ok()).isEqualTo("id,n\n2,a\n1,a\n");
    assertThat(some.err()).startsWith("read in/a.csv of ");
    run("count", zip, "--member", "*.txt").failsWith("b.csv, in/a.csv");
    run("count", zip("t.ods", "META-INF/manifest.xml", "")).failsWith("save it as .xlsx");
  }

  @Test
  void aCutOrDamagedArchiveGivesTheWholeResultOrAnError() throws IOException {
    for (Path file :
        List.of(
            zip("t.zip", "a", "id\n" + lines("", 0, 50), "b", "id\n" + lines("", 50, 99)),
            mixed())) {
      byte[] whole = Files.readAllBytes(file);
      String expected = run("dedupe", file, "--column", "id").ok();
      int step = whole.length > 1000 ? 7 : 1;
      for (int at = 0; at < whole.length; at += step) {
        run("count", Files.write(file, Arrays.copyOf(whole, at)), "--column", "id")
            .failsWith("cut off");

        byte[] damaged = whole.clone();
        damaged[at] ^= 0x15;
        Result result = run("dedupe", Files.write(file, damaged), "--column", "id");
        if (result.status() == 0) {
          assertThat(result.out()).as("byte %d of %s", at, file).isEqualTo(expected);
        } else {
          result.failsWith(file.toString());
        }
      }
    }
  }

  @Test
  void whatAWorkbookLacksIsNeverTakenForAValue() throws IOException {
    run("count", book()).failsWith("is a chart", "--sheet");
    run("count", book(number("1"), "<c t='s'><v>0</v></c>")).failsWith("text is missing");
    assertThat(run("count", book(text("a") + "<c t='inlineStr'/>")).ok()).isEqualTo("1\n");
    String failed = "<c t='e'><f>NA()</f><v>#N/A</v></c>";
    Path errors = book(text("id") + text("n"), failed + number("1"), number("2") + failed);
    run("dedupe", errors, "--column", "id").failsWith("line 2", "the error #N/A");
    assertThat(run("dedupe", errors).ok()).isEqualTo("id,n\n#N/A,1\n2,#N/A\n");
    Path uncalculated = book(text("id") + text("n"), number("1") + "<c><f>A2</f></c>");
    assertThat(run("count", uncalculated, "--column", "id").ok()).isEqualTo("1\n");
    run("dedupe", uncalculated, "--column", "id").failsWith("never calculated");
  }

  @Test
  void aFormulaCannotHideBehindASemicolon() throws IOException {
    assertThat(run("dedupe", book(text("x;=1+1;-2"))).ok()).isEqualTo("x;'=1+1;-2\n");
  }

  @Test
  void filesThatCannotBeJoinedAreRefusedOnAPipe() throws Exception {
    zip("a.zip", "a.txt", "1\n");
    build("a.sieve", "1\n", "--kind", "exact");
    shell("cat a.zip a.zip | \"$@\"", "dedupe").failsWith("joined");
    shell("cat a.sieve a.sieve | \"$@\"", "dedupe").failsWith("joined");
  }

  @Test
  void theLowerRowOfAMergedHeaderIsNoKey() throws IOException {
    // The last row's text ends the rows, and adds the merge.
    Path book =
        book(
            text("id") + text("name") + text("name"),
            "<c/>" + text("first") + text("last"),
            text("1")
                + "</row></sheetData><mergeCells><mergeCell ref='A1:A2'/></mergeCells><sheetData><row>");
    run("count", book, "--column", "id").failsWith("--header-line 2");
    assertThat(run("count", book, "--column", "id", "--header-line", 2).ok()).isEqualTo("1\n");
  }
}
