package org.bitsieve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.bitsieve.Fixtures.range;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.bitsieve.filter.Filter;

/** What many suites need. */
public final class Fixtures {
  public interface Racer {
    void run(int thread) throws Exception;
  }

  private Fixtures() {}

  public static long[] range(long from, long to) {
    return LongStream.range(from, to).toArray();
  }

  public static int count(boolean[] answers) {
    int count = 0;
    for (boolean answer : answers) {
      count += answer ? 1 : 0;
    }
    return count;
  }

  public static int present(Filter filter, long[] keys) {
    boolean[] answers = new boolean[keys.length];
    filter.mightContain(keys, answers);
    return count(answers);
  }

  /** Probes negative integers, which the suites never add. */
  public static int falsePositives(Filter filter, int probes) {
    return present(filter, range(-probes, 0));
  }

  /** Returns a count that a binomial passes with a chance below 10^-9, by Bernstein's bound. */
  public static int binomialCeiling(long trials, double p) {
    double log = Math.log(1e9);
    return (int) (trials * p + log / 3 + Math.sqrt(log * log / 9 + 2 * log * trials * p));
  }

  public static byte[] bytes(Filter filter) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      filter.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  /** Starts the threads together, waits for them, and passes on what one threw. */
  public static void race(int threads, Racer racer) throws Exception {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      CyclicBarrier start = new CyclicBarrier(threads);
      List<Future<?>> running = new ArrayList<>();
      for (int i = 0; i < threads; i++) {
        int thread = i;
        running.add(
            pool.submit(
                () -> {
                  start.await();
                  racer.run(thread);
                  return null;
                }));
      }
      for (Future<?> future : running) {
        future.get();
      }
    } finally {
      pool.shutdownNow();
    }
  }

  /** Returns a command that runs a class of the tests in a new JVM. */
  public static ProcessBuilder java(List<String> flags, Class<?> main, Object... args) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(flags);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    for (Object arg : args) {
      command.add(arg.toString());
    }
    return new ProcessBuilder(command).redirectErrorStream(true);
  }

  /** Runs a command, which must end well and print nothing. */
  public static void passes(ProcessBuilder command) throws Exception {
    Process process = command.start();
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8)).isEmpty();
    assertThat(process.waitFor()).isZero();
  }

  /** Waits until Linux lists no more than so many mappings of files that had this name. */
  public static void awaitAtMostMapped(Path file, int most) throws Exception {
    List<String> mapped = List.of();
    for (int tries = 0; tries == 0 || (tries < 500 && mapped.size() > most); tries++) {
      Thread.sleep(10);
      mapped =
          Files.readAllLines(Path.of("/proc/self/maps")).stream()
              .filter(line -> line.contains(file.toString()))
              .toList();
    }
    assertThat(mapped).hasSizeLessThanOrEqualTo(most);
  }

  public static byte[] serialized(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  public static Object deserialized(byte[] bytes) throws Exception {
    return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }

  /** Saves a filter, holds the save up until another thread has made a change, and loads it. */
  public static Filter savedDuring(Filter filter, Runnable change) throws IOException {
    ByteArrayOutputStream saved =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int offset, int length) {
            if (size() == 0) {
              assertThat(CompletableFuture.runAsync(change)).succeedsWithin(Duration.ofSeconds(20));
            }
            super.write(bytes, offset, length);
          }
        };
    filter.writeTo(saved);
    return Bitsieve.fromBytes(saved.toByteArray());
  }
}
