package org.bitsieve.bench.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.bitsieve.key.KeyHasher;

/** A whole process to time, from its start to its exit. Its stdout goes to {@link #OUTPUT}. */
public final class Job {
  public static final Path OUTPUT = Harness.DIR.resolve("stdout");

  /** {@code megabytes} is the peak resident memory, which only Linux tells; elsewhere it is NaN. */
  public record Cost(double seconds, double megabytes) {
    public double speedOver(Cost peer) {
      return peer.seconds / seconds;
    }
  }

  private final ProcessBuilder process;

  public Job(Object... command) {
    process = new ProcessBuilder(Arrays.stream(command).map(Object::toString).toList());
    process.redirectOutput(OUTPUT.toFile()).redirectError(Harness.DIR.resolve("stderr").toFile());
    env("TMPDIR", Harness.DIR.toString());
  }

  public static Job bitsieve(Object... arguments) {
    return new Job("./bitsieve").with(arguments);
  }

  public static Job java(String classPath, Class<?> main, Object... arguments) {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return new Job(java, "-cp", classPath, main.getName()).with(arguments);
  }

  public static Job java(Class<?> main, Object... arguments) {
    return java(System.getProperty("java.class.path"), main, arguments);
  }

  private Job with(Object... arguments) {
    List<String> command = new ArrayList<>(process.command());
    Arrays.stream(arguments).map(Object::toString).forEach(command::add);
    process.command(command);
    return this;
  }

  public Job env(String name, String value) {
    process.environment().put(name, value);
    return this;
  }

  /** Returns the median time of the runs, with the highest memory of any. */
  public Cost time(int runs) throws IOException, InterruptedException {
    List<Cost> costs = new ArrayList<>();
    for (int i = 0; i < runs; i++) {
      costs.add(once());
    }
    costs.sort(Comparator.comparingDouble(Cost::seconds));
    double megabytes = costs.stream().mapToDouble(Cost::megabytes).max().orElseThrow();
    return new Cost(costs.get(runs / 2).seconds(), megabytes);
  }

  /** Runs it once, and returns what it printed. */
  public String output() throws IOException, InterruptedException {
    once();
    return Files.readString(OUTPUT).strip();
  }

  /** Returns a text that is equal for the same lines in any order. */
  public static String digestOfOutput() throws IOException {
    LongSummaryStatistics hashes = hashesOfOutput();
    return hashes.getCount() + " " + hashes.getSum();
  }

  public static long linesOfOutput() throws IOException {
    return hashesOfOutput().getCount();
  }

  private static LongSummaryStatistics hashesOfOutput() throws IOException {
    try (Stream<String> lines = Files.lines(OUTPUT)) {
      return lines.mapToLong(KeyHasher.DEFAULT::hash).summaryStatistics();
    }
  }

  private Cost once() throws IOException, InterruptedException {
    Files.deleteIfExists(OUTPUT);
    long start = System.nanoTime();
    Process running = process.start();
    CompletableFuture<Double> peak = CompletableFuture.supplyAsync(() -> watch(running));
    int status = running.waitFor();
    double seconds = (System.nanoTime() - start) / 1e9;
    Harness.check(
        status == 0, process.command() + " ended with " + status + "; see " + Harness.DIR);
    return new Cost(seconds, peak.join());
  }

  private static double watch(Process running) {
    double peak = Double.NaN;
    try {
      while (!running.waitFor(50, TimeUnit.MILLISECONDS)) {
        // The launcher of a query stays, with Java as its child.
        long pid = running.children().findFirst().orElse(running.toHandle()).pid();
        for (String line : Files.readAllLines(Path.of("/proc/" + pid + "/status"))) {
          if (line.startsWith("VmHWM:")) {
            peak = Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6;
          }
        }
      }
    } catch (IOException | InterruptedException endedOrNotLinux) {
      return peak;
    }
    return peak;
  }
}
