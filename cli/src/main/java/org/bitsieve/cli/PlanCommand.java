package org.bitsieve.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.bitsieve.FilterSpec;
import org.bitsieve.Kind;
import org.bitsieve.filter.Plan;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Show what each kind of filter would take, without building it.",
    footer = {"  bitsieve plan --keys 100M", "  bitsieve plan --keys 5e9 --fpp 0.001%% --json"})
final class PlanCommand extends Subcommand {
  @Option(
      names = "--keys",
      required = true,
      paramLabel = "N",
      converter = Converters.Count.class,
      description = "The distinct keys, such as 100M or 1e8.")
  long keys;

  @Option(
      names = "--fpp",
      paramLabel = "P",
      converter = Converters.Rate.class,
      description = "The highest false-positive rate, such as 0.001 or 0.1%% (default: 1%%).")
  double fpp = 0.01;

  @Option(names = "--json", description = "Print a JSON array.")
  boolean json;

  @Override
  int run(Console console) throws IOException {
    List<Plan> plans = new ArrayList<>();
    for (Kind kind : Kind.values()) {
      if (!kind.isExact()) {
        plans.add(FilterSpec.of(kind).withKeys(keys).withFpp(fpp).plan());
      }
    }
    if (json) {
      Json.print(console, out -> write(out, plans));
      return 0;
    }
    console.println("kind            size  bits a key  hashes  rate when full");
    for (Plan plan : plans) {
      console.println(
          Text.format(
              "%-9s %10s  %10.2f  %6d  %s",
              plan.kind(),
              Text.bytes(plan.bytes()),
              plan.bitsPerKey(),
              plan.hashes(),
              Text.rate(plan.expectedFpp())));
    }
    return 0;
  }

  private static void write(JsonGenerator out, List<Plan> plans) throws IOException {
    out.writeStartArray();
    for (Plan plan : plans) {
      out.writeStartObject();
      out.writeStringField("kind", plan.kind());
      out.writeNumberField("bits", plan.bits());
      out.writeNumberField("bytes", plan.bytes());
      if (plan.hashes() > 0) {
        out.writeNumberField("hashes", plan.hashes());
      }
      out.writeNumberField("expectedFpp", plan.expectedFpp());
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
