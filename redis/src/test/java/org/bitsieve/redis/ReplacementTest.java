package org.bitsieve.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.filter.FilterFullException;
import org.bitsieve.key.KeyHasher;
import org.bitsieve.redis.RedisFilters.Adds;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReplacementTest extends RedisTest {
  private RedisServer server;
  private RedisFilters redis;

  @BeforeEach
  void start() throws IOException {
    server = own(RedisServer.start(dir));
    redis = connect(server.url());
  }

  @Test
  void publishKeepsAddsUnlessToldToDropThem() throws IOException {
    redis.publish("f", file(100_000, range(0, 10)), Adds.PROTECT);
    SharedBloomFilter client = connect(server.url()).open("f");
    redis.publish("f", file(1000, range(10, 20)), Adds.PROTECT);
    assertThat(present(client, range(0, 20))).isEqualTo(10);
    client.add(99);

    assertThatThrownBy(() -> redis.publish("f", file(1000, range(0, 1)), Adds.PROTECT))
        .hasMessageContaining("taken adds");
    assertThat(client.add(100)).isTrue();
    assertThat(client.mightContain(99)).isTrue();
    redis.publish("f", file(1000, range(0, 1)), Adds.DROP);
    assertThat(client.mightContain(99)).isFalse();
    assertThat(server.call("DBSIZE")).isEqualTo("2");
  }

  @Test
  void addsAfterTheBeginSurviveTheSwitch() throws IOException {
    SharedBloomFilter client = create(connect(server.url()), "f", 100, 0.01);
    long id = redis.begin("f", 1000, 1e-6, KeyHasher.DEFAULT).id();
    client.add(99);
    Replacement resumed = connect(server.url()).resume("f", id);
    assertThatThrownBy(() -> resumed.fill(file(2000, range(0, 5))))
        .hasMessageContainingAll("1,000", "2,000");
    resumed.fill(file(1000, range(0, 5)));
    assertThat(client.mightContain(3)).isFalse();
    resumed.commit();

    assertThat(present(client, new long[] {3, 99})).isEqualTo(2);
    assertThat(client.health().keys()).isEqualTo(6);
    assertThatThrownBy(() -> redis.publish("f", file(1000, range(0, 5)), Adds.PROTECT))
        .hasMessageContaining("taken adds");
  }

  @Test
  void anAbortedOrOverfullReplacementLeavesTheFilterAsItWas() {
    SharedBloomFilter client = create(redis, "f", 1000, 1e-6);
    client.add(1);
    Replacement small = redis.begin("f", 10, 0.01, KeyHasher.DEFAULT);
    assertThatThrownBy(() -> redis.begin("f", 10, 0.01, KeyHasher.DEFAULT))
        .hasMessageContaining("another client");
    client.add(range(2, 500), new boolean[500]);
    assertThatThrownBy(small::commit).isInstanceOf(FilterFullException.class);
    redis.abort("f");

    assertThatThrownBy(small::commit).hasMessageContaining("no longer under way");
    assertThat(client.add(500)).isTrue();
    assertThat(present(client, range(1, 501))).isEqualTo(500);
  }

  /** A key is stored before it is added, and each rebuild reads the store after its begin. */
  @Test
  void aHundredRebuildsDenyNoKeyWhileOthersReadAndAdd() throws Exception {
    redis.create("f", 400_000, 1e-4);
    AtomicLong stored = new AtomicLong();
    AtomicLong acknowledged = new AtomicLong();
    AtomicBoolean done = new AtomicBoolean();
    Callable<Void> rebuilder =
        () -> {
          try {
            for (int i = 0; i < 100; i++) {
              Replacement next =
                  redis.begin("f", 200_000 + 1000L * i, 1e-4, KeyHasher.DEFAULT.withSeed(i));
              next.add(range(0, stored.get()));
              next.commit();
            }
          } finally {
            done.set(true);
          }
          return null;
        };
    Callable<Void> writer =
        () -> {
          SharedBloomFilter filter = connect(server.url()).open("f");
          while (!done.get() && stored.get() < 100_000) {
            filter.add(stored.getAndIncrement());
            acknowledged.incrementAndGet();
            Thread.sleep(1);
          }
          return null;
        };
    Callable<Void> reader =
        () -> {
          SharedBloomFilter filter = connect(server.url()).open("f");
          while (!done.get()) {
            long known = acknowledged.get();
            long[] latest = range(Math.max(0, known - 20), known);
            assertThat(present(filter, latest)).isEqualTo(latest.length);
          }
          return null;
        };
    together(List.of(rebuilder, writer, reader));

    assertThat(present(redis.open("f"), range(0, stored.get())))
        .isEqualTo(stored.get())
        .isGreaterThan(100);
  }
}
