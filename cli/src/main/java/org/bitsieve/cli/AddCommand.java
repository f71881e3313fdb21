package org.bitsieve.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.composite.ScalableBloomFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.FilterBuilder;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.MutableFilter;
import org.bitsieve.key.ByteSlices;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Add keys to a filter: all of them, or on an error none.",
    footer = {
      "  bitsieve add urls.sieve more-urls.txt",
      "  bitsieve add urls.sieve -k https://example.org/new"
    })
@SuppressWarnings("NullAway.Init") // picocli sets the required fields.
final class AddCommand extends Subcommand {
  private static final double NEARLY_FULL = 0.8;

  @Parameters(index = "0", paramLabel = "FILE", description = "The filter.")
  Path file;

  @Parameters(index = "1..*", paramLabel = "INPUT", description = Inputs.DESCRIPTION)
  List<String> inputs = new ArrayList<>();

  @Option(
      names = {"-k", "--key"},
      paramLabel = "KEY",
      converter = Converters.KeyText.class,
      description = "Add this key; may be repeated.")
  List<String> keys = new ArrayList<>();

  @Mixin MemoryOptions memory = new MemoryOptions();
  @Mixin InputOptions input = new InputOptions();

  @Override
  int run(Console console) throws IOException {
    Filter filter;
    try {
      filter = Bitsieve.update(file, memory.workspace(), loaded -> add(console, loaded));
    } catch (FilterFullException e) {
      throw new IllegalStateException(
          file + ": " + e.getMessage() + ", so nothing was added; build it with a larger --keys",
          e);
    }
    console.note(Text.summary(file, filter));
    Health health = filter.health();
    if (!(filter instanceof ScalableBloomFilter)
        && health.fpp() > 0
        && health.fill() > NEARLY_FULL) {
      console.note(
          Text.format(
              "%s is %.0f%% full (capacity %,d) and cannot grow; build it with a larger --keys soon",
              file, 100 * health.fill(), health.capacity()));
    }
    return 0;
  }

  private Filter add(Console console, Filter filter) throws IOException {
    if (!(filter instanceof MutableFilter mutable)) {
      throw new IllegalArgumentException(
          file + ": a filter of kind " + filter.kind() + " takes no new keys; build it again");
    }
    try (FilterBuilder builder = mutable.bulk()) {
      builder.add(ByteSlices.of(keys));
      if (input.readsFiles(keys, inputs)) {
        new Inputs(console, inputs, input.format().build()).addTo(builder);
      }
      return builder.finish();
    }
  }
}
