package org.bitsieve.cli.options;

import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.spi.Shares;
import org.bitsieve.spi.Threads;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that bound a job's memory. */
public final class MemoryOptions {
  /** The buffers of this many threads are part of what a process takes besides its budget. */
  private static final int FREE_THREADS = 2;

  private static final long THREAD_BYTES = 8 << 20;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description =
          "Keep at most this much in memory, such as 512m, and the rest on disk"
              + " (default: a quarter of the machine's).")
  public @Nullable Long memory;

  @Option(
      names = "--temp-dir",
      paramLabel = "DIR",
      description = "Where temporary files go (default: $TMPDIR, or the system's).")
  @Nullable Path tempDir;

  /** Returns a job's workspace, and limits its threads to those that the budget can pay for. */
  public Workspace workspace() {
    Workspace whole = whole();
    long affordable = FREE_THREADS + Shares.readers(whole) / THREAD_BYTES;
    if (Threads.cores() > affordable) {
      Threads.limit((int) affordable);
    }
    return whole.without(Math.max(0, Threads.cores() - FREE_THREADS) * THREAD_BYTES);
  }

  /** Returns the budget with nothing set aside. */
  public Workspace whole() {
    Workspace defaults = Workspace.defaults();
    if (tempDir != null && !Files.isDirectory(tempDir)) {
      throw new IllegalArgumentException("--temp-dir " + tempDir + " is not a folder");
    }
    // The launcher makes the heap large enough, but JAVA_OPTS may have made it smaller again.
    long heap = Runtime.getRuntime().maxMemory();
    long most = Math.max(defaults.memory(), heap - (128 << 20));
    return new Workspace(
        memory == null ? defaults.memory() : Math.min(memory, most),
        tempDir == null ? defaults.tempDir() : tempDir);
  }
}
