package org.bitsieve.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.LongStream;
import org.bitsieve.Bitsieve;
import org.bitsieve.WatchedFilter;
import org.bitsieve.bloom.BloomFilter;
import org.bitsieve.filter.Measurement;
import org.bitsieve.guard.CacheGuard;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MetricsTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();

  private double gauge(String name) {
    return registry.get(name).tag("name", "users").gauge().value();
  }

  @Test
  void followsAFiltersHealth() {
    BloomFilter filter = BloomFilter.create(1000, 0.01);
    new FilterMetrics("users", filter).bindTo(registry);
    LongStream.range(0, 500).forEach(filter::add);

    assertThat(gauge("bitsieve.filter.fill")).isBetween(0.45, 0.55);
    assertThat(gauge("bitsieve.filter.fpp.predicted")).isEqualTo(filter.expectedFpp());
  }

  @Test
  void followsAWatchedFile(@TempDir Path dir) throws IOException {
    Path file = dir.resolve("users.sieve");
    BloomFilter.create(1000, 0.01).save(file);
    try (WatchedFilter live = Bitsieve.watch(file)) {
      new FilterMetrics("users", live).bindTo(registry);
      BloomFilter.create(5000, 0.01).save(file);
      live.refresh();
      assertThat(gauge("bitsieve.filter.stale")).isZero();
      Files.delete(file);
      live.refresh();

      assertThat(gauge("bitsieve.filter.capacity")).isEqualTo(5000);
      assertThat(gauge("bitsieve.filter.stale")).isEqualTo(1);
      assertThat(registry.get("bitsieve.filter.swaps").functionCounter().count()).isEqualTo(1);
    }
  }

  @Test
  void followsAGuard() {
    try (CacheGuard guard =
        CacheGuard.forOnlyWriter(sink -> sink.accept("deleted")).fpp(1e-9).start()) {
      new GuardMetrics("users", guard).bindTo(registry);
      guard.ready().join();
      for (String key : new String[] {"a", "b", "c", "deleted"}) {
        guard.get(key, Optional::empty);
      }

      assertThat(registry.get("bitsieve.guard.state").tag("state", "guarding").gauge().value())
          .isEqualTo(1);
      assertThat(registry.get("bitsieve.guard.turned.away").functionCounter().count()).isEqualTo(3);
      assertThat(registry.get("bitsieve.guard.rebuilds").functionCounter().count()).isEqualTo(1);
      assertThat(gauge("bitsieve.guard.fpp.observed")).isEqualTo(0.25);
    }
  }

  @Test
  void aProbeCallsBackOnlyPastItsThreshold() throws InterruptedException {
    BloomFilter filter = BloomFilter.create(100_000, 0.05);
    BlockingQueue<Measurement> alarms = new LinkedBlockingQueue<>();
    try (RateProbe probe =
        RateProbe.start("users", filter, Duration.ofMillis(10), 0.01, alarms::add)) {
      probe.bindTo(registry);
      while (Double.isNaN(probe.rate())) {
        Thread.sleep(5);
      }
      assertThat(alarms).isEmpty();
      LongStream.range(0, 100_000).forEach(filter::add);

      assertThat(alarms.take().rate()).isBetween(0.01, 0.06);
      assertThat(gauge("bitsieve.filter.fpp.measured")).isGreaterThan(0.005);
    }
  }
}
