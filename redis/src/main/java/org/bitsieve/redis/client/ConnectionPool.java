package org.bitsieve.redis.client;

import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.codec.ByteArrayCodec;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens and keeps connections, with the user's login and TLS settings. Thread-safe. */
public final class ConnectionPool implements AutoCloseable {
  /** Writes have their own connection, because WAIT holds up every command behind it. */
  private record Route(@Nullable String address, boolean write) {}

  private final Map<Route, Reconnector> routes = new ConcurrentHashMap<>();
  private final Map<String, RunIdLookup> runIds = new ConcurrentHashMap<>();
  private final RedisClient client;
  private final boolean ownsClient;

  /** Gives the first address to ask, or null for the client's own default. */
  private final Supplier<@Nullable RedisURI> entry;

  private volatile Duration timeout;
  private volatile boolean closed;

  private ConnectionPool(
      RedisClient client, boolean owned, Supplier<@Nullable RedisURI> entry, Duration timeout) {
    this.client = client;
    ownsClient = owned;
    this.entry = entry;
    this.timeout = timeout;
  }

  public static ConnectionPool of(RedisURI uri) {
    RedisClient client = RedisClient.create();
    // Every wait has a deadline of its own, so Lettuce's timer for each command would be wasted.
    client.setOptions(
        ClientOptions.builder()
            .autoReconnect(false)
            .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
            .build());
    return new ConnectionPool(client, true, () -> uri, uri.getTimeout());
  }

  public static ConnectionPool of(RedisClient client, @Nullable RedisURI uri) {
    return new ConnectionPool(client, false, () -> uri, RedisUrl.DEFAULT_TIMEOUT);
  }

  /** Commands go to each node's own connection, since WAIT must follow its writes on the same. */
  public static ConnectionPool of(RedisClusterClient cluster) {
    RedisClient client = RedisClient.create(cluster.getResources());
    client.setOptions(cluster.getOptions());
    Supplier<@Nullable RedisURI> anyNode =
        () -> {
          List<RedisURI> nodes = cluster.getPartitions().stream().map(n -> n.getUri()).toList();
          return nodes.get(ThreadLocalRandom.current().nextInt(nodes.size()));
        };
    return new ConnectionPool(client, true, anyNode, RedisUrl.DEFAULT_TIMEOUT);
  }

  /** Returns the timeout of the user's settings, which a caller's client shows once connected. */
  Duration timeout() {
    return timeout;
  }

  /** Returns the connection to {@code host:port}, or for null to the address that the user gave. */
  Reconnector at(@Nullable String address, boolean write) {
    return routes.computeIfAbsent(new Route(address, write), route -> reconnector(address));
  }

  /** Returns the {@link RunIdLookup#runId} at an address. */
  String runIdAt(String address) {
    return runIds.computeIfAbsent(address, a -> new RunIdLookup(reconnector(a))).runId();
  }

  private Reconnector reconnector(@Nullable String address) {
    if (closed) {
      throw Failures.unavailable(new IllegalStateException("the client is closed"));
    }
    return new Reconnector(() -> open(address));
  }

  /** With Sentinel, each call asks anew which server is the primary. */
  private NodeConnection open(@Nullable String address) {
    RedisURI uri = address == null ? entry.get() : uriOf(address);
    var connection =
        uri == null
            ? client.connect(ByteArrayCodec.INSTANCE)
            : client.connect(ByteArrayCodec.INSTANCE, uri);
    if (connection.getTimeout().toMillis() > 0) {
      timeout = connection.getTimeout();
    }
    return NodeConnection.open(connection, address, System.nanoTime() + timeout.toNanos());
  }

  private RedisURI uriOf(String address) {
    int colon = address.lastIndexOf(':');
    int port = Integer.parseInt(address.substring(colon + 1));
    RedisURI.Builder uri = RedisURI.Builder.redis(address.substring(0, colon), port);
    RedisURI settings = entry.get();
    if (settings != null) {
      uri.withSsl(settings).withAuthentication(settings);
    }
    return uri.withTimeout(timeout).build();
  }

  @Override
  public void close() {
    closed = true;
    routes.values().forEach(Reconnector::close);
    runIds.values().forEach(lookup -> lookup.connection.close());
    if (ownsClient) {
      client.shutdown(Duration.ZERO, Duration.ofSeconds(1));
    }
  }
}
