package org.bitsieve.store;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How much heap a structure or a job may take, and where the rest goes. A table that does not fit
 * lives in a mapped scratch file. Scratch files have no name once opened, so not even a crash
 * leaves one behind. Immutable; only Bitsieve extends this class.
 */
public class Workspace {
  private static final Workspace DEFAULTS =
      new Workspace(
          Runtime.getRuntime().maxMemory() / 2, Path.of(System.getProperty("java.io.tmpdir")));

  private final long memory;
  private final Path tempDir;

  /** Makes a workspace with a budget in bytes, and a folder for scratch files. */
  public Workspace(long memory, Path tempDir) {
    if (memory < 0) {
      throw new IllegalArgumentException("the memory budget is negative: " + memory);
    }
    this.memory = memory;
    this.tempDir = tempDir;
  }

  /** Returns half of the JVM's largest heap, and the folder {@code java.io.tmpdir}. */
  public static Workspace defaults() {
    return DEFAULTS;
  }

  /** Returns the budget, in bytes. */
  public final long memory() {
    return memory;
  }

  public final Path tempDir() {
    return tempDir;
  }

  /** Returns a workspace with this budget, or with none if it is negative. */
  public Workspace withMemory(long memory) {
    return new Workspace(Math.max(0, memory), tempDir);
  }

  /** Returns one of so many equal shares of this workspace. */
  public final Workspace share(int parts) {
    return withMemory(memory / parts);
  }

  /** Returns what is left of this workspace once so many bytes are taken. */
  public final Workspace without(long bytes) {
    return withMemory(memory - bytes);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof Workspace that && memory == that.memory && tempDir.equals(that.tempDir);
  }

  @Override
  public final String toString() {
    return "Workspace[memory=" + memory + ", tempDir=" + tempDir + "]";
  }

  @Override
  public final int hashCode() {
    return Objects.hash(memory, tempDir);
  }
}
