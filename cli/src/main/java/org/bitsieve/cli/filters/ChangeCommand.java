package org.bitsieve.cli.filters;

import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.KeyFeed;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.filter.Filter;
import org.bitsieve.key.ByteSlices;
import picocli.CommandLine.Mixin;

/** What {@code add} and {@code remove} share. */
abstract class ChangeCommand extends KeysCommand {
  @Mixin MemoryOptions memory = new MemoryOptions();

  KeyFeed keys(Console console, Filter filter) {
    return sink -> {
      sink.accept(ByteSlices.of(keys));
      if (input.readsFiles(keys, inputs)) {
        new Inputs(console, inputs, input.format(filter.hasher()).build()).feed(sink);
      }
    };
  }
}
