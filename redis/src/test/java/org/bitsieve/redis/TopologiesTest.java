package org.bitsieve.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SslOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.Test;

class TopologiesTest extends RedisTest {
  @Test
  void anAddWaitsForTheReplicasThatWerePresent() throws IOException {
    RedisServer primary = own(RedisServer.start(dir));
    RedisServer replica = own(primary.replica(dir));
    RedisFilters redis = connect(primary.url() + "?timeout=3s");
    SharedBloomFilter filter = redis.create("f", 1000, 0.01);
    SharedBloomFilter lax = redis.requiringReplicas(0).create("lax", 1000, 0.01);
    filter.add(1);

    assertThat(filter.replicas()).isEqualTo(1);
    assertThatThrownBy(() -> connect(replica.url()).open("f")).hasMessageContaining("replica");
    replica.close();
    assertThatThrownBy(() -> filter.add(2)).hasMessageContaining("0 of the 1 replicas");
    assertThat(filter.mightContain(1)).isTrue();
    assertThat(lax.add(2)).isTrue();
  }

  @Test
  void followsSentinelToANewPrimary() throws IOException {
    RedisServer primary = own(RedisServer.start(dir));
    own(primary.replica(dir));
    RedisServer sentinel =
        own(
            RedisServer.sentinel(
                dir,
                "sentinel monitor m 127.0.0.1 " + primary.port() + " 1",
                "sentinel down-after-milliseconds m 500"));
    Programs.await(
        "Sentinel",
        () -> sentinel.call("SENTINEL", "REPLICAS", "m").contains("master-link-status\nok"));
    SharedBloomFilter filter =
        connect("redis-sentinel://127.0.0.1:" + sentinel.port() + "?timeout=30s#m")
            .create("f", 1000, 0.01);
    filter.add(range(0, 500), new boolean[500]);
    primary.close();

    assertThat(present(filter, range(0, 500))).isEqualTo(500);
  }

  @Test
  void connectsWithAPasswordAndTls() throws IOException {
    String certificate = dir.resolve("cert.pem").toString();
    String key = dir.resolve("key.pem").toString();
    Programs.selfSign(Path.of(certificate), Path.of(key));
    int port = Programs.freePort();
    RedisServer server =
        own(
            RedisServer.start(
                dir,
                "requirepass s3cret",
                "tls-port " + port,
                "tls-auth-clients no",
                "tls-cert-file " + certificate,
                "tls-key-file " + key));
    String url = "rediss://:s3cret@localhost:" + port;
    RedisClient client = own(RedisClient.create(url));
    client.setOptions(
        ClientOptions.builder()
            .sslOptions(SslOptions.builder().trustManager(dir.resolve("cert.pem").toFile()).build())
            .build());
    own(RedisFilters.of(client)).create("f", 10, 0.01).add(1);

    assertThat(own(RedisFilters.connect(server.url(), "s3cret")).open("f").mightContain(1))
        .isTrue();
    assertThatThrownBy(() -> connect(url))
        .as("an untrusted certificate")
        .hasMessageContaining("certif")
        .hasMessageNotContaining("s3cret");
    assertThatThrownBy(() -> connect("redis://:p@s3cret@127.0.0.1"))
        .hasMessageContaining("percent-encode")
        .hasNoCause();
    assertThatThrownBy(() -> RedisFilters.connect(server.url(), "wrong"))
        .hasMessageContaining("WRONGPASS");
    assertThatThrownBy(() -> connect("redis://:s3cret@ host"))
        .hasMessageNotContaining("s3cret")
        .hasNoCause();
  }

  @Test
  void aClusterLosesNoAcknowledgedKeyWhenAPrimaryIsKilledUnderLoad() throws Exception {
    List<RedisServer> nodes = cluster();
    SharedBloomFilter filter =
        connect(nodes.get(0).url() + "?timeout=2s").create("f", 2_000_000, 1e-6);
    for (RedisServer primary : nodes.subList(0, 3)) {
      assertThat(Integer.parseInt(primary.call("DBSIZE"))).isPositive();
    }
    AtomicLong acknowledged = new AtomicLong();
    AtomicBoolean done = new AtomicBoolean();
    Callable<Void> writer =
        () -> {
          while (!done.get() && acknowledged.get() < 1_500_000) {
            try {
              filter.add(range(acknowledged.get(), acknowledged.get() + 100), new boolean[100]);
              acknowledged.addAndGet(100);
            } catch (FilterUnavailableException unacknowledged) {
              Thread.sleep(10);
            }
          }
          return null;
        };
    Callable<Void> reader =
        () -> {
          while (!done.get()) {
            long[] latest = range(Math.max(0, acknowledged.get() - 300), acknowledged.get());
            try {
              assertThat(present(filter, latest)).isEqualTo(latest.length);
            } catch (FilterUnavailableException unknown) {
              Thread.sleep(10);
            }
          }
          return null;
        };
    Callable<Void> killer =
        () -> {
          try {
            Programs.await("load", () -> acknowledged.get() > 5000);
            nodes.get(1).close();
            Programs.await("the failover", () -> nodes.get(4).call("ROLE").startsWith("master"));
            long before = acknowledged.get();
            join(nodes.get(4), clusterNode());
            Programs.await("adds to resume", () -> acknowledged.get() > before + 5000);
          } finally {
            done.set(true);
          }
          return null;
        };
    together(List.of(writer, reader, killer));

    assertThat(filter.replicas()).isEqualTo(1);
    assertThat(present(filter, range(0, acknowledged.get()))).isEqualTo(acknowledged.get());
  }

  private RedisServer clusterNode() throws IOException {
    return own(
        RedisServer.start(
            dir,
            "cluster-enabled yes",
            "cluster-port " + Programs.freePort(),
            "cluster-node-timeout 1500"));
  }

  /** Nodes 0 to 2 are primaries, and 3 to 5 their replicas. */
  private List<RedisServer> cluster() throws IOException {
    List<RedisServer> nodes = new ArrayList<>();
    for (int i = 0; i < 6; i++) {
      nodes.add(clusterNode());
      if (i < 3) {
        nodes
            .get(i)
            .call("CLUSTER", "ADDSLOTSRANGE", "" + i * 16384 / 3, "" + ((i + 1) * 16384 / 3 - 1));
        nodes.get(i).call("CLUSTER", "SET-CONFIG-EPOCH", "" + (i + 1));
      }
      for (int j = 0; j < i; j++) {
        meet(nodes.get(j), nodes.get(i));
      }
    }
    for (int i = 0; i < 3; i++) {
      join(nodes.get(i), nodes.get(3 + i));
    }
    for (RedisServer node : nodes) {
      Programs.await(
          "the cluster",
          () ->
              node.call("CLUSTER", "INFO").contains("cluster_state:ok")
                  && node.call("CLUSTER", "NODES")
                          .lines()
                          .filter(line -> line.contains("slave"))
                          .count()
                      == 3);
    }
    return nodes;
  }

  private static void meet(RedisServer known, RedisServer node) throws IOException {
    node.call(
        "CLUSTER",
        "MEET",
        "127.0.0.1",
        "" + known.port(),
        known.call("CONFIG", "GET", "cluster-port").lines().toList().get(1));
  }

  private static void join(RedisServer primary, RedisServer replica) throws IOException {
    meet(primary, replica);
    String id = primary.call("CLUSTER", "MYID");
    Programs.await("a handshake", () -> replica.call("CLUSTER", "REPLICATE", id).equals("OK"));
    Programs.await("a replica", () -> primary.call("INFO", "replication").contains("state=online"));
  }
}
