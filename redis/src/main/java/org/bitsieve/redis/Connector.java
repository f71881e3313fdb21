package org.bitsieve.redis;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes a client of our own from a URL. */
final class Connector {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);

  private Connector() {}

  static RedisFilters connect(String url, @Nullable String password) {
    RedisURI uri = parse(url, password);
    // Lettuce's own pause between attempts grows to 30 seconds.
    ClientResources resources =
        ClientResources.builder()
            .reconnectDelay(
                Delay.exponential(Duration.ZERO, Duration.ofSeconds(1), 2, TimeUnit.MILLISECONDS))
            .build();
    RedisClient single = RedisClient.create(resources, uri);
    RedisClusterClient cluster =
        uri.getSentinels().isEmpty() && uri.getSocket() == null
            ? RedisClusterClient.create(resources, uri)
            : null;
    Runnable shutdown =
        () -> {
          stop(single);
          stop(cluster);
          resources.shutdown(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
        };
    try {
      return new RedisFilters(
          cluster != null && isCluster(single)
              ? new Link(cluster, () -> new Topology.Cluster(cluster))
              : new Link(single, () -> new Topology.Single(single)),
          shutdown);
    } catch (RuntimeException e) {
      shutdown.run();
      throw e instanceof RedisException ? Link.unavailable(e) : e;
    }
  }

  private static void stop(@Nullable AbstractRedisClient client) {
    if (client != null) {
      client.shutdown(Duration.ZERO, Duration.ofSeconds(1));
    }
  }

  private static boolean isCluster(RedisClient client) {
    try (StatefulRedisConnection<String, String> probe = client.connect()) {
      return probe.sync().info("cluster").contains("cluster_enabled:1");
    }
  }

  @SuppressWarnings("UnusedException") // The cause would repeat the URL, and so its password.
  private static RedisURI parse(String url, @Nullable String password) {
    // Unescaped, these would make part of a password the host, and so part of an error.
    if (url.lastIndexOf('@') >= 0 && !url.matches("[^/]*//[^/?#@]*@[^@]*")) {
      throw new IllegalArgumentException(
          "the Redis URL is malformed; percent-encode any @ / ? # in its password");
    }
    RedisURI uri;
    try {
      uri = RedisURI.create(url);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "the Redis URL is malformed; write it as redis://host:port, rediss://host:port or redis-sentinel://host:port#name");
    }
    URI parts = URI.create(url);
    if (parts.getQuery() == null || !parts.getQuery().contains("timeout=")) {
      uri.setTimeout(DEFAULT_TIMEOUT);
    }
    if (password != null) {
      String user = parts.getUserInfo() == null ? "" : parts.getUserInfo().split(":", -1)[0];
      uri.setAuthentication(user.isEmpty() ? "default" : user, password.toCharArray());
    }
    return uri;
  }
}
