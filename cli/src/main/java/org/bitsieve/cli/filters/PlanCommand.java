package org.bitsieve.cli.filters;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.bitsieve.Advisor;
import org.bitsieve.Kind;
import org.bitsieve.Need;
import org.bitsieve.cli.console.Console;
import org.bitsieve.cli.console.Destination;
import org.bitsieve.cli.console.Json;
import org.bitsieve.cli.console.Text;
import org.bitsieve.cli.options.Converters;
import org.bitsieve.cli.options.Subcommand;
import org.bitsieve.exact.ExactIndex;
import org.bitsieve.filter.Plan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    description = "Show what each kind of filter would take, and recommend one.",
    footer = {
      "  bitsieve plan --keys 100M --fpp 0.1%% --need removal,growth",
      "  bitsieve plan --keys 5e9 --memory 8g --need fixed-list",
      "  bitsieve plan --keys 1e9 --range 0..4e9 --plot rates.svg"
    })
public final class PlanCommand extends Subcommand {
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
  @Nullable Double fpp;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      converter = Converters.Size.class,
      description = "In place of --fpp: find the lowest rate of each kind that fits.")
  @Nullable Long memory;

  @Option(
      names = "--need",
      paramLabel = "NEED",
      split = ",",
      description =
          "removal, growth, merging, expiry, exactness, adds, fixed-list (no adds after the build) or only-count (no lookups).")
  Set<Need> needs = EnumSet.noneOf(Need.class);

  @Option(
      names = "--range",
      paramLabel = "MIN..MAX",
      description = "The keys are integers in this range.")
  Converters.@Nullable Bounds range;

  @Option(
      names = "--plot",
      paramLabel = "FILE.svg",
      description = "Draw the error rate against the keys added.")
  @Nullable Path plot;

  @Option(names = "--json", description = "Print a JSON array.")
  boolean json;

  @Override
  public int run(Console console) throws IOException {
    if (fpp != null && memory != null) {
      throw new IllegalArgumentException("give --fpp or --memory, not both");
    }
    if (range != null && (double) range.max() - (double) range.min() + 1 < (double) keys) {
      throw new IllegalArgumentException("--range holds fewer integers than --keys; widen it");
    }
    Advisor advisor = Advisor.of(keys, needs);
    advisor = range == null ? advisor : advisor.withRange(range.min(), range.max());
    List<Plan> plans =
        memory == null ? advisor.plans(fpp == null ? 0.01 : fpp) : advisor.plansWithin(memory);
    if (plans.isEmpty()) {
      throw new IllegalArgumentException(
          "no filter of " + Text.count(keys, "key") + " fits; raise --memory");
    }
    Advisor.Advice advice = advisor.recommend(plans);
    if (plot != null) {
      plot(console, advisor, plans, plot);
    }
    if (json) {
      Json.print(console, out -> write(out, plans, advice));
    } else {
      print(console, plans, advice);
    }
    return 0;
  }

  private void plot(Console console, Advisor advisor, List<Plan> plans, Path file)
      throws IOException {
    Map<String, List<Advisor.Point>> curves = new LinkedHashMap<>();
    for (Plan plan : plans) {
      if (plan.fpp() > 0) {
        curves.put(plan.kind(), advisor.curve(plan));
      }
    }
    try (Destination to = Destination.open(console, file)) {
      to.out().write(RatePlot.svg(keys, curves).getBytes(UTF_8));
      to.commit();
    }
  }

  private void print(Console console, List<Plan> plans, Advisor.Advice advice) throws IOException {
    console.println(
        "kind            size  bits per key  rate when full  cache lines per lookup  abilities");
    for (Plan plan : plans) {
      boolean index = kindOf(plan).is(ExactIndex.class);
      console.println(
          Text.format(
                  "%-9s %10s  %12.2f  %14s  %22s  %s",
                  plan.kind(),
                  Text.bytes(plan.bytes()),
                  (double) plan.bits() / keys,
                  plan.fpp() == 0 ? "none" : Text.rate(plan.expectedFpp()),
                  plan.reads() + (index ? " and a disk read" : ""),
                  String.join(", ", abilities(plan))
                      + (index ? "; the keys' own bytes add to its file" : ""))
              .stripTrailing());
    }
    if (range == null) {
      console.println("bitmap    for integers: give --range to see its size");
    }
    console.println("");
    console.println(
        advice
            .plan()
            .map(plan -> "Use " + plan.kind() + ": " + advice.reason() + "\n  " + command(plan))
            .orElse(
                "Advice: "
                    + advice.reason()
                    + (needs.contains(Need.ONLY_COUNT) ? countCommand() : "")));
  }

  private String command(Plan plan) {
    Kind kind = kindOf(plan);
    String rate = BigDecimal.valueOf(plan.fpp()).stripTrailingZeros().toString();
    return "bitsieve build INPUT -o FILE --kind "
        + kind
        + (plan.fpp() > 0 ? " --keys " + keys + " --fpp " + rate.toLowerCase(Locale.ROOT) : "")
        + (range != null && kind.has(Kind.Option.RANGE)
            ? " --range " + range.min() + ".." + range.max()
            : "")
        + (kind.has(Kind.Option.TTL) ? " --ttl 1h" : "")
        + (needs.contains(Need.GROWTH) && kind == Kind.CUCKOO ? " --grow" : "");
  }

  private String countCommand() {
    return "\n  bitsieve count "
        + (needs.contains(Need.EXACTNESS) ? "" : "--approximate ")
        + "INPUT";
  }

  private static Kind kindOf(Plan plan) {
    return Kind.named(plan.kind()).orElseThrow();
  }

  private static List<String> abilities(Plan plan) {
    return kindOf(plan).abilities().stream()
        .map(need -> need.name().toLowerCase(Locale.ROOT))
        .toList();
  }

  private static void write(JsonGenerator out, List<Plan> plans, Advisor.Advice advice)
      throws IOException {
    out.writeStartArray();
    for (Plan plan : plans) {
      out.writeStartObject();
      out.writeStringField("kind", plan.kind());
      out.writeNumberField("bits", plan.bits());
      out.writeNumberField("bytes", plan.bytes());
      if (plan.hashes() > 0) {
        out.writeNumberField("hashes", plan.hashes());
      }
      out.writeNumberField("fpp", plan.fpp());
      out.writeNumberField("expectedFpp", plan.expectedFpp());
      out.writeNumberField("reads", plan.reads());
      out.writeFieldName("abilities");
      String[] abilities = abilities(plan).toArray(String[]::new);
      out.writeArray(abilities, 0, abilities.length);
      out.writeBooleanField("recommended", advice.plan().filter(plan::equals).isPresent());
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
