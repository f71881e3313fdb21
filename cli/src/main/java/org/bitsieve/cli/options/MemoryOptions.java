package org.bitsieve.cli.options;

import java.nio.file.Files;
import java.nio.file.Path;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that bound a job's memory. */
public final class MemoryOptions {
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

  public Workspace workspace() {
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
