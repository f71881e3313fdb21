package org.bitsieve.cli;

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
