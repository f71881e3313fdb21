package org.bitsieve.cli.filters;

import java.util.ArrayList;
import java.util.List;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.Subcommand;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A command that takes a filter, and keys for it: in its arguments, in files, or both. */
abstract class KeysCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "The filter.")
  String file = "";

  @Parameters(index = "1..*", paramLabel = "INPUT", description = Inputs.DESCRIPTION)
  List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-k", "--key"},
      paramLabel = "KEY",
      converter = Converters.KeyText.class,
      description = "Use this key, with no input file; may be repeated.")
  List<String> keys = new ArrayList<>();

  @Mixin InputOptions input = new InputOptions();
}
