package org.bitsieve.redis;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SslOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.testing.Programs;
import org.bitsieve.testing.RedisDeployment;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopologiesTest extends RedisTest {
  @Test
  @Tag("oldest-lettuce")
  void anAddWaitsForTheReplicasThatWerePresent() throws IOException {
    RedisServer primary = own(RedisServer.start(dir));
    RedisServer replica = own(primary.replica(dir));
    RedisFilters redis = connect(primary.url());
    SharedBloomFilter filter = create(redis, "f", 1000, 0.01);
    SharedBloomFilter lax = create(redis.requiringReplicas(0), "lax", 1000, 0.01);
    filter.add(1);

    assertThat(filter.replicas()).isEqualTo(1);
    assertThatThrownBy(() -> connect(replica.url()).open("f")).hasMessageContaining("replica");
    replica.close();
    assertThatThrownBy(() -> filter.add(2)).hasMessageContaining("0 of the 1 replicas");
    assertThat(filter.mightContain(1)).isTrue();
    assertThat(lax.add(2)).isTrue();
  }

  @Test
  void oneOfTwoReplicasAwayFailsAddsWithoutBlockingOrWriting() throws IOException {
    RedisServer primary = own(RedisServer.start(dir));
    own(primary.replica(dir));
    RedisServer second = own(primary.replica(dir));
    // An add that waited for its timeout would outlast the test's own.
    SharedBloomFilter filter = create(connect(primary.url() + "?timeout=1h"), "f", 1000, 1e-6);
    second.freeze();
    assertThatThrownBy(() -> filter.add(1)).hasMessageContaining("1 of the 2 replicas");
    second.close();
    for (long key = 2; key < 200; key++) {
      long refused = key;
      assertThatThrownBy(() -> filter.add(refused)).hasMessageContaining(":" + second.port());
    }

    assertThat(present(filter, range(2, 200))).isLessThan(20);
    connect(primary.url()).trust("f");
    assertThat(filter.add(500)).isTrue();
    assertThat(filter.replicas()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void followsSentinelFromAPrimaryThatIsKilledOrFrozen(boolean frozen) throws IOException {
    RedisDeployment redis = own(RedisDeployment.sentinel(dir));
    connect(redis.url("")).create("f", 1000, 0.01);
    SharedBloomFilter filter = openWithShortTimeout(redis.url("timeout=1s"));
    runEventually(() -> filter.add(range(0, 500), new boolean[500]));
    if (frozen) {
      redis.nodes().get(0).freeze();
    } else {
      redis.nodes().get(0).close();
    }

    assertThat(eventually(() -> present(filter, range(0, 500)))).isEqualTo(500);
    redis.nodes().get(0).resume();
    eventually(() -> filter.add(500));
    assertThat(connect(redis.url("")).open("f").mightContain(500)).isTrue();
  }

  @Test
  @Tag("oldest-lettuce")
  void logsInToSentinels() throws IOException {
    RedisServer primary =
        own(RedisServer.start(dir, "requirepass one", "user app on >t#o ~* +@all"));
    String watch = "sentinel monitor m 127.0.0.1 " + primary.port() + " 1";
    String login = "sentinel auth-pass m one";
    String open = "127.0.0.1:" + own(RedisServer.sentinel(dir, watch, login)).port();
    String locked =
        "127.0.0.1:" + own(RedisServer.sentinel(dir, watch, login, "requirepass one")).port();
    create(connect("redis-sentinel://:one@" + locked + "#m"), "f", 10, 0.01).add(1);

    for (RedisFilters redis :
        List.of(
            connect("redis-sentinel://:one@" + open + "#m"),
            own(RedisFilters.connect("redis-sentinel://app@" + open + "," + open + "#m", "t#o")),
            connect("redis-sentinel://app:t%23o@" + locked + "?sentinelPassword=one#m"))) {
      assertThat(redis.open("f").mightContain(1)).isTrue();
    }
    assertThatThrownBy(() -> connect("redis-sentinel://app:t%23o@" + locked + "#m"))
        .hasMessageContaining("sentinelPassword");
    assertThatThrownBy(() -> connect(primary.url() + "?timeout=0")).hasMessageContaining("above 0");
  }

  @Test
  @Tag("oldest-lettuce")
  void followsSlotsThatAreBeingMigratedAlsoToANewShard() throws IOException {
    RedisDeployment cluster = own(RedisDeployment.cluster(dir));
    RedisClusterClient client = RedisClusterClient.create(cluster.nodes().get(0).url());
    own(client::shutdown);
    SharedBloomFilter filter = create(own(RedisFilters.of(client)), "f", 100_000, 0.01);
    filter.add(range(0, 1000), new boolean[1000]);
    RedisServer added = cluster.addClusterNode();
    cluster.addClusterReplica(added);
    Programs.await(
        "the new node", () -> added.call("CLUSTER", "INFO").contains("cluster_state:ok"));
    for (RedisServer from : cluster.nodes().subList(0, 3)) {
      for (String key : from.call("KEYS", "bitsieve:*").lines().toList()) {
        String slot = from.call("CLUSTER", "KEYSLOT", key);
        String source = from.call("CLUSTER", "MYID");
        String target = added.call("CLUSTER", "MYID");
        Programs.await(
            "gossip",
            () -> added.call("CLUSTER", "SETSLOT", slot, "IMPORTING", source).equals("OK"));
        Programs.await(
            "gossip",
            () -> from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", target).equals("OK"));
        assertThat(from.call("MIGRATE", "127.0.0.1", "" + added.port(), key, "0", "5000"))
            .isEqualTo("OK");
      }
    }
    filter.add(range(1000, 2000), new boolean[1000]);

    assertThat(present(filter, range(0, 2000))).isEqualTo(2000);
    assertThat(present(connect(added.url()).open("f"), range(0, 2000))).isEqualTo(2000);
  }

  @Test
  @Tag("oldest-lettuce")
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
    create(own(RedisFilters.of(client)), "f", 10, 0.01).add(1);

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
  @Tag("oldest-lettuce")
  void aRefusedLoginIsReportedEvenIfTheFirstConnectionDropsWithoutAReason() throws Exception {
    // Loading Lettuce's classes could use up the time for which connect waits.
    connect(own(RedisServer.start(dir)).url());
    ServerSocket listener = own(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    Callable<Void> server =
        () -> {
          listener.accept().close();
          while (true) {
            Socket later = own(listener.accept());
            if (later.getInputStream().read() >= 0) {
              later.getOutputStream().write("-WRONGPASS invalid password\r\n".getBytes(US_ASCII));
            }
          }
        };
    new Thread(new FutureTask<>(server)).start();

    assertThatThrownBy(() -> connect("redis://:wrong@127.0.0.1:" + listener.getLocalPort()))
        .hasMessageContaining("WRONGPASS");
  }

  @Test
  void aClusterLosesNoAcknowledgedKeyWhenAPrimaryIsKilledUnderLoad() throws Exception {
    RedisDeployment cluster = own(RedisDeployment.cluster(dir));
    List<RedisServer> nodes = cluster.nodes();
    connect(nodes.get(0).url()).create("f", 2_000_000, 1e-6);
    SharedBloomFilter filter = openWithShortTimeout(nodes.get(0).url() + "?timeout=2s");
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
            cluster.addClusterReplica(nodes.get(4));
            Programs.await("adds to resume", () -> acknowledged.get() > before + 5000);
          } finally {
            done.set(true);
          }
          return null;
        };
    together(List.of(writer, reader, killer));

    assertThat(eventually(filter::replicas)).isEqualTo(1);
    assertThat(eventually(() -> present(filter, range(0, acknowledged.get()))))
        .isEqualTo(acknowledged.get());
  }
}
