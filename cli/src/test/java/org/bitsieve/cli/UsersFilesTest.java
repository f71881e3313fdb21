package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.bitsieve.cli.console.Progress;
import org.bitsieve.input.FileContent;
import org.bitsieve.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Files as users have them, and the rows that commands keep. */
@Timeout(120)
class UsersFilesTest extends CommandTest {
  private static final String ORDERS = "order,customer\n1,c7\n2,c7\n3,c9\n4,\n5, \n";
  private static final String USERS = "{\"email\":\"ada\",\"n\":1}\n{\"email\":\"ben\",\"n\":2}\n";

  @Test
  void aDataRowIsNeverTheHeader() throws IOException {
    Path list = file("list", "ben\n");
    Path crm = file("crm", "id,address,channel\n1,ada,Post\n2,cat,Email\n3,ben,Post\n");

    run("subtract", crm, list, "--column", "email").failsWith("line 1", "id,address,channel");
    pipe("channel\nPost\nEmail\nFax\n", "count", "--column", "email").failsWith("channel");
    pipe("email\nmade today\n\nid,email\n1,a\n", "count", "--column", "email")
        .failsWith("--header-line");
    String twoRows = ",Customer,Customer\nid,name,email\n1,Ada,a\n";
    pipe(twoRows, "dedupe", "--column", "email").failsWith("--header-line 2");
    assertThat(pipe(twoRows, "dedupe", "--column", "email", "--header-line", 2).ok())
        .isEqualTo("id,name,email\n1,Ada,a\n");
  }

  @Test
  void aHeaderWiderThanItsRowsIsRefused() {
    String log = "#separator \\x09\n#fields\tts\tquery\tqtype\n1.5\tads\tA\n2.5\tok\tA\n";

    pipe(log, "count", "--column", "query").failsWith("line 2", "4 cells", "--comment");
    assertThat(pipe(log, "count", "--comment", "#", "--column", 2).ok()).isEqualTo("2\n");
  }

  @Test
  void aSecondInputIsAListOnlyIfEveryLineLooksSo() throws IOException {
    Path users = file("users", USERS);
    Path table = file("table", "date;email\n2026;ben\n");
    String ada = USERS.lines().findFirst().orElseThrow() + "\n";

    run("subtract", users, table, "--json-field", "/email").failsWith("--other-column");
    assertThat(
            run("subtract", users, table, "--json-field", "/email", "--other-column", "email").ok())
        .isEqualTo(ada);
    run("subtract", table, users, "--column", 2).failsWith("--other-json-field");
    assertThat(
            run("intersect", table, users, "--column", "email", "--other-json-field", "/email")
                .ok())
        .endsWith(";ben\n");
    pipe(lines("k", 0, 200_000) + "2026,ben\n", "subtract", users, "-", "--json-field", "/email")
        .failsWith("line 200001");
    assertThat(
            pipe(
                    "x:ben\n",
                    "subtract",
                    users,
                    "-",
                    "--json-field",
                    "/email",
                    "--other-column",
                    2,
                    "--other-delimiter",
                    ":")
                .ok())
        .isEqualTo(ada);
  }

  @Test
  void joinsKeepEveryRowAndABlankKeyMatchesNothing() throws IOException {
    Path orders = file("orders", ORDERS);
    Result kept = pipe("c9\n\n", "subtract", orders, "-", "--column", "customer");

    assertThat(kept.ok()).isEqualTo("order,customer\n1,c7\n2,c7\n4,\n5, \n");
    assertThat(kept.err())
        .isEqualTo("5 rows read, 4 kept, 1 dropped; 2 with no key; 1 matched in standard input\n");
    assertThat(run("intersect", orders, orders, "--column", "customer").ok())
        .isEqualTo("order,customer\n1,c7\n2,c7\n3,c9\n");
    assertThat(run("dedupe", orders, "--column", "customer").ok())
        .isEqualTo("order,customer\n1,c7\n3,c9\n4,\n5, \n");
    assertThat(run("dedupe", orders, "--column", "customer", "--approximate").ok()).hasLineCount(5);
    assertThat(run("dedupe", orders, "--column", "customer", "--keep", "last").ok())
        .isEqualTo("order,customer\n2,c7\n3,c9\n4,\n5, \n");
    assertThat(run("count", orders, "--column", "customer").ok()).isEqualTo("2\n");
    assertThat(run("union", orders, orders, "--column", "customer", "-q").err()).isEmpty();
    assertThat(pipe("a\nb\n\na\n", "subtract", "-", file("b", "b\n\n"), "--all").ok())
        .isEqualTo("a\n\na\n");
    assertThat(pipe("a\n \n\u00A0\n", "count", "--trim").ok()).isEqualTo("1\n");
  }

  @Test
  void queryMarksEveryLineAndFindsNoBlankKey() throws IOException {
    Path filter = build("f", ORDERS, "--column", "customer");
    Path ids = build("ids", "1\n", "--kind", "bitmap");

    assertThat(pipe("c7\n\nc8\n", "query", filter, "--mark").ok()).isEqualTo("1\tc7\n0\t\n0\tc8\n");
    assertThat(pipe("n,id\na,\nb,1\nc,2\n", "query", ids, "--column", "id", "-v").ok())
        .isEqualTo("n,id\na,\nc,2\n");
    pipe("n,id\na,\nb,x\n", "query", ids, "--column", "id").failsWith("line 3");
    pipe("c9\n", "query", filter, "-o", dir.resolve("found")).ok();
    assertThat(dir.resolve("found")).hasContent("c9\n");
  }

  @Test
  void filesThatWereJoinedLoseTheirLaterMarksAndHeaders() {
    assertThat(pipe("\uFEFFA-1\r\nA-2\r\n\uFEFFA-2\r\nA-3\r\n", "dedupe").ok())
        .isEqualTo("A-1\nA-2\nA-3\n");
    assertThat(pipe("\uFEFFk,n\na,1\n\uFEFFk,n\nb,2\n", "count", "--column", "k").ok())
        .isEqualTo("2\n");
  }

  @Test
  void aTableInAFileKeepsItsByteOrderMark() throws IOException {
    Path out = dir.resolve("out");

    assertThat(pipe("\uFEFFk,n\né,1\n", "dedupe", "--column", "k").ok()).isEqualTo("k,n\né,1\n");
    pipe("\uFEFFk,n\né,1\n", "dedupe", "--column", "k", "-o", out).ok();
    assertThat(out).hasBinaryContent("\uFEFFk,n\né,1\n".getBytes(UTF_8));
    pipe("k,n\né,1\n", "dedupe", "--column", "k", "-o", out).ok();
    assertThat(out).hasBinaryContent("k,n\né,1\n".getBytes(UTF_8));
  }

  @Test
  void aNumberIsANameIfItCannotBeAPlace() {
    String months = "site,03,02,2025\nn,7,5,1\ns,8,5,1\n";

    assertThat(pipe(months, "count", "--column", "03").ok()).isEqualTo("2\n");
    assertThat(pipe(months, "dedupe", "--column", 2025).ok())
        .isEqualTo("site,03,02,2025\nn,7,5,1\n");
  }

  @Test
  void eachNameInAHostsFileIsAKey() {
    String hosts = "# list\n0.0.0.0 a b\tc\n0.0.0.0 d#why not\n::1 a # again\n";

    assertThat(
            pipe(hosts, "dedupe", "--delimiter", "whitespace", "--column", "2-", "--comment", "#")
                .ok())
        .isEqualTo("a\nb\nc\nd\n");
  }

  @Test
  void numbersMatchByValueOnlyWhenAsked() throws IOException {
    Path orders = file("orders", "order\n37024.0\n0037025\n37026\n");
    Path shipped = file("shipped", "37024\n37025\n");
    Path filter = build("f", "007\n-.50\n", "--numeric");

    assertThat(run("subtract", orders, shipped, "--column", "order").err())
        .contains("no key matched", "\"37024.0\"", "\"37024\"");
    assertThat(run("subtract", orders, shipped, "--column", "order", "--numeric").ok())
        .isEqualTo("order\n37026\n");
    assertThat(pipe("+7\n7.0\n70\n-0.5\n", "query", filter).ok()).isEqualTo("+7\n7.0\n-0.5\n");
  }

  @Test
  void whatIsNotTextIsRefusedByCountToo() throws IOException {
    Path wide = Files.writeString(dir.resolve("wide"), "a\nb\n", UTF_16LE);

    pipe("a\rb\r", "count").failsWith("carriage return", "--raw");
    run("dedupe", wide).failsWith("UTF-16");
    pipe("keys.txt" + "\0".repeat(500) + "a\nb\n", "count").failsWith("NUL");
    assertThat(pipe("a\rb\r", "count", "--raw").ok()).isEqualTo("1\n");
  }

  @Test
  void textNeverTakesThePlaceOfAFilterOrAWorkbook() throws IOException {
    Path filter = build("f", "a\n");

    pipe("a\n", "dedupe", "-o", filter).failsWith("replace a filter");
    pipe("a\n", "dedupe", "-o", dir.resolve("out.ods")).failsWith("not text");
    run("verify", filter).ok();
  }

  @Test
  void badRowsStopTheRunUnlessSkipped() {
    String log = "a,1\nshort\nb,\"2\nc,3\n";
    Result skipped = pipe(log, "dedupe", "--column", 2, "--skip-bad");

    pipe(log, "count", "--column", 2).failsWith("line 2", "--skip-bad");
    assertThat(skipped.ok()).isEqualTo("a,1\nc,3\n");
    assertThat(skipped.err()).contains("2 skipped as bad");
    assertThat(pipe(USERS + "{}\n{", "count", "--json-field", "/email", "--skip-bad").err())
        .contains("2 bad rows");
    pipe(USERS, "count", "--json-field", "/typo", "--skip-bad").failsWith("every row");
  }

  @Test
  void severalJsonFieldsAreTheKeyOfSeveralColumns() {
    Path filter = build("f", "ada,1\nben,3\n", "--column", 1, "--column", 2);

    assertThat(pipe(USERS, "query", filter, "--json-field", "/email", "--json-field", "/n").ok())
        .contains("ada")
        .hasLineCount(1);
  }

  @Test
  void keysMayEndInNul() {
    assertThat(pipe("a\nb\0c\r\0a\nb\0", "dedupe", "-z").ok()).isEqualTo("a\nb\0c\r\0");
  }

  @Test
  void helpsWithMistakes() {
    assertThat(run("help", "build").ok()).isEqualTo(run("build", "--help").ok());
    run("help", "biuld").failsWith("did you mean build?");
    run("dedup").failsWith("did you mean dedupe?");
    run("count", "--cloumn=1").failsWith("did you mean --column?");
    assertThat(Progress.timeLeft(25, 100, 30_000_000_000L)).isEqualTo(", 1m30s left");
  }

  @Test
  void oneThreadGivesTheSameRows() throws Exception {
    file("keys", lines("k", 0, 300_000).repeat(2));

    assertThat(shell("\"$@\"", "count", "keys", "--threads", 1, "--memory", "1m").ok())
        .isEqualTo("300000\n");
    run("count", "--threads", 0).failsWith("--threads");
  }

  @Test
  void aStateWithAHigherRateMustBeAllowed() {
    Path state = build("state", "a\n");

    pipe("a\nb\n", "dedupe", "--approximate", "--state", state).failsWith("--fpp 1%");
    assertThat(pipe("a\nb\n", "dedupe", "--approximate", "--state", state, "--fpp", "1%").ok())
        .isEqualTo("b\n");
  }

  @Test
  void theStateHasWhatWasDeliveredOrTheExitSaysOtherwise() throws Exception {
    Path keys = file("keys", lines("key ", 0, 300_000));
    Path state = dir.resolve("state");
    Object[] dedupe = {"dedupe", "--approximate", "--fpp", "1e-9", "--state", state, keys};

    assertThat(shell("(\"$@\"; echo \"exit $?\" >&2) | head -n 1", dedupe).err())
        .contains("not saved", "exit 2");
    assertThat(state).doesNotExist();

    Process stalled = new ProcessBuilder(command(dedupe)).start();
    Programs.await("a full pipe", () -> stalled.getInputStream().available() > 8000);
    stalled.toHandle().destroy();
    stalled.waitFor();
    assertThat(run(dedupe).ok().lines().distinct().count()).isEqualTo(300_000);

    assertThat(
            pipe("new\n", "dedupe", "--approximate", "--state", state, "-", file("bad.gz", ""))
                .status())
        .isEqualTo(2);
    assertThat(pipe("new\n", "dedupe", "--approximate", "--state", state).ok()).isEmpty();
  }

  @Test
  void zstdWithoutATemporaryFolderNamesTheRemedy() throws Exception {
    pipe("a\n", "dedupe", "-o", dir.resolve("keys.zst")).ok();

    shell(
            "java=$1; shift; \"$java\" -Djava.io.tmpdir=keys.zst/none \"$@\" 2>&1 | tail -n 1 >&2; exit 2",
            "count",
            "keys.zst")
        .failsWith("TMPDIR");
  }

  @Test
  void aHeaderFlagNeverCostsASecondInputItsFirstKey() throws IOException {
    Object[] subtract = {
      "subtract",
      file("a", "id,email\n1,ada\n2,ben\n"),
      file("b", "ben\ncat\n"),
      "--column",
      2,
      "--header",
      "--other-column",
      1,
      "--other-header-line",
      0
    };

    assertThat(run(subtract).ok()).isEqualTo("id,email\n1,ada\n");
    run(Arrays.copyOf(subtract, 8)).failsWith("--other-header-line");
  }

  @Test
  void aBlankCellPastTheHeaderIsPaddingOnlyIfEveryRowHasIt() {
    pipe("name,email,phone\nDoe, J,ben,\nA,cat,1\n", "count", "--column", "email")
        .failsWith("line 2", "4 cells");
    assertThat(pipe("name,email\nJ,ben,\nA,cat,\n", "count", "--column", "email").ok())
        .isEqualTo("2\n");
  }

  @Test
  void aLaterHeaderIsNeverARow() {
    String table = "id,email\n1,ada\n";

    assertThat(pipe(table + "\"ID\",\"Email\"\n2,email\n", "dedupe", "--column", "email").ok())
        .isEqualTo(table + "2,email\n");
    pipe(table + "email,id\ncat,3\n", "count", "--column", "email")
        .failsWith("line 3", "another order");
  }

  @Test
  void aSecondInputMayHaveItsOwnCharset() throws IOException {
    Path latin = Files.writeString(dir.resolve("latin"), "café\n", ISO_8859_1);

    assertThat(pipe("café\nben\n", "subtract", "-", latin, "--other-encoding", "windows-1252").ok())
        .isEqualTo("ben\n");
    run("count", latin, "--threads", 0).failsWith("at least 1");
  }

  @Test
  void aUnionRefusesACharsetThatItWouldIgnore() throws IOException {
    run("union", file("a", "a\n"), file("b", "b\n"), "--other-encoding", "GBK")
        .failsWith("--other");
  }

  @Test
  void anEmptyFileIsText() throws IOException {
    assertThat(FileContent.of(file("empty", ""))).isEqualTo(FileContent.TEXT);
  }
}
