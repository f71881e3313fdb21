package org.bitsieve.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.SocketOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.bitsieve.redis.RedisFilters.Adds;
import org.bitsieve.store.FilterUnavailableException;
import org.bitsieve.testing.RedisServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A filter does not go on without a server whose clients could still read their old copy. */
class FencingTest extends RedisTest {
  private RedisServer old;
  private RedisServer promoted;
  private String oldAddress;

  @BeforeEach
  void start() throws IOException {
    old = own(RedisServer.start(dir, "tcp-backlog 8"));
    promoted = own(old.replica(dir));
    oldAddress = "127.0.0.1:" + old.port();
  }

  /** Returns a client of the new primary. The old one goes on running. */
  private RedisFilters addAndPromote() throws IOException {
    try (RedisFilters first = RedisFilters.connect(old.url())) {
      create(first, "f", 1000, 1e-6).add(1);
    }
    promoted.call("REPLICAOF", "NO", "ONE");
    return connect(promoted.url());
  }

  private static void assertTakesAdds(RedisFilters redis) {
    SharedBloomFilter filter = redis.open("f");
    assertThat(filter.add(100)).isTrue();
    assertThat(filter.mightContain(1)).isTrue();
  }

  @Test
  void trustRefusesWhileTheOldPrimaryRuns() throws IOException {
    RedisFilters redis = addAndPromote();

    assertThatThrownBy(() -> redis.trust("f")).hasMessageContainingAll(oldAddress, "still runs");
    assertThatThrownBy(() -> redis.assumingStopped(oldAddress).trust("f"))
        .hasMessageContaining("still runs");
    assertThatThrownBy(() -> redis.open("f").add(2)).hasMessageContaining(oldAddress);
    old.close();
    redis.trust("f");
    assertTakesAdds(redis);
  }

  @Test
  void trustKeepsAnOldPrimaryThatHasBecomeAReplica() throws IOException {
    RedisFilters redis = addAndPromote();
    old.call("REPLICAOF", "127.0.0.1", "" + promoted.port());
    promoted.awaitReplica(old);
    redis.trust("f");

    assertTakesAdds(redis);
    assertThat(redis.open("f").replicas()).isEqualTo(1);
  }

  @Test
  void trustRefusesWhileTheOldPrimaryIsSilentUnlessItIsNamed() throws IOException {
    RedisFilters redis = addAndPromote();
    // A silent server is given the whole timeout.
    RedisFilters quick = connect(promoted.url() + "?timeout=2s");
    old.freeze();

    assertThat(refusalToTrust(quick)).contains(oldAddress, "does not answer");
    assertThat(refusalToTrust(quick.assumingStopped("127.0.0.1:1"))).contains(oldAddress);
    redis.assumingStopped(oldAddress).trust("f");
    assertTakesAdds(redis);
  }

  /** Asks again if the new primary itself was too slow for the client's timeout. */
  private static String refusalToTrust(RedisFilters redis) {
    String why;
    do {
      why = assertThrows(FilterUnavailableException.class, () -> redis.trust("f")).getMessage();
    } while (why.contains("within the timeout"));
    return why;
  }

  @Test
  void aFilterIsNotPublishedAgainWhileTheOldPrimaryRuns() throws IOException {
    create(connect(old.url()).requiringReplicas(0), "f", 1000, 1e-6);
    old.awaitReplica(promoted);
    promoted.call("REPLICAOF", "NO", "ONE");
    RedisFilters redis = connect(promoted.url());

    assertThatThrownBy(() -> redis.publish("f", file(1000, range(0, 5)), Adds.DROP))
        .isInstanceOf(FilterUnavailableException.class)
        .hasMessageContainingAll(oldAddress, "still runs");
    old.close();
    redis.publish("f", file(1000, range(0, 5)), Adds.DROP);
    assertTakesAdds(redis);
  }

  @Test
  void aNewReplicaDoesNotReplaceAServerThatIsOnlyOutOfReach() throws IOException {
    addAndPromote();
    cutOff(old);
    own(promoted.replica(dir));
    RedisClient client = own(RedisClient.create(promoted.url()));
    client.setOptions(
        ClientOptions.builder()
            .socketOptions(SocketOptions.builder().connectTimeout(Duration.ofMillis(300)).build())
            .build());
    RedisFilters redis = own(RedisFilters.of(client));

    assertThatThrownBy(() -> redis.open("f").add(2)).hasMessageContaining(oldAddress);
    old.close();
    eventually(() -> redis.open("f").add(3));
    assertTakesAdds(redis);
  }

  /** Once its queue of connections is full, new ones time out, as if the network dropped them. */
  private void cutOff(RedisServer server) throws IOException {
    server.freeze();
    InetSocketAddress address =
        new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port());
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 100; i++) {
                own(new Socket()).connect(address, 200);
              }
            })
        .isInstanceOf(SocketTimeoutException.class);
  }
}
