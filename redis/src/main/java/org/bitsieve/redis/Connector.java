package org.bitsieve.redis;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens connections, with the login and TLS settings that the user gave. Its calls block. */
final class Connector implements AutoCloseable {
  private final RedisClient client;
  private final boolean ownsClient;

  /** Gives the first address to ask, or null for the client's own default. */
  private final Supplier<@Nullable RedisURI> entry;

  private volatile Duration timeout;

  private Connector(
      RedisClient client,
      boolean ownsClient,
      Supplier<@Nullable RedisURI> entry,
      Duration timeout) {
    this.client = client;
    this.ownsClient = ownsClient;
    this.entry = entry;
    this.timeout = timeout;
  }

  static Connector of(RedisURI uri) {
    RedisClient client = RedisClient.create();
    // Every wait has a deadline of its own, so Lettuce's timer for each command would be wasted.
    client.setOptions(
        ClientOptions.builder()
            .autoReconnect(false)
            .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
            .build());
    return new Connector(client, true, () -> uri, uri.getTimeout());
  }

  static Connector of(RedisClient client, @Nullable RedisURI uri) {
    return new Connector(client, false, () -> uri, RedisUrl.DEFAULT_TIMEOUT);
  }

  /** Commands go to each node's own connection, since WAIT must follow its writes on the same. */
  static Connector of(RedisClusterClient cluster) {
    RedisClient client = RedisClient.create(cluster.getResources());
    client.setOptions(cluster.getOptions());
    Supplier<@Nullable RedisURI> anyNode =
        () -> {
          List<RedisURI> nodes = cluster.getPartitions().stream().map(n -> n.getUri()).toList();
          return nodes.get(ThreadLocalRandom.current().nextInt(nodes.size()));
        };
    return new Connector(client, true, anyNode, RedisUrl.DEFAULT_TIMEOUT);
  }

  /** Returns the timeout of the user's settings, which a caller's client shows once connected. */
  Duration timeout() {
    return timeout;
  }

  /** With Sentinel, each call asks anew which server is the primary. */
  StatefulRedisConnection<byte[], byte[]> connect() {
    RedisURI uri = entry.get();
    StatefulRedisConnection<byte[], byte[]> connection =
        uri == null
            ? client.connect(ByteArrayCodec.INSTANCE)
            : client.connect(ByteArrayCodec.INSTANCE, uri);
    if (connection.getTimeout().toMillis() > 0) {
      timeout = connection.getTimeout();
    }
    return connection;
  }

  /** Connects to {@code host:port}, which a server has named. */
  StatefulRedisConnection<byte[], byte[]> connect(String address) {
    int colon = address.lastIndexOf(':');
    RedisURI.Builder uri =
        RedisURI.Builder.redis(
                address.substring(0, colon), Integer.parseInt(address.substring(colon + 1)))
            .withTimeout(timeout);
    RedisURI settings = entry.get();
    if (settings != null) {
      uri.withSsl(settings).withAuthentication(settings);
    }
    return client.connect(ByteArrayCodec.INSTANCE, uri.build());
  }

  @Override
  public void close() {
    if (ownsClient) {
      client.shutdown(Duration.ZERO, Duration.ofSeconds(1));
    }
  }
}
