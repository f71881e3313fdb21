package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.key.Key;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A table comes back as it was, but for the rows that were to be dropped. */
class WholeRowsTest extends CommandTest {
  @ParameterizedTest
  @CsvSource({"csv, ','", "csv, ;", "csv, '\t'", "CSV, |", "tsv, '\t'"})
  void aFileNamedAsATableIsNeverCutInsideACell(String ending, String separator) throws IOException {
    String rows =
        "id,addr,x\n1,\"1 Main St\nTown,USA\nUSA\",5\" nail\n2,\"9 Elm St\nTown,USA\nUSA\",\n"
            .replace(",", separator);
    Path table = file("t." + ending, rows + rows);
    assertThat(run("dedupe", table).ok()).isEqualTo(rows);
    assertThat(run("count", table, file("crlf." + ending, rows.replace("\n", "\r\n"))).ok())
        .isEqualTo("3\n");
    assertThat(run("count", table, "--raw").ok()).isEqualTo("6\n");
  }

  @Test
  void underAHeaderTheKeyIsTheCells() throws IOException {
    Path today = file("today.csv", "id,email,note\n1,a,\n\"2\",\"b\",\n3,c,x\n3,c,x\n");
    Path yesterday = file("yesterday", "Export\r\n\r\nID;Email;Note\r\n1;\"a\"\r\n2;b;\r\n");
    assertThat(run("subtract", today, yesterday, "--header").ok())
        .isEqualTo("id,email,note\n3,c,x\n3,c,x\n");
    assertThat(run("union", today, today, "--header").ok())
        .isEqualTo("id,email,note\n1,a,\n\"2\",\"b\",\n3,c,x\n");
    run("build", today, "--header", "-o", dir.resolve("f")).ok();
    assertThat(Bitsieve.open(dir.resolve("f")).mightContain(Key.of(1, "a", ""))).isTrue();

    Path swapped = file("swapped.csv", "email,id,note\na,1,\n");
    run("subtract", today, swapped, "--header").failsWith("swapped.csv", "--other-column");
    run("count", today, swapped, "--header").failsWith("swapped.csv", "--column");
    assertThat(
            pipe("3,c,x\n", "intersect", today, "-", "--header", "--other-header-line", 0, "-c")
                .ok())
        .isEqualTo("2\n");
  }

  @Test
  void aHeaderIsNeverDroppedAsAMatch() throws IOException {
    Path today = file("today.csv", "id,email\n1,a\n2,b\n");
    Path yesterday = file("yesterday.csv", "id,email\n1,a\n");
    run("subtract", today, yesterday).failsWith("--header", "--no-header");
    assertThat(run("subtract", today, yesterday, "--no-header").ok()).isEqualTo("2,b\n");
    for (String how : List.of("-q", "--approximate")) {
      run("dedupe", yesterday, how, "--state", dir.resolve("lines" + how)).ok();
      run("dedupe", today, how, "--state", dir.resolve("lines" + how)).failsWith("--header");
      run("dedupe", yesterday, how, "--header", "--state", dir.resolve(how)).ok();
      assertThat(run("dedupe", today, how, "--header", "--state", dir.resolve(how)).ok())
          .isEqualTo("id,email\n2,b\n");
    }
  }

  @Test
  void aBlankPartBesideAFilledOneIsAValue() {
    String names = "first,middle,last,n\nA,,B,1\nA,,B,2\n,,,3\n,,,3\n";
    assertThat(
            pipe(names, "dedupe", "--column", "first", "--column", "middle", "--column", "last")
                .ok())
        .isEqualTo("first,middle,last,n\nA,,B,1\n,,,3\n,,,3\n");
    assertThat(
            pipe("{\"a\":1,\"b\":null}\n", "count", "--json-field", "/a", "--json-field", "/b")
                .ok())
        .isEqualTo("1\n");
  }

  @Test
  void aLaterInputLosesNoRowToAssumptionsAboutTheFirst() throws IOException {
    Path people = file("people.csv", "email,name\na,A\nb,B\n");
    Path reasons = file("reasons.csv", "a,spam\n");
    run("subtract", people, reasons, "--column", 1, "--header")
        .failsWith("differs", "--other-header-line 0");
    run("count", people, reasons, "--column", 1, "--header").failsWith("differs", "--header-line");

    Path latin = Files.writeString(dir.resolve("latin.csv"), "email\nmüller\nc\n", ISO_8859_1);
    assertThat(
            pipe(
                    "müller\n",
                    "subtract",
                    latin,
                    "-",
                    "--column",
                    "email",
                    "--encoding",
                    "windows-1252")
                .ok())
        .isEqualTo("email\nc\n");
    run("subtract", latin, latin, "--column", "email", "--encoding", "windows-1252")
        .failsWith("--other-encoding");
  }

  @ParameterizedTest
  @ValueSource(strings = {"subtract", "intersect"})
  void eachLaterInputIsAccountedFor(String command) throws IOException {
    List<Object> args =
        new ArrayList<>(
            List.of(
                command, file("t", "k,n\n1,a\n1,b\n2,c\nbad\n"), "--column", "k", "--skip-bad"));
    args.addAll(
        List.of(
            file("one", "1\n"),
            file("both", "1\n2\n"),
            file("page", "<html>\n"),
            file("empty", "")));

    assertThat(run(args.toArray()).err())
        .hasLineCount(1)
        .contains("2 matched in " + dir.resolve("one"), "3 matched in " + dir.resolve("both"));
    args.add("-q");
    assertThat(run(args.toArray()).err())
        .contains(
            "no key matched in " + dir.resolve("page"),
            "no key matched in " + dir.resolve("empty"),
            "1 skipped as bad")
        .doesNotContain("both");
  }

  @Test
  void aCountPrintsNoRow() throws IOException {
    Path a = file("a", "1\n2\n2\n3\n");
    Path b = file("b", "2\n");
    assertThat(run("subtract", a, b, "-c").ok()).isEqualTo("2\n");
    assertThat(run("intersect", a, b, "-c", "--all").ok()).isEqualTo("2\n");
    assertThat(run("intersect", a, b, "-c", "--integers").ok()).isEqualTo("1\n");
    run("intersect", a, b, "-c", "-o", a).failsWith("an input");
  }

  @ParameterizedTest
  @CsvSource({
    "dedupe, 1g",
    "dedupe --keep last, 1g",
    "dedupe, 1m",
    "dedupe --repeated, 1m",
    "subtract, 1m",
    "intersect, 1g"
  })
  void theRejectsAreAllTheOtherRows(String command, String memory) throws IOException {
    StringBuilder rows = new StringBuilder();
    for (int i = 0; i < 60_000; i++) {
      rows.append(i % 9_999 == 5 ? "bad" + i : "key" + i * 7 % 40_000 + ",\"" + i + "\n\"")
          .append("\n");
    }
    Path table = file("t.csv", "k,n\n" + rows);
    Path rejects = dir.resolve("rejects.csv");
    List<Object> args = new ArrayList<>(List.of(command.split(" ")));
    args.addAll(
        List.of(table, "--column", "k", "--skip-bad", "--memory", memory, "--rejects", rejects));
    args.addAll(
        command.startsWith("dedupe") ? List.of() : List.of(file("b", lines("key", 0, 30_000))));

    List<String> kept = List.of(run(args.toArray()).ok().split("\n(?!\")"));

    List<String> others = new ArrayList<>(List.of(("k,n\n" + rows).split("\n(?!\")")));
    others.removeAll(new HashSet<>(kept.subList(1, kept.size())));
    assertThat(kept).hasSizeBetween(10_000, 50_000);
    assertThat(Files.readString(rejects)).isEqualTo(String.join("\n", others) + "\n");
  }

  @Test
  void theRejectsNeverReplaceAnotherFileOfTheCommand() throws IOException {
    Path a = file("a", "1\n1\n");
    run("dedupe", a, "--rejects", a).failsWith("its own");
    run("subtract", file("b", ""), a, "--rejects", a).failsWith("its own");
    run("dedupe", a, "-o", dir.resolve("x"), "--rejects", dir.resolve("./x")).failsWith("its own");
    run("dedupe", a, "--state", dir.resolve("x"), "--rejects", dir.resolve("x"))
        .failsWith("its own");
    assertThat(a).hasContent("1\n1\n");
  }

  @ParameterizedTest
  @CsvSource({
    "windows-1252, '', 13 10",
    "UTF-16LE, \uFEFF, 13 10",
    "UTF-8, \uFEFF, 10",
    "UTF-8, '', 13"
  })
  void aFileThatIsReplacedKeepsItsCharsetAndLineEnds(String name, String mark, String codes)
      throws IOException {
    Charset charset = Charset.forName(name);
    String end = codes.replace("13", "\r").replace("10", "\n").replace(" ", "");
    Path table =
        Files.writeString(
            dir.resolve("t.csv"), mark + "k,n\né,1\né,2\n".replace("\n", end), charset);
    run(
            "dedupe",
            table,
            "--column",
            "k",
            "--encoding",
            name,
            "-o",
            table,
            "--rejects",
            dir.resolve("r.csv"))
        .ok();
    assertThat(table).hasBinaryContent((mark + "k,n\né,1\n".replace("\n", end)).getBytes(charset));
    assertThat(dir.resolve("r.csv"))
        .hasBinaryContent((mark + "k,n\né,2\n".replace("\n", end)).getBytes(charset));
  }

  @Test
  void anOutputIsWhatItsNameSays() throws IOException {
    Path table = file("t.csv", "k,n\n1,2\n");
    run("dedupe", table, "-o", dir.resolve("x.jsonl")).failsWith("end its name in .csv");
    run("dedupe", table, "--column", "k", "-o", dir.resolve("x.tsv.gz")).failsWith(".csv");
    pipe("{\"k\":1}\n", "dedupe", "--json-field", "/k", "-o", dir.resolve("x.csv"))
        .failsWith(".jsonl");
    pipe("a\n", "dedupe", "-o", dir.resolve("x.csv")).ok();
  }

  @Test
  void aLogIsReadByItsRealColumnsAndOnlyItsKeyMustBeText() throws IOException {
    pipe(
            "#fields\tts\thost\tport\n#types\ttime\taddr\tport\n1.0\th\t443\n",
            "count",
            "--column",
            "host")
        .failsWith("line up");
    Path log = Files.writeString(dir.resolve("log"), "a ÿ\né b\n", ISO_8859_1);
    Path filter = build("f", "a\n");
    assertThat(
            run(
                    "query",
                    filter,
                    log,
                    "--delimiter",
                    "whitespace",
                    "--column",
                    1,
                    "--skip-bad",
                    "-c")
                .ok())
        .isEqualTo("1\n");
    run("query", filter, log, "--delimiter", "whitespace", "--column", 1)
        .failsWith("line 2", "--encoding");
  }

  @Test
  void aFileThatIsNotTextIsCalledWhatItIs() throws IOException {
    try (OutputStream tar = new GZIPOutputStream(Files.newOutputStream(dir.resolve("a.tar.gz")))) {
      tar.write(("a.txt" + "\0".repeat(252) + "ustar").getBytes(UTF_8));
    }
    run("count", dir.resolve("a.tar.gz")).failsWith("a tar archive");
    run("count", file("db", "SQLite format 3\0\20\0\1\1\0"), "--column", "k").failsWith("SQLite");
    run("count", sample("encrypted.parquet"), "--column", "id").failsWith("encrypted Parquet");
    assertThat(pipe("PARENT\nORC\n", "count").ok()).isEqualTo("2\n");
  }

  @Test
  void aTableIsNeverCutOrThinnedUnseen() throws Exception {
    run("dedupe", file("pipes.csv", "id|n\n1|\"a\nb\"\n"), "--header").failsWith("--delimiter");
    String tabs = "id\tn\n1\t\"a\nb\tr\"\n2\t\"a\nb\tr\"\n";
    assertThat(run("dedupe", file("t.tsv", tabs), "--header").ok()).isEqualTo(tabs);
    assertThat(run("dedupe", file("t.tsv", tabs)).ok()).isEqualTo(tabs);

    Path bad = file("bad.csv", "id,n\n1,a\n2,b,c\n");
    run("dedupe", bad, "--column", "id", "--skip-bad", "-o", bad).failsWith("--rejects");
    shell("\"$@\" <bad.csv", "dedupe", "-o", bad).failsWith("its quoted cells");
    run("dedupe", bad, "--counts", "-o", bad).failsWith("an input");
    assertThat(bad).hasContent("id,n\n1,a\n2,b,c\n");
  }

  @Test
  void aLaterInputMayHaveTheColumnsOfWholeRowsElsewhere() throws IOException {
    Path table = file("t.csv", "a,b\n1,2\n3,4\n");
    Path other = file("other.csv", "y,z,x\n2,0,1\n");
    assertThat(
            run("subtract", table, other, "--header", "--other-column", "x", "--other-column", "y")
                .ok())
        .isEqualTo("a,b\n3,4\n");
    run("subtract", table, other, "--header", "--other-column", "x").failsWith("2 columns");
  }

  @Test
  void aCountIsACellOfTheTableThatItsNameSays() throws IOException {
    pipe("k;n\n1;a\n1;b\n", "dedupe", "--column", "k", "--counts", "-o", dir.resolve("out.csv"))
        .ok();
    assertThat(dir.resolve("out.csv")).hasContent("count;k;n\n2;1;a\n");
  }
}
