package org.bitsieve.bench.filters;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.bitsieve.bench.harness.Harness;
import org.bitsieve.bench.harness.Keys;
import org.bitsieve.internal.base.Parallel;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Fills a filter and then queries it, a million fresh keys an iteration, as a {@link Schedule}
 * says. One fill serves every figure, as a peer can take a minute over it. Making the keys and
 * checking the answers lie outside the timing.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up methods.
public class FilterBenchmark {
  static final int STEP = 1_000_000;

  /** Where a trial leaves its measured rate and bits per key. */
  static final String FINDINGS = "findings";

  @Param("bloom")
  public String name;

  @Param("1000000")
  public int keys;

  @Param("0.01")
  public double fpp;

  @Param("LONGS")
  public Keys.Type type;

  private final SplittableRandom random = new SplittableRandom(1);
  private final List<Share> shares = new ArrayList<>();
  private List<Schedule.Step> schedule;
  private Schedule.Step step;
  private Contender contender;
  private int iteration;
  private long held;
  private long absent;
  private long falsePositives;

  @Setup(Level.Iteration)
  public void prepare() throws IOException {
    if (iteration == 0) {
      schedule = Schedule.of(name, keys);
      if (name.endsWith("-mixed")) {
        OtherKinds.use();
      }
    }
    boolean wasAdding = iteration > 0 && step.adds();
    step = schedule.get(iteration++);
    if (step.adds() && (!wasAdding || held == keys)) {
      contender = Contender.create(name, keys, fpp);
      held = absent = falsePositives = 0;
    } else if (!step.adds() && wasAdding) {
      contender.seal();
    }
    shares.clear();
    for (int thread = 0; thread < step.threads(); thread++) {
      long[] numbers = new long[STEP / step.threads()];
      for (int i = 0; i < numbers.length; i++) {
        // Half the probes, in no pattern, are present.
        numbers[i] = step.adds() ? held++ : random.nextLong(2 * held);
      }
      shares.add(new Share(numbers, type));
    }
    // No collection of the keys may fall within the timing.
    System.gc();
  }

  @Benchmark
  public void step() throws IOException {
    Parallel.forEach(shares.size(), shares.size(), i -> shares.get(i).run(contender, step.adds()));
  }

  @TearDown(Level.Iteration)
  public void check() {
    for (Share share : step.adds() ? List.<Share>of() : shares) {
      for (int i = 0; i < share.numbers.length; i++) {
        if (share.numbers[i] < held) {
          Harness.check(share.answers[i], "a present key was denied");
        } else {
          absent++;
          falsePositives += share.answers[i] ? 1 : 0;
        }
      }
    }
  }

  @TearDown(Level.Trial)
  public void report() throws IOException {
    double rate = name.equals("floor") ? Double.NaN : (double) falsePositives / absent;
    Harness.check(
        Double.isNaN(rate) || falsePositives < 1.25 * fpp * absent + 5 * Math.sqrt(fpp * absent),
        name + " has a rate of " + rate);
    Files.writeString(Harness.DIR.resolve(FINDINGS), rate + " " + (double) contender.bits() / keys);
  }

  /** One thread's keys for one iteration. */
  private static final class Share {
    final long[] numbers;
    final boolean[] answers;
    final long[] ids;
    final String[] texts;
    final UUID[] uuids;

    Share(long[] numbers, Keys.Type type) {
      this.numbers = numbers;
      answers = new boolean[numbers.length];
      ids = new long[type == Keys.Type.LONGS ? numbers.length : 0];
      texts = new String[type == Keys.Type.URLS ? numbers.length : 0];
      uuids = new UUID[type == Keys.Type.UUIDS ? numbers.length : 0];
      Arrays.setAll(uuids, i -> new UUID(Keys.id(numbers[i]), Keys.id(~numbers[i])));
      Arrays.setAll(ids, i -> Keys.id(numbers[i]));
      Arrays.setAll(texts, i -> Keys.url(numbers[i]));
    }

    void run(Contender contender, boolean adds) {
      if (uuids.length > 0) {
        contender.use(uuids, adds, answers);
      } else if (adds && texts.length > 0) {
        contender.add(texts, answers);
      } else if (adds) {
        contender.add(ids, answers);
      } else if (texts.length > 0) {
        contender.query(texts, answers);
      } else {
        contender.query(ids, answers);
      }
    }
  }
}
