package org.bitsieve.bench.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnel;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Job;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.KeyedFilter;
import org.bitsieve.key.ByteSlices;
import org.bitsieve.key.Key;

/**
 * Times one saved filter in plain loops, in a JVM of its own. Half of the keys that it asks for are
 * present.
 */
final class Lookups {
  private static final int PROBES = 250_000;
  private static final int BATCH = 1000;
  private static final int ROUNDS = 7;
  private static final long WARM_UP_STEP_NANOS = 100_000_000;
  private static final int MAX_WARM_UP_STEPS = 20;

  record Pair(long tenant, long id) {
    byte[] key() {
      return Key.of(tenant, id);
    }
  }

  /** A filter holds equally many keys of each type. */
  @SuppressWarnings({
    "ImmutableEnumChecker",
    "NullAway"
  }) // A funnel has no state, and gets no null.
  enum KeyType {
    LONGS((key, into) -> into.putLong((Long) key)),
    TEXT((key, into) -> into.putString((String) key, UTF_8)),
    COMPOUND((key, into) -> into.putLong(((Pair) key).tenant).putLong(((Pair) key).id));

    private static final List<KeyType> ALL = List.of(values());
    final Funnel<Object> funnel;

    KeyType(Funnel<Object> funnel) {
      this.funnel = funnel;
    }

    static KeyType of(long number) {
      return ALL.get((int) (number % ALL.size()));
    }

    Object key(long number) {
      return switch (this) {
        case LONGS -> Keys.id(number);
        case TEXT -> Keys.url(number);
        case COMPOUND -> new Pair(Keys.id(~number) >>> 44, Keys.id(number) >>> 1);
      };
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The median nanoseconds per key, and the measured rate. */
  record Cell(String type, String call, double nanos, double rate) {}

  private final long[] numbers;
  private final Object[] keys;
  private final long[] ids;
  private final boolean[] answers = new boolean[PROBES];
  private final boolean[] some = new boolean[BATCH];
  private final KeyType type;
  private final int held;
  private final double fpp;

  private Lookups(KeyType type, int held, double fpp) {
    this.type = type;
    this.held = held;
    this.fpp = fpp;
    numbers =
        new SplittableRandom(1)
            .longs(0, 2L * held)
            .filter(n -> KeyType.of(n) == type)
            .limit(PROBES)
            .toArray();
    keys = LongStream.of(numbers).mapToObj(type::key).toArray();
    ids = LongStream.of(numbers).map(Keys::id).toArray();
    // No collection may move the keys within the timing.
    System.gc();
  }

  /** Returns the cells by their calls. The form is heap, opened or guava. */
  static Map<String, Cell> time(String form, Path file, int keys, double fpp) throws Exception {
    Map<String, Cell> cells = new LinkedHashMap<>();
    Job job =
        Job.java(Lookups.class, form, file, keys, fpp)
            .env("JDK_JAVA_OPTIONS", "-Xms4g -Xmx4g -Xmn64m");
    for (String line : job.output().lines().toList()) {
      String[] words = line.split(" ", -1);
      String call = words[0] + ", " + words[1];
      cells.put(
          call,
          new Cell(words[0], call, Double.parseDouble(words[2]), Double.parseDouble(words[3])));
    }
    return cells;
  }

  static BloomFilter<Object> readGuava(Path file, KeyType type) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
      return BloomFilter.readFrom(in, type.funnel);
    }
  }

  public static void main(String[] args) throws IOException {
    Path file = Path.of(args[1]);
    Filter filter =
        switch (args[0]) {
          case "heap" -> Bitsieve.load(file);
          case "opened" -> Bitsieve.open(file);
          default -> null;
        };
    for (KeyType type : filter instanceof Bitmap ? List.of(KeyType.LONGS) : KeyType.ALL) {
      Lookups lookups = new Lookups(type, Integer.parseInt(args[2]), Double.parseDouble(args[3]));
      if (filter == null) {
        BloomFilter<Object> guava = readGuava(file, type);
        lookups.report("singly", () -> lookups.askGuava(guava));
      } else {
        lookups.report(
            "singly",
            switch (type) {
              case LONGS -> () -> lookups.askLongs(filter);
              case TEXT -> () -> lookups.askText(filter);
              case COMPOUND -> () -> lookups.askPairs(filter.keyedBy(Pair::key));
            });
        lookups.report("batches", () -> lookups.askInBatches(filter));
      }
    }
  }

  private void askGuava(BloomFilter<Object> filter) {
    for (int i = 0; i < PROBES; i++) {
      answers[i] = filter.mightContain(keys[i]);
    }
  }

  private void askLongs(Filter filter) {
    long[] asked = ids;
    boolean[] found = answers;
    for (int i = 0; i < asked.length; i++) {
      found[i] = filter.mightContain(asked[i]);
    }
  }

  private void askText(Filter filter) {
    for (int i = 0; i < PROBES; i++) {
      answers[i] = filter.mightContain((String) keys[i]);
    }
  }

  private void askPairs(KeyedFilter<Pair> view) {
    for (int i = 0; i < PROBES; i++) {
      answers[i] = view.mightContain((Pair) keys[i]);
    }
  }

  private void askInBatches(Filter filter) {
    ByteSlices slices = new ByteSlices();
    String[] texts = new String[BATCH];
    for (int from = 0; from < PROBES; from += BATCH) {
      switch (type) {
        case LONGS -> filter.mightContain(Arrays.copyOfRange(ids, from, from + BATCH), some);
        case TEXT -> {
          System.arraycopy(keys, from, texts, 0, BATCH);
          filter.mightContain(Arrays.asList(texts), some);
        }
        case COMPOUND -> {
          slices.clear();
          for (int i = from; i < from + BATCH; i++) {
            byte[] key = ((Pair) keys[i]).key();
            slices.append(key, 0, key.length);
          }
          filter.mightContain(slices, some);
        }
      }
      System.arraycopy(some, 0, answers, from, BATCH);
    }
  }

  /** Runs rounds until the JIT compiler's threads are idle, which takes longer on a busy host. */
  private static void warmUp(Runnable round) {
    for (int step = 0; step < MAX_WARM_UP_STEPS; step++) {
      long others = cpuNanosOfOtherThreads();
      long begin = System.nanoTime();
      do {
        round.run();
      } while (System.nanoTime() - begin < WARM_UP_STEP_NANOS);
      if (step > 0 && cpuNanosOfOtherThreads() - others < WARM_UP_STEP_NANOS / 5) {
        return;
      }
    }
  }

  private static long cpuNanosOfOtherThreads() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos()
        - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  private void report(String call, Runnable round) {
    Arrays.fill(answers, false);
    warmUp(round);
    long[] nanos = new long[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      long start = System.nanoTime();
      round.run();
      nanos[i] = System.nanoTime() - start;
    }
    Arrays.sort(nanos);
    long absent = 0;
    long falsePositives = 0;
    for (int i = 0; i < PROBES; i++) {
      Harness.check(answers[i] || numbers[i] >= held, "a present key was denied");
      absent += numbers[i] >= held ? 1 : 0;
      falsePositives += numbers[i] >= held && answers[i] ? 1 : 0;
    }
    Harness.check(
        falsePositives < 3 + 1.05 * fpp * absent + 5 * Math.sqrt(fpp * absent),
        "the rate is too high");
    System.out.println(
        type
            + " "
            + call
            + " "
            + (double) nanos[ROUNDS / 2] / PROBES
            + " "
            + (double) falsePositives / absent);
  }
}
