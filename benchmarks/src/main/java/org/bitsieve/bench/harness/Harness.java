package org.bitsieve.bench.harness;

import java.nio.file.Path;
import java.util.regex.Pattern;

/** What all suites of a run share. */
public final class Harness {
  /** Where generated input and scratch files go. */
  public static final Path DIR =
      Path.of(System.getProperty("bench.dir", "target/bench")).toAbsolutePath();

  private Harness() {}

  /** Stops the run: a time is worth nothing if the answer was wrong. */
  public static void check(boolean right, String what) {
    if (!right) {
      throw new AssertionError("wrong answer: " + what);
    }
  }

  /**
   * Tells whether a row's label, such as "fuse, 1,000,000, 0.01", matches {@code BENCH_ONLY}, if
   * that is set.
   */
  public static boolean isSelected(String label) {
    return Pattern.compile(System.getenv().getOrDefault("BENCH_ONLY", "")).matcher(label).find();
  }
}
