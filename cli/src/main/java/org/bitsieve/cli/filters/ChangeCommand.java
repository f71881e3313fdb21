package org.bitsieve.cli.filters;

import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.KeyFeed;
import org.bitsieve.cli.keys.Shapes;
import org.bitsieve.cli.options.MemoryOptions;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Filter;
import org.bitsieve.input.InputFormat;
import picocli.CommandLine.Mixin;

/** What {@code add} and {@code remove} share. */
abstract class ChangeCommand extends KeysCommand {
  @Mixin MemoryOptions memory = new MemoryOptions();

  KeyFeed keys(Console console, Filter filter) {
    return sink -> {
      sink.accept(Shapes.ofArguments(keys, file, filter.hasher()));
      if (input.readsFiles(keys, inputs)) {
        InputFormat.Builder format = input.format(filter.hasher());
        Inputs source =
            new Inputs(
                console, inputs, format.anyOrder(filter instanceof ExactIndex), memory.whole());
        Shapes.require(file, filter.hasher(), source, input);
        source.feed(sink);
      }
    };
  }
}
