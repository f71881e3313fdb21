package org.bitsieve.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntToLongFunction;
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
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.infra.ThreadParams;
import org.openjdk.jmh.runner.IterationType;

/**
 * Times adds and queries. An iteration is one step of a million fresh keys, shared among the
 * threads; making the keys and checking the answers lie outside the timing.
 */
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up methods.
public class FilterBenchmark {
  static final int STEP = 1_000_000;

  /** Where a query trial leaves its measured rate and bits a key. */
  static final String FINDINGS = "findings";

  @Benchmark
  public void add(Filling filter, NewKeys keys) {
    keys.addTo(filter.contender);
  }

  @Benchmark
  public void query(Full filter, Probes probes) {
    probes.askOf(filter.contender);
  }

  /** The filter under test. */
  @State(Scope.Benchmark)
  public abstract static class Subject {
    @Param("bloom")
    public String name;

    @Param("1000000")
    public int keys;

    @Param("0.01")
    public double fpp;

    @Param("false")
    public boolean urls;

    Contender contender;

    boolean isFilter() {
      return !name.equals("floor");
    }
  }

  /** A filter that the measured iterations take from empty to full, once or more. */
  public static class Filling extends Subject {
    long from;
    private boolean measuring;

    @Setup(Level.Iteration)
    public void advance(IterationParams iteration) throws IOException {
      from += STEP;
      boolean measured = iteration.getType() == IterationType.MEASUREMENT;
      if (contender == null || from >= keys || measured != measuring) {
        contender = Contender.create(name, keys, fpp);
        from = 0;
        measuring = measured;
      }
    }

    @TearDown(Level.Trial)
    public void checkTheLastStep() throws IOException {
      contender.seal();
      Step step = new Step();
      step.make(urls, STEP, i -> from + i);
      step.askOf(contender);
      for (boolean answer : step.answers) {
        Bench.check(answer, name + " lost a key");
      }
    }
  }

  /** A filter at its capacity. */
  public static class Full extends Subject {
    final AtomicLong absent = new AtomicLong();
    final AtomicLong falsePositives = new AtomicLong();

    @Setup(Level.Trial)
    public void fill() throws IOException {
      contender = Contender.create(name, keys, fpp);
      Step step = new Step();
      for (long from = 0; from < keys; from += STEP) {
        long first = from;
        step.make(urls, STEP, i -> first + i);
        step.addTo(contender);
      }
      contender.seal();
    }

    @TearDown(Level.Trial)
    public void report() throws IOException {
      double rate = isFilter() ? (double) falsePositives.get() / absent.get() : Double.NaN;
      Bench.check(!isFilter() || rate < 1.25 * fpp, name + " has a rate of " + rate);
      Files.writeString(Bench.DIR.resolve(FINDINGS), rate + " " + (double) contender.bits() / keys);
    }
  }

  /** One thread's keys for one iteration. */
  @State(Scope.Thread)
  public static class Step {
    long[] numbers = {};
    boolean[] answers = {};
    private long[] ids = {};
    private String[] texts = {};

    void make(boolean urls, int count, IntToLongFunction numberAt) {
      if (numbers.length != count) {
        numbers = new long[count];
        answers = new boolean[count];
        ids = new long[urls ? 0 : count];
        texts = new String[urls ? count : 0];
      }
      for (int i = 0; i < count; i++) {
        numbers[i] = numberAt.applyAsLong(i);
        if (urls) {
          texts[i] = Keys.url(numbers[i]);
        } else {
          ids[i] = Keys.id(numbers[i]);
        }
      }
      if (urls) {
        // Moves the strings now, so that no collection of them falls within the timing.
        System.gc();
      }
    }

    void addTo(Contender contender) {
      if (texts.length > 0) {
        contender.add(texts, answers);
      } else {
        contender.add(ids, answers);
      }
    }

    void askOf(Contender contender) {
      if (texts.length > 0) {
        contender.query(texts, answers);
      } else {
        contender.query(ids, answers);
      }
    }
  }

  /** The next keys to add. */
  public static class NewKeys extends Step {
    @Setup(Level.Iteration)
    public void next(Filling filter, ThreadParams thread) {
      int count = STEP / thread.getThreadCount();
      make(filter.urls, count, i -> filter.from + (long) thread.getThreadIndex() * count + i);
    }
  }

  /** Keys of which half, in no pattern, are present. */
  public static class Probes extends Step {
    private long iteration;

    @Setup(Level.Iteration)
    public void next(Full filter, ThreadParams thread) {
      SplittableRandom random = new SplittableRandom(++iteration * 64 + thread.getThreadIndex());
      make(filter.urls, STEP / thread.getThreadCount(), i -> random.nextLong(2L * filter.keys));
    }

    @TearDown(Level.Iteration)
    public void check(Full filter) {
      long absent = 0;
      long falsePositives = 0;
      for (int i = 0; i < numbers.length; i++) {
        if (numbers[i] < filter.keys) {
          Bench.check(answers[i], "a present key was denied");
        } else {
          absent++;
          falsePositives += answers[i] ? 1 : 0;
        }
      }
      filter.absent.addAndGet(absent);
      filter.falsePositives.addAndGet(falsePositives);
    }
  }
}
