package org.bitsieve.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
final class DedupeCommand extends Subcommand {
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

  @Mixin ApproximateDedupe approximate = new ApproximateDedupe();
  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  @Override
  int run(Console console) throws IOException {
    approximate.check(repeated || counts, output);
    Workspace workspace = memory.workspace();
    Inputs source =
        new Inputs(console, inputs, input.format().raw(true).keepBlankLines(true).build());
    try (Destination to = Destination.open(console, output)) {
      source.printingRows(to, counts ? "count\t" : "");
      if (approximate.enabled) {
        approximate.run(console, source, to, keyOptions.hasher(), workspace);
        return 0;
      }
      try (SetOperation operation = operation(keyOptions.hasher(), workspace, to.out())) {
        source.addTo(operation);
        operation.finish();
        to.commit();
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
    if (repeated) {
      return SetOperation.repeated(options, workspace, sink);
    }
    return counts
        ? SetOperation.counts(options, workspace, sink)
        : SetOperation.distinct(options, workspace, sink);
  }
}
