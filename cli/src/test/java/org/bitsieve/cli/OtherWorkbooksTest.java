package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Workbooks that other programs wrote, and ours as they read them. */
class OtherWorkbooksTest extends CommandTest {
  @ParameterizedTest
  @CsvSource({
    "gnumeric, email, ann@example.org bob@example.org cy@example.org",
    "dxf-hides-date, key, 2026-01-02",
    "inline-phonetic, key, 山田",
    "shared-text-unlisted, key, ann",
    "merged, customer, C-1 C-2",
    "padded, zip, 01234 00501 90001",
    "same-date, key, 2026-01-02",
    "strict, key, ann",
    "iso-dates, joined, 2026-01-02",
    "workbook-elsewhere, key, ann"
  })
  void aKeyIsWhatAPersonSees(String name, String column, String keys) {
    Path book = sample(name + ".xlsx");
    Path copy = dir.resolve("copy.xlsx");
    String list = keys.replace(' ', '\n');
    run("dedupe", book, "--column", column, "-o", copy).ok();
    for (Path file : List.of(book, copy)) {
      assertThat(pipe(list, "subtract", file, "-", "--column", column, "-c").ok()).isEqualTo("0\n");
      assertThat(run("count", file, "--column", column).ok())
          .isEqualTo(list.lines().count() + "\n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"openpyxl-formula.xlsx", "xlsxwriter-formula.xlsx"})
  void aFormulaWithNoResultIsRefused(String name) {
    run("count", sample(name), "--column", "key").failsWith("line 2", "recalculate");
    assertThat(run("count", sample(name), "--column", "raw").ok()).isEqualTo("3\n");
  }

  @ParameterizedTest
  @CsvSource({
    "issue_174, 'Your Ref #,Contact Name,'",
    "SimpleStrict, 'test 2,,2'",
    "new_line_errors, 'show \"\"_x000D_\"\" in'",
    "51519, '1,豊田,豊田車会社,'",
    "date_1904, '2021-01-01,15'"
  })
  void readsThePublicFiles(String name, String part) {
    assertThat(run("dedupe", shared("excel/" + name + ".xlsx")).ok()).contains(part);
  }

  @Test
  void textThatCannotBeFoundIsNeverBlank() {
    run("count", shared("excel/sample-beta.xlsx")).failsWith("text is missing");
  }

  @Test
  void aLaterInputIsNeverReadInPartUnseen() {
    Path crm = sample("crm.xlsx");
    Path two = sample("two-sheets.xlsx");
    run("subtract", crm, two, "--column", "email").failsWith("--other-sheet all");
    assertThat(run("subtract", crm, two, "--column", "email", "--other-sheet", "all", "-c").ok())
        .isEqualTo("1\n");
    assertThat(run("subtract", crm, two, "--column", "email", "--other-sheet", 1, "-q").err())
        .contains("read sheet \"2025\" of");
    assertThat(run("count", two, "--column", "email").err()).contains("read sheet \"2025\" of");
  }

  @Test
  void openpyxlFindsTheWidthsFormatsAndTypesOfWhatItWrote() throws IOException {
    String python = "/usr/bin/python3";
    assumeTrue(
        Files.exists(Path.of(python))
            && Programs.output(List.of(python, "-c", "import openpyxl")).isEmpty(),
        "openpyxl is not installed");
    String write =
        """
        import sys, datetime, openpyxl
        book = openpyxl.Workbook()
        sheet = book.active
        sheet.append(['k', 'price', 'day', 'flag', 'note'])
        for k in [1, 1, 2]:
            sheet.append([k, 1 / 3, datetime.datetime(2026, 1, 2, 10, 30), True, ' <a> & b'])
            sheet.cell(sheet.max_row, 2).number_format = '#,##0.00 "R&D <€>"'
            sheet.cell(sheet.max_row, 3).number_format = 'dd.mm.yyyy'
        sheet.column_dimensions['B'].width = 33
        book.save(sys.argv[1])
        """;
    String show =
        """
        import sys, openpyxl
        sheet = openpyxl.load_workbook(sys.argv[1]).active
        print(ascii([(cell.value, cell.number_format) for cell in sheet[sheet.max_row]]), sheet.column_dimensions['B'].width)
        """;
    Path book = dir.resolve("book.xlsx");
    Path out = dir.resolve("out.xlsx");
    assertThat(
            Programs.output(
                List.of(python, "-X", "utf8", file("write.py", write).toString(), book.toString())))
        .isEmpty();

    run("dedupe", book, "--column", "k", "-o", out).ok();

    assertThat(Programs.output(List.of(python, "-Wignore", "-c", show, out.toString())))
        .endsWith(" 33.0")
        .isEqualTo(Programs.output(List.of(python, "-Wignore", "-c", show, book.toString())));
  }

  @Test
  void libreOfficeShowsTheCsvThatWentInAndItsOwnCopyGivesTheSameKeys() throws IOException {
    String office = "/usr/bin/soffice";
    assumeTrue(Files.exists(Path.of(office)), "LibreOffice is not installed");
    String rows =
        "k,zip,price,id,note\n1.10,00501,12.50,12345678901234567890,=1+1\n7,90001,3,123456789012,\"a,\nb\"\n";
    Path table = file("t.csv", rows);
    Path out = dir.resolve("out.xlsx");
    run("dedupe", table, "--column", "k", "-o", out).ok();

    for (String format :
        List.of("csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,true", "xlsx")) {
      Programs.output(
          List.of(
              office,
              "-env:UserInstallation=" + dir.resolve("profile").toUri(),
              "--headless",
              "--convert-to",
              format,
              "--outdir",
              dir.resolve("saved").toString(),
              out.toString()));
    }

    assertThat(dir.resolve("saved/out.csv")).hasContent(rows);
    assertThat(
            run(
                    "subtract",
                    table,
                    dir.resolve("saved/out.xlsx"),
                    "--column",
                    "k",
                    "--column",
                    "zip",
                    "--column",
                    "note",
                    "-c")
                .ok())
        .isEqualTo("0\n");
  }
}
