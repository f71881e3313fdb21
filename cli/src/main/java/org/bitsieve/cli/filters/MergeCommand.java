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
import org.bitsieve.spi.Keys;
import org.bitsieve.spi.OutputFile;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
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
      Filter merged = isExact(files.get(0)) ? union(workspace) : merge(workspace);
      merged.writeTo(file.output());
      file.commit();
      console.note(Text.summary(output, merged));
    }
    return 0;
  }

  private static boolean isExact(Path file) throws IOException {
    return Disk.isFilter(file) && Bitsieve.open(file) instanceof ExactIndex;
  }

  private ExactIndex union(Workspace workspace) throws IOException {
    ExactIndex first = ExactIndex.read(files.get(0), workspace);
    List<ExactIndex> others = new ArrayList<>();
    for (Path other : files.subList(1, files.size())) {
      try {
        others.add(ExactIndex.read(other, workspace));
        Keys.requireAlike(first.hasher(), others.get(others.size() - 1).hasher());
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            cannotMerge(other, e.getMessage(), "if their keys mean the same, add one to the other"),
            e);
      }
    }
    return first.union(others, workspace);
  }

  private Filter merge(Workspace workspace) throws IOException {
    Filter first = Bitsieve.load(files.get(0), workspace);
    if (!(first instanceof MergeableFilter merged)) {
      throw new IllegalArgumentException(
          Text.format(
              "cannot merge %s: kind %s does not merge; build each part as exact, or as bloom or counting with the same --keys",
              files.get(0), first.kind()));
    }
    for (Path other : files.subList(1, files.size())) {
      try {
        merged.merge(Bitsieve.verify(other));
      } catch (IllegalArgumentException e) {
        String remedy =
            merged instanceof Bitmap ? "use union" : "build both with the same --keys and options";
        throw new IllegalArgumentException(cannotMerge(other, e.getMessage(), remedy), e);
      } catch (FilterFullException e) {
        throw new IllegalStateException(
            cannotMerge(
                other, Text.full(e), "build each part with --keys for all of them together"),
            e);
      }
    }
    return merged;
  }

  private String cannotMerge(Path other, @Nullable String cause, String remedy) {
    return "cannot merge " + files.get(0) + " with " + other + ": " + cause + "; " + remedy;
  }
}
