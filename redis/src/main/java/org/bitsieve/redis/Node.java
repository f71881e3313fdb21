package org.bitsieve.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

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
import org.bitsieve.redis.Command.Reply;
import org.bitsieve.store.FilterUnavailableException;
import org.jspecify.annotations.Nullable;

/**
 * One connection to one process of Redis. It never reconnects, so every reply is from the server
 * that it names. Thread-safe.
 */
final class Node {
  private static final long SPIN_NANOS = 80_000;

  private final StatefulRedisConnection<byte[], byte[]> connection;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile Server server = Server.named(Server.UNKNOWN, Server.UNKNOWN);
  private volatile boolean clustered;
  private volatile CompletableFuture<?> closing = CompletableFuture.completedFuture(null);

  /** Whether the last lone reply came soon enough to wait for the next without sleeping. */
  private volatile boolean isNear;

  /** Set while its replicas are known to be away, so that writes fail before they are sent. */
  volatile boolean lacksReplicas;

  private Node(StatefulRedisConnection<byte[], byte[]> connection) {
    this.connection = connection;
  }

  /** Finds out who is at the other end. The address is null if only the server knows it. */
  static Node open(
      StatefulRedisConnection<byte[], byte[]> connection, @Nullable String address, long deadline) {
    Node node = new Node(connection);
    // A caller's client would reconnect, perhaps to another process.
    connection.addListener(
        new RedisConnectionStateListener() {
          @Override
          public void onRedisDisconnected(RedisChannelHandler<?, ?> dropped) {
            if (dropped.isClosed()) {
              node.closed.set(true);
            }
            node.close();
          }
        });
    try {
      node.identify(address, deadline);
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  private void identify(@Nullable String address, long deadline) {
    List<String> hello = hello(deadline);
    clustered = hello.get(hello.indexOf("mode") + 1).equals("cluster");
    Map<String, String> about = info("server", deadline);
    if ("bitsieve".equals(about.get("server_name"))) {
      throw new FilterUnavailableException(
          "this server is Bitsieve's own, which answers the BF.* and CF.* commands of Redis clients; a shared filter is stored in Redis itself",
          null);
    }
    if (address == null) {
      String client = optional(Command.of(CommandType.CLIENT).add("INFO"), deadline);
      address =
          Server.fields(client, " ", "=").getOrDefault("laddr", "").replaceAll("[\\[\\]]", "");
    }
    server =
        Server.named(
            about.getOrDefault("run_id", Server.UNKNOWN),
            address.matches(".+:[1-9][0-9]*") && !address.startsWith("/")
                ? address
                : Server.UNKNOWN);
    refresh(deadline);
  }

  private List<String> hello(long deadline) {
    return call(Command.of(CommandType.HELLO), deadline).texts();
  }

  /** Returns a section of INFO, which is empty if the server will not tell. */
  Map<String, String> info(String section, long deadline) {
    return Server.fields(optional(Command.of(CommandType.INFO).add(section), deadline), "\n", ":");
  }

  private String optional(Command command, long deadline) {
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
  Server refresh(long deadline) {
    // Redis 6.2 has no other way to give several sections as of one moment.
    Map<String, String> about = info("all", deadline);
    if (!about.containsKey("role")) {
      List<String> hello = hello(deadline);
      about = Map.of("role", hello.get(hello.indexOf("role") + 1));
    }
    Server now = server.with(about);
    server = now;
    return now;
  }

  /** Returns the server as it was when last asked. */
  Server server() {
    return server;
  }

  boolean isClustered() {
    return clustered;
  }

  boolean isOpen() {
    return !closed.get();
  }

  /** Sends commands with no other thread's between them, and returns the reply to the last. */
  synchronized CompletableFuture<Reply> send(Command first, Command... more) {
    CompletableFuture<Reply> reply = first.send(connection);
    for (Command command : more) {
      reply = command.send(connection);
    }
    return reply;
  }

  Reply call(Command command, long deadline) {
    return await(send(command), deadline);
  }

  /** As {@link #await}, for a command that was sent alone. */
  @SuppressWarnings("ThreadPriorityCheck") // Yielding lends the core to Netty or a local server.
  Reply awaitLone(Future<Reply> future, long deadline) {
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
      Reply reply = future.get(deadline - System.nanoTime(), NANOSECONDS);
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
