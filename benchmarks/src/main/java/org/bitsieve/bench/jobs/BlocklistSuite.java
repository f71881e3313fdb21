package org.bitsieve.bench.jobs;

import java.nio.file.Path;
import java.util.List;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bench.harness.Table;

/** {@code query} with {@code --as ip} and {@code --as domain}, as whole processes. */
public final class BlocklistSuite {
  private static final long LINES = 10_000_000;
  private static final long BLOCKS = 100_000;
  private static final long DOMAINS = 1_000_000;
  private static final int RUNS = 5;
  private static final Path FILTER = Harness.DIR.resolve("blocklist.sieve");

  private BlocklistSuite() {}

  public static void run() throws Exception {
    addresses();
    domains();
  }

  private static void addresses() throws Exception {
    Path blocks = Keys.lines("blocks.txt", BLOCKS, n -> dotted(start(n)) + "/" + length(n));
    Path log = Keys.lines("access.log", LINES, BlocklistSuite::request);
    new Job("sync").output();
    Job.Cost grep = new Job("grepcidr", "-f", blocks, log).time(RUNS);
    String expected = Job.digestOfOutput();
    long listed = Job.linesOfOutput();
    Job.Cost duck = rangeJoin(blocks, log).time(3);
    Harness.check(expected.equals(Job.digestOfOutput()), "DuckDB and grepcidr differ");

    Table table =
        new Table(
            "", "seconds", "peak MB", "wrong lines", "times DuckDB's speed", "times grepcidr's");
    Job.Cost exact =
        Job.bitsieve(
                "intersect", log, blocks, "--as", "ip", "--column", 1, "--delimiter", "whitespace")
            .time(RUNS);
    Harness.check(expected.equals(Job.digestOfOutput()), "intersect and grepcidr differ");
    table.cost("`intersect --as ip`", exact, 0L, exact.speedOver(duck), exact.speedOver(grep));
    for (String kind : List.of("exact", "scalable")) {
      Job.bitsieve("build", blocks, "--as", "ip", "--kind", kind, "-o", FILTER).output();
      Job.Cost cost =
          Job.bitsieve("query", FILTER, log, "--column", 1, "--delimiter", "whitespace").time(RUNS);
      long wrong = Job.linesOfOutput() - listed;
      Harness.check(
          kind.equals("exact")
              ? expected.equals(Job.digestOfOutput())
              : wrong >= 0 && wrong < LINES / 100,
          "query printed other lines");
      table.cost("`query`, " + kind, cost, wrong, cost.speedOver(duck), cost.speedOver(grep));
    }
    table.cost("`grepcidr -f`", grep, 0L, grep.speedOver(duck), "-");
    table.cost("DuckDB range join", duck, 0L, "-", "-");
  }

  private static Job rangeJoin(Path blocks, Path log) {
    String number =
        "CREATE MACRO number(p) AS p[1]::BIGINT * 16777216 + p[2]::BIGINT * 65536 + p[3]::BIGINT * 256 + p[4]::BIGINT";
    String ranges =
        "CREATE TABLE blocks AS SELECT number(split(split_part(line, '/', 1), '.')) AS low,"
            + " low + (1::BIGINT << (32 - split_part(line, '/', 2)::INT)) - 1 AS high FROM "
            + DuckDb.table(blocks);
    // Straight from the file, DuckDB would join by a nested loop, which takes many minutes.
    String requests =
        "CREATE TABLE log AS SELECT line, number(split(split_part(line, ' ', 1), '.')) AS ip FROM "
            + DuckDb.table(log);
    String join = "SELECT DISTINCT line FROM log JOIN blocks ON ip >= low AND ip <= high";
    return DuckDb.job(String.join("; ", number, ranges, requests), join);
  }

  /** Half are single addresses, a quarter are /24, and the rest have every length from 16. */
  private static int length(long block) {
    return block % 2 == 0
        ? 32
        : block % 4 == 1
            ? 24
            : block % 400 == 3 ? 16 + (int) (block / 400 % 6) : 22 + (int) (block / 4 % 10);
  }

  private static long start(long block) {
    return Keys.id(block) >>> 32 & -1L << (32 - length(block));
  }

  /** One address in 20 is drawn from the list, and the others from all that there are. */
  private static String request(long line) {
    long random = Keys.id(-1 - line) >>> 32;
    long block = random % BLOCKS;
    long address =
        line % 20 == 0 ? start(block) | (random & ~(-1L << (32 - length(block)))) : random;
    return dotted(address)
        + " - - [01/Jan/2027:10:"
        + (10 + line % 50)
        + ":00 +0000] \"GET /item/"
        + line
        + " HTTP/1.1\" 200 "
        + random % 9000
        + " \"-\" \"Mozilla\"";
  }

  private static String dotted(long address) {
    return (address >> 24)
        + "."
        + (address >> 16 & 255)
        + "."
        + (address >> 8 & 255)
        + "."
        + (address & 255);
  }

  private static void domains() throws Exception {
    Path listed = Keys.lines("domains.txt", DOMAINS, BlocklistSuite::domain);
    Table table =
        new Table(
            "Lines",
            "plain `query`, seconds",
            "`--as domain`, seconds",
            "times as long",
            "false positives, %");
    for (String what : List.of("hosts", "URLs")) {
      Path lines =
          Keys.lines(
              "visited-" + what + ".txt",
              LINES,
              line ->
                  what.equals("hosts") ? host(line) : "https://" + host(line) + "/item?id=" + line);
      new Job("sync").output();
      Job.bitsieve("build", listed, "-o", FILTER).output();
      Job.Cost plain = Job.bitsieve("query", FILTER, lines, "-v", "-c").time(RUNS);
      Job.bitsieve("build", listed, "--as", "domain", "--kind", "exact", "-o", FILTER).output();
      Harness.check(
          Long.parseLong(Job.bitsieve("query", FILTER, lines, "-c").output()) == LINES / 20,
          "the exact count");
      Job.bitsieve("build", listed, "--as", "domain", "-o", FILTER).output();
      Job typed = Job.bitsieve("query", FILTER, lines, "-v", "-c");
      long wrong = LINES - LINES / 20 - Long.parseLong(typed.output());
      Harness.check(wrong >= 0 && wrong < LINES / 100, "query --as domain counted others");
      Job.Cost cost = typed.time(RUNS);
      table.row(
          what, plain.seconds(), cost.seconds(), plain.speedOver(cost), 100.0 * wrong / LINES);
    }
  }

  /** It has two to four labels. */
  private static String domain(long number) {
    return (number % 10 == 0 ? "ads.eu." : number % 3 == 0 ? "track." : "")
        + "site"
        + number
        + (number % 2 == 0 ? ".example" : ".test");
  }

  /** One in 20 is listed, or lies under a domain that is. */
  private static String host(long line) {
    long number = (Keys.id(line) >>> 1) % DOMAINS + (line % 20 == 0 ? 0 : DOMAINS);
    return (line % 3 == 0 ? "" : line % 3 == 1 ? "www." : "a.cdn.") + domain(number);
  }
}
