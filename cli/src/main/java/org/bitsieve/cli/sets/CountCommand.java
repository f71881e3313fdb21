package org.bitsieve.cli.sets;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.KeyOptions;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.exact.DistinctEstimator;
import org.bitsieve.exact.SetOperation;
import org.bitsieve.input.InputFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Print the number of distinct keys.",
    footer = {
      "  bitsieve count urls.txt",
      "  bitsieve count events.jsonl.gz --json-field /user/id --approximate"
    })
public final class CountCommand extends Subcommand {
  @Parameters(paramLabel = "INPUT", description = Inputs.DESCRIPTION)
  List<String> inputs = new ArrayList<>();

  @Option(names = "--approximate", description = "Estimate it, to about 0.3%%, in 64 KiB.")
  boolean approximate;

  @Mixin KeyOptions keyOptions = new KeyOptions();
  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  @Override
  public int run(Console console) throws IOException {
    keyOptions.inheritFrom(inputs);
    InputFormat.Builder format = input.format(keyOptions.hasher()).anyBytes(true).mayDropRepeats();
    Inputs source = Inputs.ofKeys(console, inputs, format, memory.whole());
    if (approximate) {
      DistinctEstimator estimator = new DistinctEstimator(keyOptions.hasher());
      source.feed(estimator::add);
      console.println(Long.toString(estimator.estimate()));
      console.note(
          Text.format(
              "an estimate, with a standard error of %.1f%% (%,d keys)",
              100 * estimator.standardError(),
              Math.round(estimator.estimate() * estimator.standardError())));
      return 0;
    }
    try (SetOperation operation = SetOperation.count(keyOptions.hasher(), memory.workspace())) {
      source.addTo(operation, keys -> {});
      source.noteOmissions();
      console.println(Long.toString(operation.finish()));
    }
    return 0;
  }
}
