package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.FilterOutput;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.MergeableFilter;
import org.bitsieve.spi.Disk;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.store.Workspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description =
        "Merge bitmaps, exact indexes, or filters that were built with the same --keys and options.",
    footer = {
      "  bitsieve build monday.txt --keys 10M -o monday.sieve",
      "  bitsieve build tuesday.txt --keys 10M -o tuesday.sieve",
      "  bitsieve merge monday.sieve tuesday.sieve -o week.sieve"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the required fields.
public final class MergeCommand extends Subcommand {
  @Parameters(arity = "1..*", paramLabel = "FILE", description = "The filters.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "OUT",
      description = "The filter file to write; it may be one of the inputs.")
  Path output;

  @Mixin MemoryOptions memory = new MemoryOptions();

  @Override
  public int run(Console console) throws IOException {
    try (OutputFile file = FilterOutput.begin(console, output)) {
      Workspace workspace = memory.workspace();
      Filter merged =
          isExact(files.get(0))
              ? ExactIndex.read(files.get(0), workspace)
              : Bitsieve.load(files.get(0), workspace);
      if (!(merged instanceof MergeableFilter || merged instanceof ExactIndex)) {
        throw new IllegalArgumentException(
            Text.format(
                "cannot merge %s: kind %s does not merge; build each part as exact, or as bloom or counting with the same --keys",
                files.get(0), merged.kind()));
      }
      for (Path other : files.subList(1, files.size())) {
        merged = merge(merged, other, workspace);
      }
      merged.writeTo(file.output());
      file.commit();
      console.note(Text.summary(output, merged));
    }
    return 0;
  }

  private static boolean isExact(Path file) throws IOException {
    return Disk.isFilter(file) && Bitsieve.open(file) instanceof ExactIndex;
  }

  private Filter merge(Filter merged, Path other, Workspace workspace) throws IOException {
    String cannot = "cannot merge " + files.get(0) + " with " + other + ": ";
    try {
      if (merged instanceof ExactIndex index) {
        return index.union(ExactIndex.read(other, workspace), workspace);
      }
      ((MergeableFilter) merged).merge(Bitsieve.verify(other));
      return merged;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          cannot
              + e.getMessage()
              + (merged instanceof Bitmap
                  ? "; use union"
                  : merged instanceof ExactIndex
                      ? "; add one to the other instead"
                      : "; build both with the same --keys and options"),
          e);
    } catch (FilterFullException e) {
      throw new IllegalStateException(
          cannot + Text.full(e) + "; build each part with --keys for all of them together", e);
    }
  }
}
