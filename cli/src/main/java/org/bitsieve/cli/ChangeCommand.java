package org.bitsieve.cli;

import java.util.ArrayList;
import java.util.List;
import org.bitsieve.key.ByteSlices;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What {@code add} and {@code remove} share: a filter, and keys for it. */
abstract class ChangeCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "The filter.")
  String file = "";

  @Parameters(index = "1..*", paramLabel = "INPUT", description = Inputs.DESCRIPTION)
  List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-k", "--key"},
      paramLabel = "KEY",
      converter = Converters.KeyText.class,
      description = "Take this key; may be repeated.")
  List<String> keys = new ArrayList<>();

  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  KeyFeed keys(Console console) {
    return sink -> {
      sink.accept(ByteSlices.of(keys));
      if (input.readsFiles(keys, inputs)) {
        new Inputs(console, inputs, input.format().build()).feed(sink);
      }
    };
  }
}
