package org.bitsieve.exact;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.junit.jupiter.api.Test;

/** Every operation against plain sets, at budgets small enough to spill several levels deep. */
class SetOperationTest {
  enum Operation {
    DISTINCT,
    COUNTS,
    REPEATED,
    COUNT,
    INTERSECT,
    SUBTRACT,
    SEMI_JOIN,
    ANTI_JOIN,
    LAST
  }

  private final List<String> selected = new ArrayList<>();
  private final SetOperation.Sink sink =
      (row, offset, length, count) ->
          selected.add(count + " " + new String(row, offset, length, UTF_8));

  @Property(seed = "5", tries = 500, shrinking = ShrinkingMode.OFF)
  void matchesTheModel(
      @ForAll long seed,
      @ForAll Operation operation,
      @ForAll boolean fold,
      @ForAll boolean withRows,
      @ForAll boolean nulls)
      throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    int universe = 1 + random.nextInt(3000);
    List<String> keys = keys(random, universe);
    List<String> rows =
        withRows
            ? IntStream.range(0, keys.size()).mapToObj(i -> i % 7 == 0 ? "" : "row " + i).toList()
            : keys;
    boolean binary = operation.compareTo(Operation.INTERSECT) >= 0 && operation != Operation.LAST;
    List<List<String>> others =
        IntStream.range(0, !binary ? 0 : random.nextInt(20) == 0 ? 66 : random.nextInt(4))
            .mapToObj(i -> keys(random, universe))
            .toList();
    Workspace workspace =
        Workspace.defaults().withMemory(new long[] {0, 3000, 40_000, 1 << 24}[random.nextInt(4)]);
    List<String> expected =
        model(operation, nulls ? withUniqueNulls(keys) : keys, rows, others, fold);

    selected.clear();
    try (SetOperation job =
        start(operation, others.size(), KeyHasher.DEFAULT.withIgnoreCase(fold), workspace)) {
      if (nulls) {
        job.emptyKeyIsNull();
      }
      boolean countsAll = random.nextBoolean();
      if (countsAll) {
        job.countingAllMatches();
      }
      for (List<String> other : others) {
        job.add(ByteSlices.of(other));
        job.nextInput();
      }
      for (int from = 0, to; from < keys.size(); from = to) {
        to = Math.min(keys.size(), from + random.nextInt(700));
        ByteSlices batch = ByteSlices.of(keys.subList(from, to));
        job.add(job.prepare(batch, withRows ? ByteSlices.of(rows.subList(from, to)) : batch));
      }
      assertThat(job.finish()).isEqualTo(expected.size());
      for (int i = 0; countsAll && !fold && i < others.size(); i++) {
        Set<String> other = Set.copyOf(others.get(i));
        assertThat(job.matches(i))
            .isEqualTo(
                keys.stream()
                    .filter(key -> other.contains(key) && !(nulls && key.isEmpty()))
                    .count());
      }
    }
    assertThat(selected).isEqualTo(operation == Operation.COUNT ? List.of() : expected);
  }

  private SetOperation start(
      Operation operation, int others, KeyHasher options, Workspace workspace) {
    return switch (operation) {
      case DISTINCT -> SetOperation.distinct(options, workspace, sink);
      case COUNTS -> SetOperation.counts(options, workspace, sink);
      case REPEATED -> SetOperation.repeated(options, workspace, sink);
      case COUNT -> SetOperation.count(options, workspace);
      case INTERSECT -> SetOperation.intersect(others, options, workspace, sink);
      case SUBTRACT -> SetOperation.subtract(others, options, workspace, sink);
      case SEMI_JOIN -> SetOperation.semiJoin(others, options, workspace, sink);
      case ANTI_JOIN -> SetOperation.antiJoin(others, options, workspace, sink);
      case LAST -> SetOperation.last(options, workspace, sink);
    };
  }

  private static List<String> keys(SplittableRandom random, int universe) {
    return random
        .ints(random.nextInt(4000), 0, universe)
        .mapToObj(
            i ->
                i % 10 == 0
                    ? ""
                    : (random.nextBoolean() ? "k" : "K").repeat(i % 997 == 1 ? 40_000 : i % 20) + i)
        .toList();
  }

  private static List<String> withUniqueNulls(List<String> keys) {
    return IntStream.range(0, keys.size())
        .mapToObj(i -> keys.get(i).isEmpty() ? "null " + i : keys.get(i))
        .toList();
  }

  private static List<String> model(
      Operation operation,
      List<String> keys,
      List<String> rows,
      List<List<String>> others,
      boolean fold) {
    UnaryOperator<String> normal = key -> fold ? key.toLowerCase(Locale.ROOT) : key;
    Map<String, List<Integer>> places =
        IntStream.range(0, keys.size())
            .boxed()
            .collect(Collectors.groupingBy(i -> normal.apply(keys.get(i))));
    List<Set<String>> sets =
        others.stream()
            .map(other -> other.stream().map(normal).collect(Collectors.toSet()))
            .toList();
    List<String> selected = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      String key = normal.apply(keys.get(i));
      List<Integer> same = places.get(key);
      boolean first = same.get(0) == i;
      boolean inAll = sets.stream().allMatch(set -> set.contains(key));
      boolean inNone = sets.stream().noneMatch(set -> set.contains(key));
      boolean wanted =
          switch (operation) {
            case DISTINCT, COUNTS, COUNT -> first;
            case REPEATED -> first && same.size() > 1;
            case INTERSECT -> first && inAll;
            case SUBTRACT -> first && inNone;
            case SEMI_JOIN -> inAll;
            case ANTI_JOIN -> inNone;
            case LAST -> same.get(same.size() - 1) == i;
          };
      boolean counts = operation == Operation.COUNTS || operation == Operation.REPEATED;
      if (wanted) {
        selected.add((counts ? same.size() : 1) + " " + rows.get(i));
      }
    }
    return selected;
  }

  @Test
  void batchesPreparedAheadOnOtherThreadsGiveTheSameRows() throws Exception {
    List<String> keys =
        new SplittableRandom(1).ints(400_000, 0, 150_000).mapToObj(i -> "k" + i).toList();
    ExecutorService pool = Executors.newFixedThreadPool(3);
    try (SetOperation job =
        SetOperation.distinct(KeyHasher.DEFAULT, Workspace.defaults().withMemory(4 << 20), sink)) {
      Deque<Future<SetOperation.Prepared>> ahead = new ArrayDeque<>();
      for (int from = 0; from < keys.size() || !ahead.isEmpty(); from += 500) {
        if (from < keys.size()) {
          ByteSlices batch = ByteSlices.of(keys.subList(from, from + 500));
          ahead.add(pool.submit(() -> job.prepare(batch, batch)));
        }
        if (ahead.size() > 3 || from >= keys.size()) {
          job.add(ahead.remove().get());
        }
      }
      job.finish();
    } finally {
      pool.shutdown();
    }

    assertThat(selected.equals(keys.stream().distinct().map(key -> "1 " + key).toList())).isTrue();
  }

  @Test
  void streamsWhileItFitsAndARepeatedKeyNeedsNoDisk() throws IOException {
    Workspace noDisk = new Workspace(1 << 16, Path.of("no such folder"));
    try (SetOperation job = SetOperation.distinct(KeyHasher.DEFAULT, noDisk, sink)) {
      for (int i = 0; i < 100_000; i++) {
        job.add(ByteSlices.of(List.of("hot", "key " + i % 100)));
      }

      assertThat(selected).hasSize(101);
      assertThat(job.finish()).isEqualTo(101);
    }
  }

  @Test
  void anEstimateIsWithinItsError() {
    DistinctEstimator estimator = new DistinctEstimator(KeyHasher.DEFAULT);
    estimator.add(
        ByteSlices.of(IntStream.range(0, 900_000).mapToObj(i -> "k" + i % 500_000).toList()));

    assertThat(Math.abs(estimator.estimate() / 500_000.0 - 1))
        .isLessThan(5 * estimator.standardError());
  }
}
