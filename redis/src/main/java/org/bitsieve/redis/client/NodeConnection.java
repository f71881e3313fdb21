package org.bitsieve.redis.client;

import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisException;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.protocol.CommandType;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.bitsieve.redis.client.RedisCommand.Reply;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * One connection to one process of Redis. It never reconnects, so every reply is from the server
 * that {@link #server} describes. Thread-safe.
 */
final class NodeConnection implements RedisConnectionStateListener {
  private static final long SPIN_NANOS = 80_000;

  private final StatefulRedisConnection<byte[], byte[]> connection;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile NodeInfo server = NodeInfo.of(NodeInfo.UNKNOWN, NodeInfo.UNKNOWN, Map.of());
  private volatile CompletableFuture<?> closing = CompletableFuture.completedFuture(null);

  /** Whether the last single reply came soon enough to wait for the next without sleeping. */
  private volatile boolean isNear;

  /** Set while its replicas are known to be away, so that writes fail before they are sent. */
  volatile boolean lacksReplicas;

  volatile boolean isClustered;

  private NodeConnection(StatefulRedisConnection<byte[], byte[]> connection) {
    this.connection = connection;
  }

  /** Finds out who is at the other end. The address is null if only the server knows it. */
  static NodeConnection open(
      StatefulRedisConnection<byte[], byte[]> connection, @Nullable String address, long deadline) {
    NodeConnection node = new NodeConnection(connection);
    connection.addListener(node);
    try {
      node.identify(address, deadline);
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  /** A caller's client would reconnect, perhaps to another process. */
  @Override
  public void onRedisDisconnected(RedisChannelHandler<?, ?> dropped) {
    if (dropped.isClosed()) {
      closed.set(true);
    }
    close();
  }

  private void identify(@Nullable String address, long deadline) {
    isClustered = hello("mode", deadline).equals("cluster");
    Map<String, String> about = info("server", deadline);
    if ("bitsieve".equals(about.get("server_name"))) {
      throw new FilterUnavailableException(
          "this server is Bitsieve's own, which answers the BF.* and CF.* commands of Redis clients; a shared filter is stored in Redis itself",
          null);
    }
    if (address == null) {
      String client = optional(RedisCommand.of(CommandType.CLIENT).add("INFO"), deadline);
      address =
          NodeInfo.fields(client, " ", "=").getOrDefault("laddr", "").replaceAll("[\\[\\]]", "");
    }
    boolean isTcp = address.matches(".+:[1-9][0-9]*") && !address.startsWith("/");
    String runId = about.getOrDefault("run_id", NodeInfo.UNKNOWN);
    server = NodeInfo.of(runId, isTcp ? address : NodeInfo.UNKNOWN, Map.of());
    refresh(deadline);
  }

  private String hello(String field, long deadline) {
    List<String> words = call(RedisCommand.of(CommandType.HELLO), deadline).texts();
    return words.get(words.indexOf(field) + 1);
  }

  /** Returns a section of INFO, which is empty if the server will not tell. */
  Map<String, String> info(String section, long deadline) {
    return NodeInfo.fields(
        optional(RedisCommand.of(CommandType.INFO).add(section), deadline), "\n", ":");
  }

  private String optional(RedisCommand command, long deadline) {
    try {
      return call(command, deadline).texts().get(0);
    } catch (RedisCommandExecutionException e) {
      if (Failures.isRetryable(e)) {
        throw e;
      }
      return "";
    }
  }

  /** Asks for its role and its replicas again. */
  NodeInfo refresh(long deadline) {
    // Redis 6.2 has no other way to give several sections as of one moment.
    Map<String, String> about = info("all", deadline);
    NodeInfo now =
        server.with(about.containsKey("role") ? about : Map.of("role", hello("role", deadline)));
    server = now;
    return now;
  }

  /** As {@link #refresh}, but refuses a replica, whose data may be behind. */
  NodeInfo requirePrimary(long deadline) {
    NodeInfo now = refresh(deadline);
    if (!now.isPrimary()) {
      close();
      throw new RedisException(
          "this server is a replica, which may lack recent keys; connect to its primary");
    }
    return now;
  }

  /** Returns the server as it was when last asked. */
  NodeInfo server() {
    return server;
  }

  boolean isOpen() {
    return !closed.get();
  }

  /** Sends commands with no other thread's between them, and returns the reply to the last. */
  synchronized CompletableFuture<Reply> send(RedisCommand first, RedisCommand... more) {
    CompletableFuture<Reply> reply = first.send(connection);
    for (RedisCommand command : more) {
      reply = command.send(connection);
    }
    return reply;
  }

  Reply call(RedisCommand command, long deadline) {
    return await(send(command), deadline);
  }

  /** As {@link #await}, for a command that was sent alone. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding lends the core to Netty or a local server.
  Reply awaitSingle(Future<Reply> future, long deadline) {
    long start = System.nanoTime();
    // A nearby server answers in less time than it takes to put a thread to sleep and wake it.
    while (isNear && !future.isDone() && System.nanoTime() - start < SPIN_NANOS) {
      Thread.yield();
    }
    Reply reply = await(future, deadline);
    isNear = System.nanoTime() - start < SPIN_NANOS;
    return reply;
  }

  /** Waits for a reply, and closes the connection if it does not come in time. */
  Reply await(Future<Reply> future, long deadline) {
    try {
      Reply reply = future.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      if (closed.get()) {
        throw new RedisConnectionException("the connection dropped");
      }
      return reply;
    } catch (TimeoutException e) {
      close();
      throw Failures.timeout(e);
    } catch (InterruptedException e) {
      throw Failures.interrupted(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RedisCommandExecutionException refusal) {
        throw refusal;
      }
      close();
      throw new RedisException("the connection failed", e);
    }
  }

  void close() {
    if (closed.compareAndSet(false, true)) {
      closing = connection.closeAsync();
    }
  }

  /** A client that shuts down before a close has finished closes it again, and logs a warning. */
  void awaitClosed() {
    closing.copy().orTimeout(1, TimeUnit.SECONDS).exceptionally(failure -> null).join();
  }
}
