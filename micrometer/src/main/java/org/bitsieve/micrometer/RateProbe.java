package org.bitsieve.micrometer;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.bitsieve.Kind;
import org.bitsieve.filter.Filter;
import org.bitsieve.filter.Measurement;
import org.bitsieve.spi.Threads;

/**
 * Measures a filter's real false-positive rate from time to time, on random keys that no set holds.
 * It cannot measure a filter that takes only integers.
 */
public final class RateProbe implements MeterBinder, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(RateProbe.class.getName());
  private static final double EXPECTED_HITS = 200;
  private static final double MAX_PROBES = 10_000_000;

  private final String name;
  private final ScheduledExecutorService thread = Threads.daemon("bitsieve-probe");
  private volatile double rate = Double.NaN;

  private RateProbe(String name) {
    this.name = name;
  }

  /**
   * Starts measuring. Each round looks up {@code 200 / threshold} keys, and at most ten million.
   *
   * @param alarm called after each round whose whole 95% interval is above the threshold
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A round logs its own failure.
  public static RateProbe start(
      String name, Filter filter, Duration period, double threshold, Consumer<Measurement> alarm) {
    if (!(threshold > 0 && threshold < 1) || Kind.BITMAP.isKindOf(filter)) {
      throw new IllegalArgumentException(
          "a probe needs a threshold between 0 and 1, and a filter that takes any key");
    }
    RateProbe probe = new RateProbe(name);
    probe.thread.scheduleWithFixedDelay(
        () -> probe.round(filter, threshold, alarm), 0, period.toNanos(), TimeUnit.NANOSECONDS);
    return probe;
  }

  private void round(Filter filter, double threshold, Consumer<Measurement> alarm) {
    double measured = Double.NaN;
    try {
      long probes = (long) Math.min(MAX_PROBES, EXPECTED_HITS / threshold);
      Measurement found = Measurement.ofGeneratedKeys(filter, probes, System.nanoTime());
      measured = found.rate();
      rate = measured;
      if (found.lowerBound() > threshold) {
        alarm.accept(found);
      }
    } catch (RuntimeException e) {
      // Thrown on, it would end the probing.
      rate = measured;
      LOG.log(System.Logger.Level.WARNING, "a probe of " + name + " failed", e);
    }
  }

  /**
   * Returns the last round's rate. It is NaN before the first round, and after a round that failed.
   */
  public double rate() {
    return rate;
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Gauge.builder("bitsieve.filter.fpp.measured", this::rate)
        .description("False-positive rate on random keys")
        .tag("name", name)
        .register(registry);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
