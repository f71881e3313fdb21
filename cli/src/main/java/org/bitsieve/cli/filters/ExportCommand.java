package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.bitmap.RoaringFormat;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.console.FilterOutput;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.RedisOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.input.FileContent;
import org.bitsieve.input.batch.Csv;
import org.bitsieve.key.KeyShape;
import org.bitsieve.redis.SharedBloomFilter;
import org.bitsieve.spi.OutputFile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Print the keys of a bitmap, ascending, or of an exact index; or download a shared filter.",
    footer = {
      "  bitsieve export ids.sieve",
      "  bitsieve export ids.sieve --format roaring64 -o ids.roaring"
    })
public final class ExportCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The bitmap or exact index.")
  String file = "";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "Write to this file. Its ending may name a compression (gz, zst, bz2, xz).")
  @Nullable Path output;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "Write a portable roaring32 or roaring64 file, not text.")
  @Nullable RoaringFormat format;

  @Option(
      names = "--salvage",
      description = "With --redis: download what is left of a filter that may have lost keys.")
  boolean salvage;

  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin RedisOptions redis = new RedisOptions();

  @Override
  public int run(Console console) throws IOException {
    if (redis.url != null) {
      return redis.with(file, shared -> download(console, (SharedBloomFilter) shared));
    }
    Filter filter = Bitsieve.verify(Path.of(file));
    try (Destination to =
        Destination.open(
            console, output, format == null ? FileContent.TEXT : FileContent.ROARING)) {
      if (format != null && to.isStdout() && console.outIsTerminal()) {
        throw new IllegalArgumentException("a Roaring file is binary; name a file with -o");
      } else if (filter instanceof Bitmap set && format != null) {
        format.write(set, to.out());
      } else if (filter instanceof Bitmap set) {
        to.out().lines(set.iterator());
      } else if (filter instanceof ExactIndex index && format == null) {
        for (Iterator<byte[]> keys = index.keys(memory.workspace()); keys.hasNext(); ) {
          byte[] key = keys.next();
          KeyShape shape = index.hasher().shape();
          if (shape != null && shape.parts() > 1) {
            byte[] row = Csv.ofKey(key);
            to.out().line(row, 0, row.length);
            continue;
          }
          for (byte b : key) {
            if (b == '\n') {
              throw new IllegalArgumentException(
                  file
                      + " has a key with a line break, which a list cannot hold; read it with ExactIndex.keys");
            }
          }
          to.out().line(key, 0, key.length);
        }
      } else {
        throw new IllegalArgumentException(
            file
                + " is of kind "
                + filter.kind()
                + "; only "
                + (format == null
                    ? "bitmap and exact keep their keys"
                    : "a bitmap can be written as Roaring"));
      }
      to.commit();
    }
    return 0;
  }

  private int download(Console console, SharedBloomFilter shared) throws IOException {
    if (output == null || format != null) {
      throw new IllegalArgumentException(
          "a shared filter is downloaded as a filter file; give -o, and no --format");
    }
    try (OutputFile to = FilterOutput.begin(console, output)) {
      (salvage ? shared.salvage(memory.workspace()) : shared).writeTo(to.output());
      to.commit();
    }
    return 0;
  }
}
