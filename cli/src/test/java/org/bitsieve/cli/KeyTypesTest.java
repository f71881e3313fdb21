package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Addresses, the shapes of keys, and near misses. */
class KeyTypesTest extends CommandTest {
  private static final String BLOCKS = "203.0.113.0/24\n198.51.100.7\n2001:db8::1\n";
  private static final String FLOWS =
      "src,dst\n198.51.100.7,192.0.2.1\n192.0.2.1,198.51.100.7\n192.0.2.1,\n198.51.100.7,198.51.100.7\n";
  private static final String PEOPLE =
      """
      id,email
      1,Ann@Example.com
      2,bob@example.com\s
      4,di@example.com
      5,
      7,\u200Bgus@example.com
      8,Hal <hal@example.com>
      9,x@example.com; ivy@example.com
      10,mailto:jo@example.com
      """;
  private static final String OPT_OUTS =
      "ann@example.com\nbob@example.com\ngus@example.com\nhal@example.com\nivy@example.com\njo@example.com\n";

  @ParameterizedTest
  @ValueSource(strings = {"scalable", "fuse", "exact"})
  void aLogIsMatchedAgainstBlocks(String kind) throws IOException {
    String blocked = "203.0.113.9 - \"GET /\"\n 198.51.100.7\t- x\n2001:0db8:0:0:0:0:0:1\n";
    Path log = file("access.log", blocked + "192.0.2.1 - y\n");
    Path filter = build("blocked.sieve", BLOCKS, "--as", "ip", "--kind", kind);

    assertThat(run("query", filter, log, "--column", 1, "--delimiter", "whitespace").ok())
        .isEqualTo(blocked);
    assertThat(
            pipe(
                    BLOCKS,
                    "intersect",
                    log,
                    "-",
                    "--as",
                    "ip",
                    "--column",
                    1,
                    "--delimiter",
                    "whitespace")
                .ok())
        .isEqualTo(blocked);
    assertThat(run("info", filter).ok()).contains("as ip");
    run("query", filter, log).failsWith("line 1", "not an IP address", "--delimiter whitespace");
    pipe(
            "10.0.0.0/8\n",
            "add",
            kind.equals("fuse") ? build("other.sieve", "", "--as", "ip") : filter)
        .ok();
    assertThat(run("query", filter, "-k", "10.1.2.3").status())
        .isEqualTo(kind.equals("fuse") ? 1 : 0);
  }

  @Test
  void blocksThatAreBuiltAsTextGetAHint() {
    assertThat(pipe(BLOCKS, "build", "-o", dir.resolve("plain.sieve")).err()).contains("--as ip");
  }

  @Test
  void textOfAnotherTypeNamesItsLineOrIsCounted() {
    String list = "a.example\nnot a domain\nhttps://A.example/x\nwww.a.example\n";

    pipe(list, "count", "--as", "domain").failsWith("line 2", "not a domain", "--skip-bad");
    Result skipped = pipe(list, "dedupe", "--as", "domain", "--skip-bad");
    assertThat(skipped.ok()).isEqualTo("a.example\nwww.a.example\n");
    assertThat(skipped.err()).contains("1 skipped as bad");
    pipe("1\n", "build", "--kind", "bitmap", "--as", "ip", "-o", dir.resolve("b.sieve"))
        .failsWith("bitmap");
  }

  @Test
  void peopleWhoOptedOutLeaveAMailing() throws IOException {
    Path people = file("people.csv", PEOPLE);
    Path optOuts = file("opt-outs.txt", OPT_OUTS);

    assertThat(run("subtract", people, optOuts, "--column", "email", "--as", "email").ok())
        .isEqualTo("id,email\n4,di@example.com\n5,\n");
    Path index = build("opt-outs.sieve", OPT_OUTS, "--as", "email", "--kind", "exact");
    assertThat(run("subtract", people, index, "--column", "email", "-c").ok()).isEqualTo("2\n");
    assertThat(run("subtract", people, optOuts, "--column", "email").err())
        .contains(
            "about 2 more would match with --trim --ignore-case",
            "--as email",
            "\"Ann@Example.com\" and \"ann@example.com\"");
  }

  @Test
  void nearMissesAreEstimatedFromASample() throws IOException {
    Path list = file("list.txt", lines("user", 0, 200_000));
    String err =
        pipe(lines("User", 0, 50_000) + lines("user", 50_000, 300_000), "subtract", "-", list)
            .err();
    long estimate =
        Long.parseLong(err.replaceAll("(?s).*about ([\\d,]+) more.*", "$1").replace(",", ""));

    assertThat(estimate).isBetween(35_000L, 65_000L);
    assertThat(err).contains("--ignore-case").doesNotContain("--trim");
    assertThat(pipe("7\n007\n", "dedupe").err()).contains("--numeric");
    assertThat(pipe("a\nb\na\n", "dedupe").err()).doesNotContain("would");
    assertThat(pipe("a\nA\n", "dedupe", "--ignore-case").err()).doesNotContain("would");
  }

  @Test
  void eachOfSeveralColumnsIsAKey() throws IOException {
    Path flows = file("flows.csv", FLOWS);
    Path filter = build("blocked.sieve", BLOCKS);
    String clear = "src,dst\n192.0.2.1,\n";

    run("query", filter, flows, "--column", "src", "--column", "dst", "-v")
        .failsWith("1 part", "2 parts (src, dst)", "--any");
    assertThat(
            run("query", filter, flows, "--column", "src", "--column", "dst", "--any", "-v").ok())
        .isEqualTo(clear);
    assertThat(
            run("query", filter, flows, "--column", "src", "--column", "dst", "--any", "-c").ok())
        .isEqualTo("3\n");
    assertThat(
            pipe(
                    BLOCKS,
                    "subtract",
                    flows,
                    "-",
                    "--column",
                    "src",
                    "--column",
                    "dst",
                    "--any",
                    "--as",
                    "ip")
                .ok())
        .isEqualTo(clear);
    assertThat(run("count", flows, "--column", "src", "--column", "dst", "--any").ok())
        .isEqualTo("2\n");
  }

  @Test
  void aStateRefusesOtherColumns() throws IOException {
    Path state = dir.resolve("seen.sieve");
    Path day = file("wed.csv", "order,customer\n1,7\n8,2\n");
    pipe(
            "order,customer\n1,7\n2,8\n\"a,b\",\n",
            "dedupe",
            "--column",
            "order",
            "--column",
            "customer",
            "--state",
            state)
        .ok();

    run("dedupe", day, "--column", "customer", "--column", "order", "--state", state)
        .failsWith("(order, customer)", "(customer, order)");
    run("dedupe", day, "--column", "order", "--state", state).failsWith("2 parts", "1 part");
    assertThat(
            run("dedupe", day, "--column", "Order", "--column", "customer", "--state", state).ok())
        .isEqualTo("order,customer\n8,2\n");
    assertThat(run("info", state).ok()).contains("2 parts (order, customer)");
    assertThat(run("export", state).ok().lines())
        .containsExactlyInAnyOrder("1,7", "2,8", "8,2", "\"a,b\",");
    assertThat(run("query", state, "-k", "8,2", "-k", "2,2", "-k", "\"a,b\",").ok())
        .isEqualTo("8,2\n\"a,b\",\n");
    run("query", state, "-k", "8").failsWith("2 parts", "commas");
  }

  @Test
  void aFileThatRecordsNothingTakesAnyShape() throws IOException {
    Path old =
        Files.copy(
            Path.of("../core/src/test/resources/golden/exact.sieve"), dir.resolve("old.sieve"));

    assertThat(pipe("a,1\nb,2\n", "query", old, "--column", 1, "--column", 2).ok())
        .isEqualTo("a,1\n");
    assertThat(pipe("7\nnew\n", "dedupe", "--state", old).ok()).isEqualTo("new\n");
    assertThat(pipe("a,1\nb,2\n", "dedupe", "--column", 1, "--column", 2, "--state", old).ok())
        .isEqualTo("b,2\n");
  }

  @Test
  void aTextMayStandForNoKey() {
    String table = "id,x\nN/A,1\nN/A,2\n\\N,3\n\\N,4\n3,5\n3,6\n";

    assertThat(pipe(table, "dedupe", "--column", "id", "--null", "N/A", "--null", "\\N").ok())
        .isEqualTo(table.replace("3,6\n", ""));
    assertThat(pipe(table, "count", "--column", "id", "--null", "N/A").ok()).isEqualTo("2\n");
  }

  @Test
  void aCompoundKeyIsFoundWithOrWithoutTheNullText() {
    String table = "t,id\nN/A,4\nN/A,\n";
    Path index =
        build(
            "keys.sieve",
            table,
            "--column",
            "t",
            "--column",
            "id",
            "--null",
            "N/A",
            "--kind",
            "exact");

    assertThat(pipe(table, "query", index, "--column", "t", "--column", "id").ok())
        .isEqualTo("t,id\nN/A,4\n");
  }

  @Test
  void aRowMatchesByOneFieldThoughAnotherIsBad() {
    Path filter = build("blocked.sieve", BLOCKS, "--as", "ip");
    String hits = "{\"b\":\"203.0.113.9\"}\n{\"a\":\"junk\",\"b\":\"203.0.113.9\"}\n";
    Result result =
        pipe(
            hits + "{}\n",
            "query",
            filter,
            "--json-field",
            "/a",
            "--json-field",
            "/b",
            "--any",
            "--skip-bad");

    assertThat(result.ok()).isEqualTo(hits);
    assertThat(result.err()).contains("1 bad row");
  }
}
