package org.bitsieve.store;

import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A budget of heap memory, and a folder for what does not fit in it. A table that is too large for
 * the budget is kept in a mapped temporary file. These files are unlinked as soon as they are
 * opened, so not even a crash leaves one behind.
 *
 * <p>Immutable. Do not extend this class.
 */
public class Workspace {
  private static final Workspace DEFAULTS =
      new Workspace(
          Runtime.getRuntime().maxMemory() / 2, Path.of(System.getProperty("java.io.tmpdir")));

  private final long memory;
  private final Path tempDir;

  /** Creates a workspace with a budget in bytes, and a folder for temporary files. */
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

  /** Returns a workspace with this budget. A negative value counts as 0. */
  public Workspace withMemory(long memory) {
    return new Workspace(Math.max(0, memory), tempDir);
  }

  /** Returns a workspace with the budget divided by {@code parts}. */
  public final Workspace share(int parts) {
    return withMemory(memory / parts);
  }

  /** Returns a workspace with the budget reduced by {@code bytes}. */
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
