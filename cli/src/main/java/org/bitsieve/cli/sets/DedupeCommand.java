package org.bitsieve.cli.sets;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.console.LineWriter;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.KeyOptions;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print each line once, where it first comes, exactly and in bounded memory.",
    footer = {
      "  bitsieve dedupe urls.txt -o urls.txt --memory 1g",
      "  bitsieve dedupe orders.csv --column email --ignore-case --repeated --counts",
      "  tail -f access.log | bitsieve dedupe --approximate --state seen.sieve"
    })
public final class DedupeCommand extends Subcommand {
  @Parameters(paramLabel = "INPUT", description = Inputs.DESCRIPTION)
  List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = Destination.DESCRIPTION)
  @Nullable Path output;

  @Option(names = "--repeated", description = "Print only the lines that come more than once.")
  boolean repeated;

  @Option(names = "--counts", description = "Put each line's count and a tab before it.")
  boolean counts;

  private enum Keep {
    FIRST,
    LAST
  }

  @Option(
      names = "--keep",
      paramLabel = "first|last",
      description = "Which row of a key to print (default: first).")
  private Keep keep = Keep.FIRST;

  @Mixin RowSummary summary = new RowSummary();
  @Mixin ApproximateDedupe approximate = new ApproximateDedupe();
  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  @Override
  public int run(Console console) throws IOException {
    approximate.check(repeated || counts, output);
    if (keep == Keep.LAST && (repeated || counts || approximate.enabled)) {
      throw new IllegalArgumentException(
          "--keep last does not go with --repeated, --counts or --approximate");
    }
    Workspace workspace = memory.workspace();
    Inputs source =
        new Inputs(
            console,
            inputs,
            input.format(keyOptions.hasher()).anyBytes(true).keepRowsWithoutKey(true).build());
    try (Destination to = Destination.open(console, output)) {
      source.printingRows(to, input, counts ? "count\t" : "");
      if (approximate.enabled) {
        long kept =
            approximate.run(
                console, source, input.takesFields(), to, keyOptions.hasher(), workspace);
        summary.print(console, source, true, kept, "");
        return 0;
      }
      try (SetOperation operation = operation(keyOptions.hasher(), workspace, to.out())) {
        // An empty line is printed once, as awk and sort -u print it.
        source.addTo(input.takesFields() ? operation.emptyKeyIsNull() : operation);
        long kept = operation.finish();
        to.commit();
        summary.print(console, source, true, kept, "");
      }
    }
    return 0;
  }

  private SetOperation operation(KeyHasher options, Workspace workspace, LineWriter out) {
    SetOperation.Sink sink =
        (row, offset, length, count) -> {
          if (counts) {
            out.write((count + "\t").getBytes(US_ASCII));
          }
          out.line(row, offset, length);
        };
    if (keep == Keep.LAST) {
      return SetOperation.last(options, workspace, sink);
    } else if (repeated) {
      return SetOperation.repeated(options, workspace, sink);
    }
    return counts
        ? SetOperation.counts(options, workspace, sink)
        : SetOperation.distinct(options, workspace, sink);
  }
}
