package org.bitsieve.store;

import java.nio.file.Path;
import java.util.function.LongConsumer;

/**
 * How much heap a structure or a job may take, and where the rest goes. A table that does not fit
 * lives in a mapped scratch file. Scratch files have no name once opened, so not even a crash
 * leaves one behind.
 *
 * @param memory the budget, in bytes
 * @param tempDir the folder for scratch files
 * @param gate is told each table's bytes before it is allocated, and may throw to refuse it; the
 *     filter that asked then has the keys it had. Tables that expire are told as negative bytes
 */
public record Workspace(long memory, Path tempDir, LongConsumer gate) {

  /** Makes a workspace that refuses no table. */
  public Workspace(long memory, Path tempDir) {
    this(memory, tempDir, Workspace::open);
  }

  public Workspace {
    if (memory < 0) {
      throw new IllegalArgumentException("the memory budget is negative: " + memory);
    }
  }

  /** Returns half of the JVM's largest heap, and the folder {@code java.io.tmpdir}. */
  public static Workspace defaults() {
    return new Workspace(
        Runtime.getRuntime().maxMemory() / 2, Path.of(System.getProperty("java.io.tmpdir")));
  }

  /** Returns a workspace with this budget, or with none if it is negative. */
  public Workspace withMemory(long memory) {
    return new Workspace(Math.max(0, memory), tempDir, gate);
  }

  private static void open(long bytes) {}
}
