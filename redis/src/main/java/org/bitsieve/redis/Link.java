package org.bitsieve.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.RedisChannelHandler;
import io.lettuce.core.RedisCommandExecutionException;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisConnectionStateListener;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisFuture;
import io.lettuce.core.api.StatefulRedisConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.bitsieve.redis.Command.Reply;
import org.bitsieve.store.FilterUnavailableException;

/** Sends pipelines to the primaries, and turns every failure into "unavailable". Thread-safe. */
final class Link implements AutoCloseable {
  /*
   * WAIT speaks for the writes of its own connection. After a reconnection Lettuce sends it again,
   * perhaps to another server, where it would speak for none; so a pipeline that saw a connection
   * drop is repeated. Writes have their own connections because WAIT holds up all behind it.
   */
  private static final List<String> PASSING =
      List.of("MOVED", "ASK", "TRYAGAIN", "CLUSTERDOWN", "LOADING", "READONLY", "UNBLOCKED");
  private static final long PAUSE_MILLIS = 50;

  private static final long SPIN_NANOS = 80_000;

  /**
   * Whether the last lone command was answered soon enough to wait for the next without sleeping.
   */
  private volatile boolean isNear;

  private final AbstractRedisClient client;
  private final Topology reads;
  private final Topology writes;
  private final AtomicLong drops = new AtomicLong();
  private final RedisConnectionStateListener listener =
      new RedisConnectionStateListener() {
        @Override
        public void onRedisDisconnected(RedisChannelHandler<?, ?> connection) {
          if (!connection.isClosed()) {
            drops.incrementAndGet();
          }
        }
      };

  Link(AbstractRedisClient client, Supplier<Topology> connect) {
    this.client = client;
    client.addListener(listener);
    Topology first = null;
    try {
      first = connect.get();
      writes = connect.get();
      reads = first;
    } catch (RedisException e) {
      client.removeListener(listener);
      if (first != null) {
        first.close();
      }
      throw unavailable(e);
    }
  }

  Duration timeout() {
    return reads.timeout();
  }

  Reply read(Command command) {
    return read(List.of(command)).get(0);
  }

  List<Reply> read(List<Command> commands) {
    return retrying(reads, deadline -> exchange(reads, commands, 0, deadline));
  }

  Reply write(Command command, int replicas) {
    return write(List.of(command), replicas).get(0);
  }

  /** Returns once this many replicas of each primary have the writes. */
  List<Reply> write(List<Command> commands, int replicas) {
    return retrying(writes, deadline -> exchange(writes, commands, replicas, deadline));
  }

  /** Returns the fewest replicas that any primary has now. */
  int replicas() {
    return retrying(
        reads,
        deadline -> {
          int fewest = Integer.MAX_VALUE;
          for (StatefulRedisConnection<byte[], byte[]> primary : reads.primaries()) {
            fewest = Math.min(fewest, ((List<?>) role(primary, deadline).get(2)).size());
          }
          return fewest;
        });
  }

  /** A cluster's replicas redirect us, but a lone one would answer from data that may be behind. */
  void checkPrimary() {
    if (reads instanceof Topology.Single single) {
      retrying(reads, deadline -> role(single.connection(), deadline));
    }
  }

  private List<Object> role(StatefulRedisConnection<byte[], byte[]> node, long deadline)
      throws ExecutionException, InterruptedException, TimeoutException {
    List<Object> role = await(node.async().role(), deadline);
    if (!(role.get(0) instanceof byte[] name && Arrays.equals(name, "master".getBytes(UTF_8)))) {
      throw new FilterUnavailableException(
          "this Redis is a replica, which may lack recent keys; connect to its primary", null);
    }
    return role;
  }

  private interface Attempt<T> {
    T run(long deadline) throws ExecutionException, InterruptedException, TimeoutException;
  }

  private <T> T retrying(Topology topology, Attempt<T> attempt) {
    long deadline = System.nanoTime() + timeout().toNanos();
    try {
      while (true) {
        try {
          return attempt.run(deadline);
        } catch (ExecutionException | RedisException | CancellationException | TimeoutException e) {
          Throwable cause =
              e instanceof ExecutionException && e.getCause() != null ? e.getCause() : e;
          if (!mayPass(cause)) {
            throw unavailable(cause);
          }
          refresh(topology);
          if (System.nanoTime() - deadline > -PAUSE_MILLIS * 1_000_000) {
            throw unavailable(cause);
          }
          Thread.sleep(PAUSE_MILLIS);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw unavailable(e);
    }
  }

  private static boolean mayPass(Throwable failure) {
    return !(failure instanceof RedisCommandExecutionException)
        || PASSING.stream().anyMatch(String.valueOf(failure.getMessage())::startsWith);
  }

  private static void refresh(Topology topology) {
    try {
      topology.refresh();
    } catch (RedisException e) {
      // The next attempt, or the failure in hand, tells the caller more than this does.
    }
  }

  private List<Reply> exchange(
      Topology topology, List<Command> commands, int replicas, long deadline)
      throws ExecutionException, InterruptedException, TimeoutException {
    long start = System.nanoTime();
    long dropsBefore = drops.get();
    Set<StatefulRedisConnection<byte[], byte[]>> used =
        Collections.newSetFromMap(new IdentityHashMap<>(4));
    List<RedisFuture<Reply>> sent = new ArrayList<>();
    List<RedisFuture<Long>> waits = new ArrayList<>();
    try {
      for (Command command : commands) {
        StatefulRedisConnection<byte[], byte[]> node = topology.primaryOf(command.key);
        if (used.add(node) && !node.isOpen()) {
          throw new RedisConnectionException("the connection is down");
        }
        sent.add(command.send(node));
      }
      if (replicas > 0) {
        used.forEach(
            node ->
                waits.add(
                    node.async()
                        .waitForReplication(replicas, Math.max(1, timeout().toMillis() / 2))));
      }
      List<Reply> replies = new ArrayList<>();
      for (RedisFuture<Reply> reply : sent) {
        replies.add(await(reply, deadline));
      }
      for (RedisFuture<Long> wait : waits) {
        long have = await(wait, deadline);
        if (have < replicas) {
          throw new FilterUnavailableException(
              "Redis: the write reached "
                  + have
                  + " of the "
                  + replicas
                  + " replicas required; restore them and try again",
              null);
        }
      }
      if (replicas > 0 && drops.get() != dropsBefore) {
        throw new RedisConnectionException(
            "a connection dropped before the replicas had the write");
      }
      isNear = commands.size() == 1 && System.nanoTime() - start < SPIN_NANOS;
      return replies;
    } finally {
      // What was given up on must not be sent after a reconnection.
      sent.forEach(reply -> reply.cancel(false));
      waits.forEach(wait -> wait.cancel(false));
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // Yielding lends the core to Netty or a local server.
  private <T> T await(Future<T> future, long deadline)
      throws ExecutionException, InterruptedException, TimeoutException {
    // A nearby server answers in less time than it takes to put a thread to sleep and wake it.
    for (long start = System.nanoTime();
        isNear && !future.isDone() && System.nanoTime() - start < SPIN_NANOS; ) {
      Thread.yield();
    }
    return future.get(deadline - System.nanoTime(), NANOSECONDS);
  }

  static FilterUnavailableException unavailable(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String why =
        root instanceof TimeoutException
            ? "no answer within the timeout"
            : String.valueOf(root.getMessage());
    return new FilterUnavailableException("Redis: " + why, failure);
  }

  @Override
  public void close() {
    client.removeListener(listener);
    reads.close();
    writes.close();
  }
}
