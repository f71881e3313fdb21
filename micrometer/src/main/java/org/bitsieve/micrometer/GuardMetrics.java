package org.bitsieve.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.Locale;
import java.util.function.ToDoubleFunction;
import org.bitsieve.guard.CacheGuard;
import org.bitsieve.guard.GuardStatus;

/** Meters of a guard's {@link GuardStatus}, tagged with a name. */
public final class GuardMetrics implements MeterBinder {
  private final String name;
  private final CacheGuard guard;

  public GuardMetrics(String name, CacheGuard guard) {
    this.name = name;
    this.guard = guard;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    for (GuardStatus.State state : GuardStatus.State.values()) {
      Gauge.builder("bitsieve.guard.state", () -> guard.status().state() == state ? 1 : 0)
          .description("1 for the state that the guard is in")
          .tags("name", name, "state", state.name().toLowerCase(Locale.ROOT))
          .register(registry);
    }
    Gauge.builder("bitsieve.guard.fpp.observed", () -> guard.status().observedFpp())
        .description("Share of lookups of missing keys that got through")
        .tag("name", name)
        .register(registry);
    counter(registry, "turned.away", "Lookups that the filter denied", GuardStatus::turnedAway);
    counter(
        registry, "audited", "Denied lookups that went to the store anyway", GuardStatus::audited);
    counter(
        registry,
        "false.positives",
        "Lookups let through that found nothing",
        GuardStatus::falsePositives);
    counter(registry, "mistakes", "Audited lookups that found something", GuardStatus::mistakes);
    counter(registry, "rebuilds", "Rebuilds completed by this instance", GuardStatus::rebuilds);
    counter(registry, "queries.saved", "Calls whose lookup did not run", GuardStatus::queriesSaved);
    counter(
        registry,
        "queries.spent",
        "Queries that the guard sent to the database",
        GuardStatus::queriesSpent);
  }

  private void counter(
      MeterRegistry registry,
      String what,
      String description,
      ToDoubleFunction<GuardStatus> figure) {
    FunctionCounter.builder("bitsieve.guard." + what, guard, g -> figure.applyAsDouble(g.status()))
        .description(description)
        .tag("name", name)
        .register(registry);
  }
}
