package org.bitsieve.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.function.ToDoubleFunction;
import org.bitsieve.WatchedFilter;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Health;
import org.bitsieve.store.FilterUnavailableException;

/**
 * Gauges of any filter's {@link Health}, tagged with a name. They read NaN while it is unavailable.
 * Those of a {@link WatchedFilter} follow its swaps.
 */
public final class FilterMetrics implements MeterBinder {
  private final String name;
  private final Filter filter;

  public FilterMetrics(String name, Filter filter) {
    this.name = name;
    this.filter = filter;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    gauge(registry, "keys", "Distinct keys held", Health::keys);
    gauge(registry, "capacity", "Keys held before it grows or refuses", Health::capacity);
    gauge(registry, "fill", "Share of the capacity in use", Health::fill);
    gauge(registry, "bytes", "Size", Health::bytes);
    gauge(registry, "fpp.predicted", "False-positive rate that its keys give", Health::currentFpp);
    gauge(registry, "fpp.limit", "False-positive rate asked for", Health::fpp);
    if (filter instanceof WatchedFilter watch) {
      FunctionCounter.builder("bitsieve.filter.swaps", watch, w -> (double) w.status().swaps())
          .description("New files taken into use")
          .tag("name", name)
          .register(registry);
      Gauge.builder("bitsieve.filter.stale", () -> watch.status().failure().isPresent() ? 1 : 0)
          .description("1 while the newest file cannot be used")
          .tag("name", name)
          .register(registry);
    }
  }

  private void gauge(
      MeterRegistry registry, String what, String description, ToDoubleFunction<Health> figure) {
    Gauge.builder("bitsieve.filter." + what, () -> read(figure))
        .description(description)
        .tags("name", name, "kind", filter instanceof WatchedFilter ? "watched" : filter.kind())
        .register(registry);
  }

  private double read(ToDoubleFunction<Health> figure) {
    try {
      return figure.applyAsDouble(filter.health());
    } catch (FilterUnavailableException e) {
      return Double.NaN;
    }
  }
}
