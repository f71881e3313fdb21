package org.bitsieve.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Redis as people run it: one server, three under Sentinel, or a cluster of six. Only the timers
 * differ from the default configuration, so that a failover takes seconds.
 */
public final class RedisDeployment implements AutoCloseable {
  private static final int SLOTS = 16384;
  private static final String GROUP = "m";

  private final Path dir;
  private final List<RedisServer> nodes = new ArrayList<>();
  private @Nullable RedisServer sentinel;
  private int shards = 1;

  private RedisDeployment(Path dir) {
    this.dir = dir;
  }

  public static RedisDeployment single(Path dir) throws IOException {
    RedisDeployment redis = new RedisDeployment(dir);
    redis.nodes.add(RedisServer.withSnapshots(dir));
    return redis;
  }

  public static RedisDeployment sentinel(Path dir) throws IOException {
    RedisDeployment redis = single(dir);
    int port = redis.nodes.get(0).port();
    for (int i = 0; i < 2; i++) {
      redis.nodes.add(RedisServer.withSnapshots(dir, "replicaof 127.0.0.1 " + port));
    }
    for (RedisServer replica : redis.nodes.subList(1, 3)) {
      redis.nodes.get(0).awaitReplica(replica);
    }
    redis.sentinel =
        RedisServer.sentinel(
            dir,
            "sentinel monitor " + GROUP + " 127.0.0.1 " + port + " 1",
            "sentinel down-after-milliseconds " + GROUP + " 1000",
            "sentinel failover-timeout " + GROUP + " 3000");
    redis.awaitHealthy();
    return redis;
  }

  /** Nodes 0 to 2 start as primaries, and 3 to 5 as their replicas. */
  public static RedisDeployment cluster(Path dir) throws IOException {
    RedisDeployment redis = new RedisDeployment(dir);
    redis.shards = 3;
    for (int i = 0; i < 3; i++) {
      RedisServer node = redis.newClusterNode();
      node.call("CLUSTER", "ADDSLOTSRANGE", "" + i * SLOTS / 3, "" + ((i + 1) * SLOTS / 3 - 1));
      node.call("CLUSTER", "SET-CONFIG-EPOCH", "" + (i + 1));
      redis.join(node);
    }
    for (int i = 0; i < 3; i++) {
      redis.addClusterReplica(redis.nodes.get(i));
    }
    redis.awaitHealthy();
    return redis;
  }

  private RedisServer newClusterNode() throws IOException {
    return RedisServer.withSnapshots(
        dir,
        "cluster-enabled yes",
        "cluster-port " + Programs.freePort(),
        "cluster-node-timeout 1500");
  }

  private RedisServer join(RedisServer node) throws IOException {
    for (RedisServer known : nodes) {
      if (known.isRunning()) {
        String bus = known.call("CONFIG", "GET", "cluster-port").lines().toList().get(1);
        node.call("CLUSTER", "MEET", "127.0.0.1", "" + known.port(), bus);
      }
    }
    nodes.add(node);
    return node;
  }

  /** Adds a primary with no slots. */
  public RedisServer addClusterNode() throws IOException {
    return join(newClusterNode());
  }

  public void addClusterReplica(RedisServer primary) throws IOException {
    RedisServer replica = addClusterNode();
    String id = primary.call("CLUSTER", "MYID");
    Programs.await("a handshake", () -> replica.call("CLUSTER", "REPLICATE", id).equals("OK"));
    primary.awaitReplica(replica);
  }

  /** Returns the servers that hold data. */
  public List<RedisServer> nodes() {
    return List.copyOf(nodes);
  }

  /** Returns a URL with these parameters, such as {@code timeout=2s}. */
  public String url(String query) {
    return sentinel == null
        ? nodes.get(0).url() + "?" + query
        : "redis-sentinel://127.0.0.1:" + sentinel.port() + "?" + query + "#" + GROUP;
  }

  /** Returns the running servers that take themselves for primaries. */
  public List<RedisServer> primaries() throws IOException {
    List<RedisServer> primaries = new ArrayList<>();
    for (RedisServer node : nodes) {
      if (node.isRunning() && node.call("ROLE").startsWith("master")) {
        primaries.add(node);
      }
    }
    return primaries;
  }

  /** Asks for a planned failover: to this node in a cluster, and to any under Sentinel. */
  public void failOver(RedisServer node) throws IOException {
    if (sentinel != null) {
      sentinel.call("SENTINEL", "FAILOVER", GROUP);
    } else if (shards > 1 && node.isRunning()) {
      node.call("CLUSTER", "FAILOVER");
    }
  }

  /** Waits until each shard has one primary, with every other node as a replica. */
  public void awaitHealthy() throws IOException {
    Programs.await("Redis to recover", this::isHealthy);
  }

  private boolean isHealthy() throws IOException {
    List<RedisServer> primaries = primaries();
    int replicas = 0;
    for (RedisServer primary : primaries) {
      replicas += occurrences(primary.call("INFO", "replication"), "state=online");
    }
    boolean healthy = primaries.size() == shards && shards + replicas == nodes.size();
    if (healthy && sentinel != null) {
      return sentinel.call("SENTINEL", "MASTER", GROUP).contains("flags\nmaster\n")
          && sentinel
              .call("SENTINEL", "GET-MASTER-ADDR-BY-NAME", GROUP)
              .endsWith("\n" + primaries.get(0).port())
          && occurrences(sentinel.call("SENTINEL", "REPLICAS", GROUP), "flags\nslave\n") == 2;
    }
    for (RedisServer node : shards > 1 ? nodes : List.<RedisServer>of()) {
      healthy =
          healthy
              && node.call("CLUSTER", "INFO").contains("cluster_state:ok")
              && occurrences(node.call("CLUSTER", "NODES"), "slave ") == replicas;
    }
    return healthy;
  }

  private static int occurrences(String text, String part) {
    return text.split(part, -1).length - 1;
  }

  @Override
  public void close() {
    if (sentinel != null) {
      sentinel.close();
    }
    nodes.forEach(RedisServer::close);
  }
}
