package org.bitsieve.cli.options;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say where rows go. */
public final class RowOptions {
  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description =
          "Write to this file, which may be the input. Its ending may name a format (parquet, xlsx) or a compression (gz, zst, bz2, xz).")
  public @Nullable Path output;

  @Option(
      names = "--rejects",
      paramLabel = "FILE",
      description = "Write the dropped rows to this file, in the same format.")
  public @Nullable Path rejects;
}
