package org.bitsieve.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.bitsieve.composite.ExpiringFilter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FamilyCommandsTest extends CommandTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "bloom",
        "scalable",
        "classic",
        "counting",
        "cuckoo",
        "fuse",
        "layered",
        "expiring --ttl 1h"
      })
  void buildWritesWhatPlanPredictsAndQueryFindsIt(String kindAndFlags) {
    List<Object> flags = new ArrayList<>(List.of("--keys", 30_000, "--fpp", "0.1%", "--kind"));
    flags.addAll(List.of(kindAndFlags.split(" ", -1)));
    String kind = flags.get(5).toString();
    Path filter = build("f", lines("k", 0, 30_000).repeat(2), flags.toArray());

    assertThat(run("plan", "--keys", 30_000, "--fpp", "0.1%", "--json").ok())
        .containsPattern(
            "\"kind\":\"" + kind + "\",\"bits\":\\d+,\"bytes\":" + filter.toFile().length() + ",");
    assertThat(pipe(lines("k", 0, 30_000), "query", "-c", filter).ok()).isEqualTo("30000\n");
    assertThat(run("info", filter).ok()).contains(kind);
  }

  @ParameterizedTest
  @ValueSource(strings = {"counting", "cuckoo"})
  void eachRunsInputIsASet(String kind) {
    Path filter = build("f", "a\nA\na\nb\n", "--kind", kind, "--fpp", "1e-9", "--ignore-case");
    pipe("b\nb\nc\n", "add", filter, "-", "-k", "c").ok();

    pipe("a\nnever\n", "remove", filter).failsWith("\"never\"", "nothing was removed", "--force");
    assertThat(pipe("a\nb\nB\nc\nnever\n", "remove", filter, "--force").err())
        .contains("removed 3", "1 key was not in");
    assertThat(pipe("a\nb\nc\n", "query", filter).ok()).isEqualTo("b\n");
  }

  @Test
  void removeNeedsAKindThatCan() {
    Path bitmap = build("ids", "1\n2\n", "--range", "0..9");
    pipe("02\n99\n", "remove", bitmap).ok();

    assertThat(run("export", bitmap).ok()).isEqualTo("1\n");
    run("remove", build("f", "a"), "-k", "a").failsWith("cannot remove", "cuckoo");
    assertThat(run("remove", "--help").ok()).contains("only keys that were added");
  }

  @Test
  void aCuckooFilterGrowsIfFittedOrToldTo() {
    for (Path filter :
        List.of(
            build("a", "x", "--kind", "cuckoo"),
            build("b", "x", "--kind", "cuckoo", "--keys", 9, "--grow"))) {
      pipe(lines("", 0, 5000), "add", filter).ok();
    }
    pipe(lines("", 0, 5000), "add", build("c", "x", "--kind", "cuckoo", "--keys", 9))
        .failsWith("full");
  }

  @ParameterizedTest
  @ValueSource(strings = {"counting", "layered"})
  void mergesTheKindsThatCan(String kind) {
    Path a = build("a", "a\n", "--kind", kind, "--keys", 100);
    run("merge", a, build("b", "b\n", "--kind", kind, "--keys", 100), "-o", a).ok();

    assertThat(pipe("a\nb\n", "query", "-c", a).ok()).isEqualTo("2\n");
  }

  @Test
  void aWindowForgetsOldLines() throws IOException {
    ExpiringFilter state = ExpiringFilter.create(100, 1e-6, Duration.ofHours(1));
    state.moveTo(InstantSource.fixed(Instant.now().minus(Duration.ofHours(2)))).add("old");
    Path file = dir.resolve("seen");
    state.save(file);

    assertThat(
            pipe("old\nnew\nold\n", "dedupe", "--approximate", "--window", "1h", "--state", file)
                .ok())
        .isEqualTo("old\nnew\n");
    assertThat(pipe("new\n", "dedupe", "--approximate", "--window", "60m", "--state", file).ok())
        .isEmpty();
    assertThat(run("info", file).ok()).contains("1h, and at most 15m more");
    pipe("", "dedupe", "--approximate", "--window", "2h", "--state", file).failsWith("--window");
    run("build", "--kind", "expiring", "-o", file).failsWith("--ttl");
  }

  @Test
  void planRecommendsACommandThatFitsTheMemory() {
    String advice =
        run("plan", "--keys", "200k", "--memory", "400k", "--need", "removal,growth").ok();
    List<String> command =
        List.of(advice.substring(advice.indexOf("--kind")).strip().split(" ", -1));

    assertThat(command).contains("cuckoo", "--grow");
    assertThat(build("f", lines("", 0, 200_000), command.toArray()).toFile().length())
        .isBetween(370_000L, 409_600L);
    run("plan", "--keys", "1e9", "--memory", "1k").failsWith("raise --memory");
  }

  @Test
  void planGivesNoGrowFlagToAKindThatAlwaysGrows() {
    String advice = run("plan", "--keys", 100_000, "--need", "growth").ok();
    String[] command = advice.substring(advice.indexOf("--kind")).strip().split(" ", -1);

    assertThat(command).contains("scalable").doesNotContain("--grow");
    assertThat(run("info", build("f", "x", (Object[]) command)).ok()).contains("grows when full");
  }

  @Test
  void aShardedFilterIsBuiltAndQueriedButNotChanged() {
    Path filter = build("f", lines("k", 0, 1000), "--kind", "sharded");

    assertThat(pipe(lines("k", 0, 1000), "query", "-c", filter).ok()).isEqualTo("1000\n");
    assertThat(run("info", filter).ok()).contains("sharded", "commands         query\n");
    run("add", filter, "-k", "a").failsWith("takes no new keys");
  }

  @Test
  void planDrawsACurveForEachKind() throws Exception {
    run("plan", "--keys", "50k", "--plot", dir.resolve("rates.svg")).ok();
    var svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(dir.resolve("rates.svg").toFile());

    assertThat(svg.getElementsByTagName("polyline").getLength()).isEqualTo(8);
    assertThat(svg.getDocumentElement().getTextContent()).contains("50,000", "cuckoo");
  }

  @Test
  void aLineOfSpacesIsBlankToABitmap() {
    Path set = dir.resolve("set.sieve");
    pipe("1\n \n2\n", "build", "--kind", "bitmap", "-o", set).ok();
    pipe(" \n5000000000\n", "add", set).ok();
    pipe("2\n\t\n", "remove", set).ok();

    assertThat(pipe("1\n \n2\n5000000000\n", "query", set, "--mark").ok())
        .isEqualTo("1\t1\n0\t \n0\t2\n1\t5000000000\n");
  }
}
