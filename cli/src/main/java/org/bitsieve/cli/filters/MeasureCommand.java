package org.bitsieve.cli.filters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.Bitsieve;
import org.bitsieve.bitmap.Bitmap;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.keys.Inputs;
import org.bitsieve.cli.keys.Shapes;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.InputOptions;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.bitsieve.filter.Measurement;
import org.bitsieve.store.Workspace;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Measure a filter's real false-positive rate, beside the predicted one.",
    footer = {"  bitsieve measure urls.sieve", "  bitsieve measure urls.sieve never-added.txt"})
@SuppressWarnings("NullAway.Init") // picocli sets the required fields.
public final class MeasureCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "The filter.")
  Path file;

  @Parameters(
      index = "1..*",
      paramLabel = "ABSENT_KEYS",
      description = "Files of keys that were never added, or - (default: generated keys).")
  List<String> inputs = new ArrayList<>();

  @Option(
      names = "--probes",
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "How many keys to generate (default: 1M to 100M, more at lower rates).")
  @Nullable Long probes;

  @Mixin InputOptions input = new InputOptions();

  private Measurement total = new Measurement(0, 0);

  @Override
  public int run(Console console) throws IOException {
    Filter filter = Bitsieve.open(file);
    Health health = filter.health();
    if (inputs.isEmpty() && filter instanceof Bitmap) {
      throw new IllegalArgumentException(
          file
              + " is a bitmap, which has no false positives; to check that, name a file of absent integers");
    } else if (inputs.isEmpty()) {
      long enough =
          health.fpp() == 0 ? 1_000_000 : (long) Math.max(1e6, Math.min(1e8, 1000 / health.fpp()));
      total = Measurement.ofGeneratedKeys(filter, probes == null ? enough : probes, 0);
    } else {
      Inputs source =
          new Inputs(console, inputs, input.format(filter.hasher()), Workspace.defaults());
      Shapes.require(file.toString(), filter.hasher(), source, input);
      source.read(
          chunk -> Measurement.of(filter, chunk.keys()), (chunk, part) -> total = total.plus(part));
      source.noteOmissions();
    }
    if (total.probes() == 0) {
      throw new IllegalArgumentException("the input holds no keys; leave it out to generate some");
    }
    console.println(
        Text.format(
            "measured   %s (%,d of %,d absent keys; 95%% interval %s to %s)",
            Text.rate(total.rate()),
            total.falsePositives(),
            total.probes(),
            Text.rate(total.lowerBound()),
            Text.rate(total.upperBound())));
    console.println("predicted  " + Text.rate(health.currentFpp()));
    console.println("at most    " + Text.rate(health.fpp()));
    if (!inputs.isEmpty() && total.lowerBound() > health.fpp()) {
      console.note("the rate is above its ceiling: are some of these keys in the filter?");
    }
    return 0;
  }
}
